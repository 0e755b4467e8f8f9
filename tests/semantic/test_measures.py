import math
import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given

import ontoloki
from ontoloki.semantic import search, sets
from ontoloki.semantic.options import COMBINERS, FORMULAS
from tests.semantic.plain import Plain, ontologies


def near(expected, tolerance=1e-9):
    return pytest.approx(expected, abs=tolerance, nan_ok=True)


def from_distance(*distances):
    return [1 / (1 + distance) for distance in distances]


WORKED = {
    "rada": from_distance(2, 2, 3),
    "leacock-chodorow": [0.6931, 0.6931, 0.4055],
    "choi-kim": [0.5, 0.5, 0.1667],
    "wu-palmer": [0.5, 0.6667, 0.4],
    "tversky": [0.5, 0.6667, 0.4],
    "li": [0, 0.36, 0],
    "al-mubaid-nguyen": from_distance(1.6094, 1.0986, 1.9459),
    "nguyen-al-mubaid": from_distance(2.585, 2, 3),
    "wang": [0.4444, 0.5902, 0.3396],
    "resnik": [0, 0.9163, 0],
    "lin": [0, 0.3459, 0],
    "simrel": [0, 0.2075, 0],
    "phenodigm": [0, math.sqrt(0.9163 * 2 / 4), 0],
    "simgic": [0, 0.9163 / (0.9163 + 2.3026 + 2.9957), 0],
    "jiang-conrath": [0.2836, 0.2239, 0.2036],
}


@pytest.mark.parametrize("measure", WORKED)
def test_worked_example(fragment, measure):
    comparer = ontoloki.similarity(fragment, measure=measure)
    scores = comparer.pairs(["G00", "G00_1", "G00_1"], ["G01", "G00_3", "G01"])
    assert scores == near(WORKED[measure], 1e-4)


def assert_as_defined(kb, plain, pairs):
    expected = [plain.scores(*pair) for pair in pairs]
    for measure in expected[0]:
        comparer = ontoloki.similarity(kb, measure=measure, information="structure")
        wanted = near([scores[measure] for scores in expected])
        assert comparer.pairs(*zip(*pairs, strict=True)) == wanted, measure
        assert [comparer.pair(*pair) for pair in pairs] == wanted, measure
        matrix, place = comparer.matrix(plain.classes).values, plain.classes.index
        assert [matrix[place(a), place(b)] for a, b in pairs] == wanted, measure


@given(ontologies())
def test_pairs_and_matrices_follow_the_definitions(kb_of, ontology):
    plain = Plain(ontology[0])
    assert_as_defined(kb_of(ontology[0]), plain, list(product(plain.classes, repeat=2)))


def test_an_ontology_wider_than_a_word_and_a_strip(kb_of):
    choose, names = random.Random(0), [f"c{n:03}" for n in range(300)]
    parents = {
        name: set(choose.choices(names[:n], k=choose.choice((1, 1, 2)))) if n > 1 else set()
        for n, name in enumerate(names)
    }
    pairs = [tuple(choose.choices(names, k=2)) for _ in range(600)]
    assert_as_defined(kb_of(parents), Plain(parents), pairs)


def combined(cells, combiner):
    best_match = (cells.max(axis=0).mean() + cells.max(axis=1).mean()) / 2
    pooled = (cells.max(axis=0).sum() + cells.max(axis=1).sum()) / sum(cells.shape)
    others = {"average": cells.mean(), "maximum": cells.max(), "pooled-best-match-average": pooled}
    return others.get(combiner, best_match)


@pytest.mark.parametrize("measure", ["resnik", "lin", "rodriguez-egenhofer", "al-mubaid-clusters"])
@given(ontology=ontologies(most_classes=8))
def test_instances_combine_the_scores_of_their_classes(kb_of, measure, ontology):
    parents, instances = ontology
    kb = kb_of(parents, instances)
    terms = {name: sorted(classes) for name, classes in instances.items()} | {"c000": ["c000"]}
    pairs = list(product(terms, repeat=2))
    for combiner in COMBINERS:
        comparer = ontoloki.similarity(kb, measure=measure, combine=combiner)
        cells = [
            np.array([[comparer.pair(a, b) for b in terms[second]] for a in terms[first]])
            for first, second in pairs
        ]
        expected = near([combined(table, combiner) for table in cells])
        assert comparer.pairs(*zip(*pairs, strict=True)) == expected
        assert comparer.matrix(list(terms)).values.ravel() == expected
        assert [comparer.pair(*pair) for pair in pairs] == expected
        assert comparer.query_matrix(terms, candidates=list(terms)).values.ravel() == expected


@pytest.mark.parametrize("measure", [name for name in FORMULAS if name != "al-mubaid-bridges"])
def test_no_class_is_more_like_another_than_like_itself(phosphatases, measure):
    values = ontoloki.similarity(phosphatases, measure=measure).matrix(among="classes").values
    assert np.isfinite(values).all()
    assert (values.max(axis=1) <= values.diagonal()).all()


@pytest.mark.parametrize("measure", ["resnik", "lin", "rodriguez-egenhofer"])
def test_tiles_and_batches_do_not_show_in_the_results(phosphatases, monkeypatch, measure):
    comparer = ontoloki.similarity(phosphatases, measure=measure)
    whole = comparer.matrix()
    monkeypatch.setattr(search, "_TILE", 100)
    monkeypatch.setattr(sets, "_CELLS_AT_ONCE", 50)

    assert np.array_equal(comparer.matrix().values, whole.values)
    assert comparer.pairs(whole.terms, whole.terms[::-1]) == near(whole.values[:, ::-1].diagonal())
    expected = [
        (term, whole.terms[other], row[other])
        for own, (term, row) in enumerate(zip(whole.terms, whole.values, strict=True))
        for other in [n for n in np.argsort(-row, kind="stable") if n != own][:3]
    ]
    assert [(n.term, n.neighbour, n.similarity) for n in comparer.nearest(k=3)] == expected


def test_tversky_weighs_each_side(fragment):
    comparer = ontoloki.similarity(fragment, measure="tversky", alpha=1, beta=0)
    assert comparer.pairs(["G00", "G00_1"], ["G00_1", "G00"]) == near([1, 2 / 3])


def test_rodriguez_egenhofer_needs_no_shared_ancestor(kb_from_turtle):
    kb = kb_from_turtle("""
        :a rdfs:subClassOf :A ; rdfs:label "heart attack" . :A rdfs:label "Disease" .
        :b rdfs:subClassOf :B ; rdfs:label "acute heart failure" . :B rdfs:label "disease" .
    """)
    words, neighbours = 1 / (1 + 0.5 * 1 + 0.5 * 2), 1 / (1 + 0.5 + 0.5)
    score = ontoloki.similarity(kb, measure="rodriguez-egenhofer").pair("a", "b")
    assert score == near((words + neighbours) / 2)


def test_rodriguez_egenhofer_reads_synonyms_and_restrictions(kb_from_turtle):
    kb = kb_from_turtle("""
        :lorry rdfs:subClassOf [ owl:onProperty :carries ; owl:someValuesFrom :goods ] ;
            <http://www.w3.org/2004/02/skos/core#altLabel> "truck" .
        :truck rdfs:subClassOf [ owl:onProperty :carries ; owl:someValuesFrom :goods ] .
    """)
    score = ontoloki.similarity(kb, measure="rodriguez-egenhofer").pair("lorry", "truck")
    assert score == near((1 / 1.5 + 1 + 0) / 3)


def test_wang_weighs_a_part_less_than_a_kind(tmp_path):
    (tmp_path / "parts.obo").write_text(PARTS.format("GO"))
    score = ontoloki.similarity(tmp_path / "parts.obo", measure="wang").pair("GO:2", "GO:3")
    assert score == near((1 + 0.6 + 0.8 + 0.8) / (1.8 + 2.4))


def test_the_genus_of_a_definition_is_no_shortcut(kb_from_turtle):
    kb = kb_from_turtle("""
        :b rdfs:subClassOf :a . :c rdfs:subClassOf :b ; owl:equivalentClass
            [ owl:intersectionOf ( :a [ owl:onProperty :p ; owl:someValuesFrom :b ] ) ] .
    """)
    assert ontoloki.similarity(kb, measure="rada").pair("a", "c") == near(1 / 3)


CLUSTERS = {"root": [], "p1": ["root"], "p2": ["p1"], "p3": ["p2"], "p4": ["p3"]}
CLUSTERS |= {"s1": ["root"], "s2": ["s1"], "s3": ["s1"], "t1": ["root"], "both": ["p1", "s1"]}


@pytest.mark.parametrize(
    ("first", "second", "distance"),
    [
        ("p2", "p4", math.log(2 * 2 + 1)),
        ("p3", "s2", 3.421),
        ("s2", "s3", 2.282),
        ("s2", "t1", math.log(((3 + 5 / 3 * 2 - 1) * 1.8 - 1) * 4 + 1)),
        ("s2", "s2", 0),
        ("both", "s3", 2.282),
        ("both", "p2", math.log(2 * 3 + 1)),
    ],
)
def test_clusters_are_scaled_to_the_deepest(kb_of, first, second, distance):
    comparer = ontoloki.similarity(kb_of(CLUSTERS), measure="al-mubaid-clusters")
    assert comparer.pairs([first, second], [second, first]) == near([1 / (1 + distance)] * 2, 1e-4)


TWO_ONTOLOGIES = """
    @prefix P: <http://example.org/primary/> . @prefix S: <http://example.org/secondary/> .
    P:2 rdfs:subClassOf P:1 . P:3 rdfs:subClassOf P:2 . P:4 rdfs:subClassOf P:3 .
    P:5 rdfs:subClassOf P:4 . P:3 rdfs:label "Meningitis" .
    S:b rdfs:subClassOf S:a ; rdfs:label "meningitis" .
    S:c rdfs:subClassOf S:b . S:d rdfs:subClassOf S:b .
"""


def test_equal_labels_bridge_two_ontologies(turtle_file):
    comparer = ontoloki.similarity(turtle_file(TWO_ONTOLOGIES), measure="al-mubaid-bridges")
    across = math.log((3 + 1.8 * 2 - 1 - 1) * (5 - 3) + 1)
    scores = comparer.pairs(["P:5", "S:c", "S:c", "P:3"], ["S:c", "P:5", "S:d", "P:5"])
    assert scores == near(from_distance(across, across, 2.282, math.log(5)), 1e-4)
    assert comparer.pair("S:b", "P:3") == 1
    assert comparer.matrix(["P:5", "S:c"]).values[0, 1] == scores[0]


def test_given_mappings_replace_labels_and_the_best_bridge_counts(turtle_file, tmp_path):
    (tmp_path / "map.tsv").write_text(
        "subject_id\tpredicate_id\tobject_id\n"
        "S:a\tskos:exactMatch\tP:1\nP:4\tskos:exactMatch\tS:d\nP:5\tskos:broadMatch\tS:c\n"
    )
    comparer = ontoloki.similarity(
        turtle_file(TWO_ONTOLOGIES), measure="al-mubaid-bridges", bridges=tmp_path / "map.tsv"
    )
    assert [comparer.pair("P:5", "S:c")] == near(from_distance(math.log(2 + 1.8 * 3 - 1)))


def test_ontologies_without_a_bridge_are_refused(turtle_file):
    apart = turtle_file(TWO_ONTOLOGIES.replace("Meningitis", "Migraine"))
    with pytest.raises(ontoloki.OntolokiError, match="no bridge between P and S"):
        ontoloki.similarity(apart, measure="al-mubaid-bridges")


PARTS = """[Term]\nid: {0}:1\n\n[Term]\nid: {0}:2\nis_a: {0}:1\n
[Term]\nid: {0}:3\nis_a: {0}:1\nrelationship: part_of {0}:2\n"""


@pytest.mark.parametrize(
    ("prefix", "part_of", "links"),
    [("GO", None, 1), ("GO", False, 2), ("X", None, 2), ("X", True, 1)],
)
def test_part_of_counts_in_go_without_annotations(tmp_path, prefix, part_of, links):
    (tmp_path / "parts.obo").write_text(PARTS.format(prefix))
    comparer = ontoloki.similarity(tmp_path / "parts.obo", measure="rada", part_of=part_of)
    assert comparer.pair(f"{prefix}:2", f"{prefix}:3") == near(1 / (1 + links))


def test_a_few_individuals_in_a_corner_do_not_set_the_information_content(kb_of):
    parents = {"root": [], "food": ["root"], "country": ["root"]}
    parents |= {f"dish{n}": ["food"] for n in range(30)}
    scores = [
        ontoloki.similarity(kb_of(parents, instances)).pair("dish1", "dish2")
        for instances in ({}, {"italy": ["country"], "france": ["country"]})
    ]
    assert scores == near([1 - math.log(31) / math.log(33)] * 2)


@pytest.mark.parametrize("measure", [name for name in FORMULAS if name != "al-mubaid-bridges"])
def test_a_lone_class_has_a_value(kb_of, measure):
    assert math.isfinite(ontoloki.similarity(kb_of({"a": []}), measure=measure).pair("a", "a"))
