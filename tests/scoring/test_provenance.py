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
