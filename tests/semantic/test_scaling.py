import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontoloki
from ontoloki.kb.taxonomy import row_of
from ontoloki.scaling.levels import class_layers, keeping
from tests.semantic.plain import ontologies

TAGGED = """
    @prefix in: <http://www.geneontology.org/formats/oboInOwl#> .
    :bird rdfs:subClassOf :animal . :mammal rdfs:subClassOf :animal .
    :rodent rdfs:subClassOf :mammal . :rat rdfs:subClassOf :rodent . :bat rdfs:subClassOf :mammal .
    :animal in:inSubset :brief . :mammal in:inSubset :brief . :rat in:inSubset :brief .
    :mammal rdfs:label "a \\"furry\\" one" .
    :remy a :rat . :pip a :bat . :wren a :bird .
"""


def members(kb):
    return {iri: set(row_of(kb.members, n)) for n, iri in enumerate(kb.taxonomy.iris)}


def ancestors(kb, among):
    iris, above = kb.taxonomy.iris, kb.taxonomy.ancestors
    return {iri: {iris[c] for c in row_of(above, iris.index(iri))} & set(among) for iri in among}


@given(ontologies(), st.data())
def test_kept_classes_keep_their_members_and_their_order(kb_of, ontology, data):
    kb = kb_of(*ontology)
    kept = sorted(data.draw(st.sets(st.sampled_from(range(len(kb.taxonomy))), min_size=1)))
    small = keeping(kb, np.array(kept), "left out")
    iris = small.taxonomy.iris
    assert members(small) == {iri: members(kb)[iri] for iri in iris}
    assert ancestors(small, iris) == ancestors(kb, iris)


@given(ontologies())
def test_each_level_removes_the_leaves_of_the_one_before(kb_of, ontology):
    left, layers = dict(ontology[0]), {}
    for level in range(len(left)):
        leaves = set(left).difference(*left.values())
        layers |= dict.fromkeys(leaves, level)
        left = {name: above for name, above in left.items() if name not in leaves}
    assert class_layers(kb_of(*ontology)).tolist() == [layers[name] for name in sorted(layers)]


def test_the_written_ontology_reads_back_with_its_instances_lifted(run, turtle_file, tmp_path):
    assert run("scale", turtle_file(TAGGED), "--out", tmp_path).exit_code == 0

    kb = ontoloki.load(tmp_path / "ontology-scaled.ttl", instances="individuals")
    label = kb.names.label
    assert {
        label(kb.nodes[n]): [label(kb.taxonomy.iris[c]) for c in row_of(kb.asserted, n)]
        for n in range(kb.instance_count)
    } == {"remy": ["rodent"], "pip": ['a "furry" one'], "wren": ["animal"]}
    rows = csv.DictReader((tmp_path / "levels.tsv").read_text().splitlines(), delimiter="\t")
    assert [(row["classes"], row["edges"]) for row in rows] == [
        ("6", "5"),
        ("3", "2"),
        ("2", "1"),
        ("1", "0"),
    ]


def test_a_slim_is_a_subset_a_list_or_an_ontology(turtle_file, tmp_path):
    (tmp_path / "listed.txt").write_text("animal\nmammal\nrat\nunicorn\n")
    own_file = turtle_file(":rat rdfs:subClassOf :mammal . :mammal rdfs:subClassOf :animal .")
    scaling = ontoloki.scale(
        turtle_file(TAGGED), slims=["Brief", tmp_path / "listed.txt", own_file]
    )
    assert [(row.classes, row.edges) for row in scaling.levels] == [(3, 2), (2, 1), (1, 0)] * 3
    assert any(notice.examples == ("unicorn",) for notice in scaling.notices)


def test_fluctuation_is_the_signed_share_of_the_unscaled_similarity(turtle_file, tmp_path):
    (tmp_path / "wings.txt").write_text("animal\nbat\n")
    slims = "brief", tmp_path / "wings.txt"
    found = ontoloki.scale(turtle_file(TAGGED), slims=slims, measures="rada", combiners="average")
    unscaled = (1 + 1 / 3 + 1 / 2 + 1 / 2 + 1 / 4 + 1 / 4) / 6
    assert [row.similarity for row in found.similarities] == pytest.approx([unscaled, 0.75])
    assert [row.fluctuation for row in found.similarities] == pytest.approx(
        [0, 0.75 / unscaled - 1]
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [(("--level", 4), "highest level is 3"), (("--slim", "long"), "tagged: brief")],
)
def test_what_cannot_be_scaled_is_refused(run, turtle_file, tmp_path, options, message):
    result = run("scale", turtle_file(TAGGED), "--out", tmp_path / "out", *options)
    assert (result.exit_code, message in result.output) == (2, True)
    assert not (tmp_path / "out").exists()
