import gzip
import re
from collections import Counter

import pytest

from ontoloki.base.errors import InputError
from ontoloki.base.vocabulary import LABEL, OBO, OBO_IN_OWL, Literal
from ontoloki.read.sources import read_sources

PROTEIN = "http://purl.uniprot.org/uniprot/P1"
ENABLES, LOCATED_IN = OBO + "RO_0002327", OBO + "RO_0001025"


def gaf_row(qualifier="enables", term="GO:0003824", aspect="F", database="UniProtKB", name="P1"):
    start = [database, name, "ABC1", qualifier, term, "PMID:1", "IEA", "InterPro:IPR1", aspect]
    return (
        "\t".join([*start, '"odd" name', "", "protein", "taxon:9606", "20240101", "GOA", "", ""])
        + "\n"
    )


def rows(*sources):
    found = read_sources(sources)
    a = found.annotations
    names = zip(a.instance, a.term, a.relation, strict=True)
    texts = zip(a.evidence, a.aspect, a.inferred_from, strict=True)
    return [
        (*(found.terms[n] for n in name), bool(negated), *(found.terms[n].lexical for n in text))
        for name, negated, text in zip(names, a.negated, texts, strict=True)
    ]


EXPECTED = (PROTEIN, OBO + "GO_0003824", ENABLES, False, "IEA", "F", "InterPro:IPR1")


@pytest.mark.parametrize(
    "text",
    [
        "!gaf-version: 2.2\n" + gaf_row(),
        "!gaf-version: 2.1\t\t\t\n\n\t\t\t\n" + gaf_row("") + "\t" * 16,
        "Annotations of May\nDB\tID\tSymbol\tQualifier\tGO ID\n" + gaf_row(" Enables ", aspect="f"),
        gaf_row(database="uniprotkb").replace('"odd"', "odd").replace("\t", ";"),
        "!gpa-version: 1.1\nUniProtKB\tP1\tenables\tGO:0003824\tPMID:1\tECO:0000256"
        "\tInterPro:IPR1\t\t20240101\tGOA\t\t",
        "UniProtKB\tP1\tenables\tGO:0003824\tPMID:1\tECO:0009999"
        "\tInterPro:IPR1\t\t20240101\tGOA\t\tgo_evidence=IEA",
        "!gpad-version: 2.0\nUniProtKB:P1\t\tRO:0002327\tGO:0003824\tPMID:1\tECO:0000501"
        "\tInterPro:IPR1\t\t2024-01-01\tGOA\t\t",
    ],
)
def test_one_annotation_in_each_format(save, text):
    assert rows(save("annotations.txt", text)) == [EXPECTED]


@pytest.mark.parametrize(
    "qualifier", ["NOT", "not|enables", "enables|NOT", "Not enables", "NOT_enables"]
)
def test_not_stands_anywhere_in_any_case(save, qualifier):
    assert rows(save("a.gaf", gaf_row(qualifier)))[0][2:4] == (ENABLES, True)


def test_a_row_without_a_relation_takes_that_of_its_aspect(save):
    assert rows(save("a.gaf", gaf_row("", aspect="C")))[0][2] == LOCATED_IN


def test_symbols_are_labels(save, triples):
    gpi = save("a.gpi", "!gpi-version: 2.0\nUniProtKB:P1\tABC1\tname\n")
    for path in (gpi, save("a.gaf", gaf_row())):
        assert (PROTEIN, LABEL, Literal("ABC1")) in triples(path)


def test_a_doubled_prefix_joins_the_usual_curie(save, triples):
    gaf = save("a.gaf", gaf_row(database="MGI", name="MGI:97490"))
    found = triples(gaf, save("f.tsv", "gene\tcolour\nMGI:97490\tred\n"))
    assert (rows(gaf)[0][0], "urn:ontoloki:colour", Literal("red")) in found


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (gaf_row()[:60], "truncated"),
        (gaf_row(term="nucleus"), "'nucleus'"),
        (gaf_row(name=""), "no gene product"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(save, row, cause):
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        rows(save("a.gaf", "!gaf-version: 2.2\n" + gaf_row() + row))


def test_a_real_file_has_the_codes_that_a_plain_count_finds(data):
    path = data / "go-yeast/goa_yeast.gaf.gz"
    with gzip.open(path, "rt", encoding="utf-8") as file:
        cells = [line.split("\t") for line in file if line[0] != "!"]
    expected = Counter(("NOT" in row[3], row[6], row[8]) for row in cells)
    assert Counter(row[3:6] for row in rows(path)) == expected


def gpad_row(product, evidence="ECO:0000314"):
    return f"{product}\t\tRO:0001025\tGO:0005634\tPMID:1\t{evidence}\t\t\t2020-01-01\tX\t\t\n"


def test_names_and_synonyms_are_texts(save, triples):
    found = triples(save("a.gaf", gaf_row().replace("name\t", "name\tABC1|XYZ")))
    assert (PROTEIN, OBO_IN_OWL + "hasExactSynonym", Literal('"odd" name')) in found
    assert (PROTEIN, OBO_IN_OWL + "hasRelatedSynonym", Literal("XYZ")) in found


def test_isoforms_in_gpad_are_their_gene_product(save):
    products = ("UniProtKB:P1", "UniProtKB:P1-2", "UniProtKB:P1:PRO_0001", "PR:7")
    gpad = save("a.gpad", "!gpad-version: 2.0\n" + "".join(map(gpad_row, products)))
    gpi = save("a.gpi", "!gpi-version: 2.0\nPR:7\tA\ta\t\tPR:1\tNCBITaxon:1\t\tUniProtKB:P1\n")
    assert [row[0] for row in rows(gpad, gpi)] == [PROTEIN] * 4


def test_eco_terms_have_the_codes_that_eco_gives_them(save, data):
    stanzas = (data / "formats/eco.obo").read_text(encoding="utf-8").split("[Term]\nid: ")[1:]
    stanzas = [stanza for stanza in stanzas if re.match(r"ECO:\d{7}", stanza)]
    stated = {stanza[:11]: re.findall(r'ECO:9000002 "(\w+)"', stanza) for stanza in stanzas}
    codes = {term: found[-1] for term, found in stated.items() if found}
    gpad = save("a.gpad", "".join(gpad_row("UniProtKB:P1", term) for term in codes))
    assert len(codes) > 1400
    assert [row[4] for row in rows(gpad)] == list(codes.values())


def test_a_full_stop_after_the_database_makes_no_other_gene_product(save):
    ((product, *_),) = rows(save("a.gaf", "!gaf-version: 2.2\n" + gaf_row(database="UniProtKB.")))

    assert product == PROTEIN
