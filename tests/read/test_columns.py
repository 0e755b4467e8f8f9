"""What a table is about must not depend on the order of its columns, or on a heading's word."""

from itertools import permutations

import pytest

from ontoloki.base.errors import InputError
from ontoloki.base.vocabulary import TYPE, Literal

COLUMNS = {
    "animal": [f"a{n}" for n in range(12)],
    "class": ["Cat", "Dog"] * 6,
    "colour": ["red", "red", "blue"] * 4,
    "mass": [f"{n}.5" for n in range(12)],
    "property": ["colour"] * 12,
}
COLUMNS |= {"id": COLUMNS["animal"], "instance": COLUMNS["animal"], "value": COLUMNS["colour"]}
ONTOLOGY = "".join(
    f"<http://example.org/{name}> a <http://example.org/{kind}> .\n"
    for name, kind in zip(COLUMNS["animal"], COLUMNS["class"], strict=True)
)
TREE = "\nAnimal,,animal\nCat,Animal,cat\nDog,Animal,dog\n"


def table(*names):
    rows = zip(*(COLUMNS[name] for name in names), strict=True)
    return "\n".join(map(",".join, [names, *rows]))


@pytest.mark.parametrize("others", [("colour", "mass"), ("property", "value")])
@pytest.mark.parametrize("known", [ONTOLOGY, table("id", "class")], ids=["ontology", "table"])
def test_the_identifier_column_is_the_one_that_joins(save, triples, known, others):
    known = save("known", known)
    expected = triples(known, save("t.csv", table("instance", *others)))
    for names in permutations(("animal", *others)):
        assert triples(known, save("t.csv", table(*names))) == expected, names


def test_a_column_named_id_identifies_wherever_it_stands(save, triples):
    expected = triples(save("t.csv", table("instance", "class", "colour")))
    for names in permutations(("id", "class", "colour")):
        assert triples(save("t.csv", table(*names))) == expected, names


def test_a_class_column_that_repeats_gives_memberships(save, triples):
    expected = triples(save("t.csv", table("instance", "class", "colour")))
    assert triples(save("t.csv", table("class", "animal", "colour"))) == expected


@pytest.mark.parametrize("first", ["colour", "mass"])
def test_a_category_or_a_measurement_is_not_taken_for_the_identifier(save, triples, first):
    with pytest.raises(InputError, match=f"'{first}' does not seem to identify"):
        triples(save("t.csv", table(first, "animal", "class")))


def test_a_column_that_repeats_is_not_taken_for_the_identifier_beside_a_key(save, triples):
    rows = [(f"shop{n % 30}", "AB"[n % 2], f"order{n}") for n in range(90)]
    with pytest.raises(InputError, match="'shop' does not seem to identify"):
        triples(save("t.csv", "shop,class,order\n" + "\n".join(map(",".join, rows))))
    assert triples(save("t.csv", "shop,class\n" + "\n".join(",".join(row[:2]) for row in rows)))


def test_a_table_of_new_things_that_link_to_the_instances_keeps_its_first_column(save, triples):
    toys = "".join(f"toy{n},a{n // 2},ball\n" for n in range(24))
    known = save("known.nt", ONTOLOGY)
    found = triples(known, save("t.csv", "toy,owner,kind\n" + toys))
    assert found == triples(known, save("t.csv", "instance,owner,kind\n" + toys))


@pytest.mark.parametrize(
    "header",
    [
        *("id,parent,label", "Term,Parent ID,Name", "class,superclass,label", "child,is_a,label"),
        *("Category,Parent Category,Name", "code,parent_code,label", "concept,broader term,label"),
    ],
)
def test_a_hierarchy_under_other_headings(save, triples, header):
    members = save("members.csv", table("instance", "class"))
    for others in ([], [members]):
        expected = triples(save("t.csv", "class,parent,label" + TREE), *others)
        assert triples(save("t.csv", header + TREE), *others) == expected


@pytest.mark.parametrize("rest", [",parent\na1,a0\na2,a1\n", ",class,parent\na1,Cat,a0\n"])
def test_the_parent_of_an_instance_is_a_fact(save, triples, rest):
    known = save("known.nt", ONTOLOGY)
    expected = triples(known, save("t.csv", "instance" + rest))
    assert triples(known, save("t.csv", "id" + rest)) == expected


def test_a_table_about_the_values_of_facts_keeps_its_first_column(save, triples):
    known = [save("known.nt", ONTOLOGY), save("beds.csv", "instance,bed\na0,ex:b0\na1,ex:b1\n")]
    rest = ",maker,size\nex:b0,a2,big\nex:b1,a3,small\n"
    expected = triples(*known, save("t.csv", "instance" + rest))
    assert triples(*known, save("t.csv", "bed" + rest)) == expected


def test_classes_under_another_heading_are_refused_with_the_remedy(save, triples):
    with pytest.raises(InputError, match=r"--columns 't[.]csv: gene=instance, term=class'"):
        triples(save("x.obo", "[Term]\nid: X:1\n"), save("t.csv", "gene,term\ng1,X:1\ng2,X:1\n"))


@pytest.mark.parametrize("heading", ["", "No.", "id"])
def test_row_numbers_are_neither_identifiers_nor_facts(save, triples, heading):
    known, rows = save("known.nt", ONTOLOGY), table("animal", "colour").splitlines()
    numbered = "\n".join(f"{number or heading},{row}" for number, row in enumerate(rows))
    expected = triples(known, save("t.csv", table("instance", "colour")))
    assert triples(known, save("t.csv", numbered)) == expected


def test_a_missing_label_is_no_label(save, triples):
    expected = triples(save("t.csv", "class,parent,label\nCat,Animal,\n"))
    assert triples(save("t.csv", "class,parent,label\nCat,Animal,NA\n")) == expected


@pytest.mark.parametrize("parents", [["Pet"] * 12, ["Dog", "Pet"] * 6, COLUMNS["animal"][::-1]])
def test_things_with_a_class_and_a_parent_are_no_hierarchy(save, triples, parents):
    rows = zip(COLUMNS["animal"], COLUMNS["class"], parents, strict=True)
    rest = ",class,parent\n" + "\n".join(map(",".join, rows))
    assert triples(save("t.csv", "animal" + rest)) == triples(save("t.csv", "instance" + rest))


@pytest.mark.parametrize("label", ["skos:prefLabel", "<http://schema.org/name>"])
def test_a_table_joins_by_any_kind_of_label(save, triples, label):
    thesaurus = f"""@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        <urn:x:1> {label} "cat"@en ; skos:broader <urn:x:0> ."""
    found = triples(save("t.ttl", thesaurus), save("t.csv", "instance,class\ntom,Cat\n"))
    assert ("urn:ontoloki:tom", TYPE, "urn:x:1") in found


@pytest.mark.parametrize(
    ("cell", "values"),
    [
        ("PF00063;PF16521;", ["PF00063", "PF16521"]),
        ("PF00063;", ["PF00063"]),
        ("Pfam:PF1;Pfam:PF2;", ["Pfam:PF1", "Pfam:PF2"]),
        ("on sale | solid wood", ["on sale", "solid wood"]),
    ],
)
def test_a_list_in_a_cell_is_so_many_facts(save, triples, cell, values):
    long = "id\tproperty\tvalue\n" + "".join(f"a\ttag\t{value}\n" for value in values)
    assert triples(save("t.tsv", f"id\ttag\na\t{cell}\n")) == triples(save("t.tsv", long))


@pytest.mark.parametrize(
    "cell", ["Steelcase, Inc.", "H&amp;M", "It is made of wood from old boats; oil it", ";"]
)
def test_other_text_stays_whole(save, triples, cell):
    found = triples(save("t.tsv", f"id\ttag\na\t{cell}\n"))
    assert ("urn:ontoloki:a", "urn:ontoloki:tag", Literal(cell)) in found
