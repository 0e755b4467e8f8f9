import pytest

import ontoloki
from ontoloki.expressions.model import Value
from ontoloki.scoring.provenance import Caveats

ONTOLOGY = "format-version: 1.2\n\n[Term]\nid: GO:1\n\n[Term]\nid: GO:2\nis_a: GO:1\n"


def row(protein, evidence, source):
    cells = ["UniProtKB", protein, protein, "", "GO:2", "GO_REF:2", evidence, source, "F", "", ""]
    return "\t".join([*cells, "protein", "taxon:9606", "20200101", "X", "", ""]) + "\n"


@pytest.mark.parametrize(
    ("made_by", "tested", "is_flagged"),
    [
        ([("IEA", "InterPro:IPR000001")], "Pfam:PF00001", True),
        ([("IEA", "InterPro:IPR000001")], "CHEBI:1", False),
        ([("IEA", "InterPro:IPR000001"), ("IDA", "")], "Pfam:PF00001", False),
        ([("IEA", "UniProtKB-KW:KW-0001")], "Pfam:PF00001", False),
        ([("IEA", "UniRule:UR1|EC:3.1.3.16")], "EC:3.1.3.16", True),
        ([("IPI", "UniProtKB:P00001")], "UniProtKB:P00001", True),
        ([("IPI", "UniProtKB:P00001")], "UniProtKB:P00002", False),
    ],
)
def test_a_rule_that_tests_what_the_annotations_came_from(tmp_path, made_by, tested, is_flagged):
    rows = [row(f"Q{i}", *how) for i in range(4) for how in made_by] + [row("Q9", "IDA", "")]
    (tmp_path / "go.obo").write_text(ONTOLOGY)
    (tmp_path / "a.gaf").write_text("!gaf-version: 2.1\n" + "".join(rows))
    kb = ontoloki.load(tmp_path / "go.obo", tmp_path / "a.gaf")
    caveats = Caveats(kb).of(0, None, Value("http://example.org/has", kb.names.expand(tested)))
    assert [caveat.kind for caveat in caveats] == ["inferred_from_features"] * is_flagged
    assert all("4 of the 5 members" in caveat.message for caveat in caveats)


@pytest.mark.parametrize("level", [0, 1])
def test_an_annotation_that_was_left_out_by_its_evidence_is_not_called_missing(tmp_path, level):
    terms = {"GO:3": "GO:1", "GO:4": "GO:2", "GO:5": "GO:3"}
    ontology = ONTOLOGY + "".join(f"\n[Term]\nid: {a}\nis_a: {b}\n" for a, b in terms.items())
    known = {f"Q{n}": "GO:4" if n < 40 else "GO:5" for n in range(80)}
    known |= {"FILTERED": "GO:1", "UNKNOWN": "GO:1"}
    rows = [row(protein, "IDA", "").replace("GO:2", term) for protein, term in known.items()]
    rows.append(row("FILTERED", "IEA", "").replace("GO:2", "GO:4"))
    facts = "".join(f"UniProtKB:{p}\tdomain\t{'AB'[t == 'GO:5']}\n" for p, t in known.items())
    (tmp_path / "go.obo").write_text(ontology)
    (tmp_path / "a.gaf").write_text("!gaf-version: 2.1\n" + "".join(rows))
    (tmp_path / "facts.tsv").write_text("instance\tproperty\tvalue\n" + facts)

    results = ontoloki.evaluate(*tmp_path.iterdir(), evidence_codes="experimental", level=level)

    assert {results.names.label(suspect.instance) for suspect in results.suspects} == {"UNKNOWN"}
