import math

import numpy as np
import pytest
from hypothesis import given

import ontoloki
from ontoloki.base.errors import InputError, SettingsError
from ontoloki.semantic import page
from ontoloki.semantic.options import UNTRAINED
from tests.semantic.plain import ontologies
from tests.semantic.test_command import table
from tests.semantic.test_measures import near

CLINIC = """
    @prefix OMIM: <http://example.org/omim/> . @prefix ORPHA: <http://example.org/orpha/> .
    :eye rdfs:subClassOf :finding . :brain rdfs:subClassOf :finding .
    :myopia rdfs:subClassOf :eye . :cataract rdfs:subClassOf :eye . :fits rdfs:subClassOf :brain .
    :ataxia rdfs:subClassOf :brain . :absences rdfs:subClassOf :fits .
    OMIM:1 a :myopia, :ataxia ; rdfs:label "<b>One</b>" . OMIM:2 a :cataract .
    OMIM:3 a :absences ; rdfs:label "fits" . ORPHA:4 a :myopia, :absences .
"""
PATIENTS = "query\tclass\np1\tmyopia\np2\tcataract\np1\tfits\n"


@pytest.fixture(scope="module")
def clinic(turtle_file):
    return turtle_file(CLINIC)


@pytest.fixture
def ask(run, clinic, tmp_path):
    def asked(*options, queries=PATIENTS, out="out.tsv"):
        (tmp_path / "q.tsv").write_text(queries)
        files = "--query", tmp_path / "q.tsv", "--out", tmp_path / out
        result = run("similarity", clinic, *files, "--measure", "phenodigm", *options)
        return result, (tmp_path / out).read_text() if result.exit_code == 0 else None

    return asked


def test_a_query_is_ranked_and_explained(ask):
    rows = table(ask("--nearest", 1, "--why")[1])
    myopia, fits = math.sqrt(math.log(2)), math.sqrt(math.log(2) * 3 / 4)
    assert rows[0] == ["query", "rank", "neighbour", "neighbour_label", "similarity", "why"]
    assert [row[:3] for row in rows[1:]] == [["p1", "1", "ORPHA:4"], ["p2", "1", "OMIM:2"]]
    assert float(rows[1][4]) == near((myopia + fits) / 2)
    assert rows[1][5] == "myopia: shared; fits: broader than absences"


@pytest.mark.parametrize("measure", ["phenodigm", "simgic", "context-vectors", "sparse"])
def test_a_query_never_changes_the_result_of_another(clinic, measure):
    comparer = ontoloki.similarity(clinic, measure=measure)
    alone = comparer.query({"p1": ["myopia", "fits"]})
    together = comparer.query({"p0": ["myopia"], "p1": ["fits", "myopia", "fits"]})
    assert len(alone) == 4
    assert together[4:] == alone


def test_candidates_are_narrowed_and_keep_their_scores(clinic):
    comparer = ontoloki.similarity(clinic, measure="lin")
    scores = {hit.neighbour: hit.similarity for hit in comparer.query(["myopia"])}
    for narrowed, left in (
        ({"only": "omim:"}, ["OMIM:1", "OMIM:2", "OMIM:3"]),
        ({"only": ["fits"]}, ["ORPHA:4", "OMIM:3"]),
        ({"candidates": ["OMIM:2", "ORPHA:4"], "only": "OMIM"}, ["OMIM:2"]),
    ):
        hits = comparer.query(["myopia"], **narrowed)
        assert [(hit.neighbour, hit.similarity) for hit in hits] == [(n, scores[n]) for n in left]
    assert [n.neighbour for n in comparer.nearest("OMIM:1", only="ORPHA")] == ["ORPHA:4"]
    with pytest.raises(ontoloki.OntolokiError, match="no class, nor a prefix such as"):
        comparer.query(["myopia"], only="MONDO")


def test_a_matrix_may_be_rectangular_and_has_the_names_asked_for(clinic, ask):
    comparer = ontoloki.similarity(clinic, measure="lin")
    matrix = comparer.matrix(["Myopia"], candidates=["eye", "OMIM:2"])
    assert (matrix.terms, matrix.columns) == (("Myopia",), ("eye", "OMIM:2"))
    assert matrix.values[0] == near(comparer.pairs(["myopia"] * 2, ["eye", "OMIM:2"]))
    rows = table(ask("--matrix", "--only", "ORPHA")[1])
    assert [rows[0], [row[0] for row in rows[1:]]] == [["term", "ORPHA:4"], ["p1", "p2"]]


def test_what_a_file_of_queries_cannot_give_is_counted(ask):
    result, text = ask("--nearest", 1, queries=PATIENTS + "p1\tnonsense\np3\tOMIM:1\n")
    assert text == ask("--nearest", 1)[1]
    assert "2 unknown terms" in result.output
    assert "no known class" in result.output


@pytest.mark.parametrize(
    ("queries", "message"),
    [
        ("p1\tmyopia\np1\tfits\n", "line 1: expected the headings"),
        (PATIENTS + "\tataxia\n", "line 5: the row does not name its query"),
        ("query\tclass\np1\tnonsense\n", "names no class"),
    ],
)
def test_a_bad_file_of_queries_is_refused(ask, queries, message):
    result, _ = ask(queries=queries)
    assert (result.exit_code, message in result.output) == (2, True)


@given(ontologies(most_classes=8))
def test_simgic_is_the_weighted_jaccard_index_of_the_ancestors(kb_of, ontology):
    parents, instances = ontology
    kb = kb_of(parents, instances)
    resnik, comparer = (ontoloki.similarity(kb, measure=name) for name in ("resnik", "simgic"))
    sets = {name: sorted(classes) for name, classes in instances.items()} | {"c000": ["c000"]}

    def closure(classes):
        return set(classes).union(*(closure(parents[name]) for name in classes))

    def content(classes):
        return sum(resnik.pair(name, name) for name in classes)

    closed = list(map(closure, sets.values()))
    expected = near([content(a & b) / (content(a | b) or 1) for a in closed for b in closed], 1e-7)
    assert comparer.matrix(list(sets)).values.ravel() == expected
    assert [comparer.pair(a, b) for a in sets for b in sets] == expected
    assert comparer.query_matrix(sets, candidates=list(sets)).values.ravel() == expected


def test_why_gives_the_paths_to_the_common_ancestor(clinic):
    (match,) = ontoloki.similarity(clinic).why("ataxia", "ORPHA:4")
    assert str(match) == "ataxia: nearest is absences, by way of brain"
    assert [[step.label for step in path] for path in match.paths] == [
        ["ataxia"],
        ["absences", "fits"],
    ]
    assert match.similarity == near(math.log(4 / 3))


def test_the_page_has_every_measure_and_keeps_text_as_text(ask, monkeypatch):
    monkeypatch.setattr(page, "MOST_RESULTS", 5)
    html = ask(out="page.html")[1]
    assert all(f">{name}</th>" in html for name in page.BESIDE)
    assert "&lt;b&gt;One" in html
    assert "<b>One" not in html
    assert "3 further results" in html


@pytest.mark.parametrize("question", [("--pair", "myopia", "OMIM:2"), ("--nearest", 2)])
def test_pairs_and_neighbours_have_reasons_and_a_page(run, clinic, tmp_path, question):
    reason = "myopia: nearest is cataract, by way of eye"
    assert reason in run("similarity", clinic, *question, "--why").output
    run("similarity", clinic, *question, "--out", tmp_path / "page.html")
    assert reason in (tmp_path / "page.html").read_text()


def test_al_mubaid_nguyen_takes_its_powers(fragment):
    comparer = ontoloki.similarity(fragment, measure="al-mubaid-nguyen", alpha=2, beta=3)
    assert comparer.pair("G00_1", "G01") == near(1 / (1 + math.log(3**2 * 2**3 + 1)))


@pytest.mark.parametrize(
    "options",
    [
        {"measure": "lin", "alpha": 1},
        {"measure": "al-mubaid-nguyen", "beta": 0},
        {"measure": "simgic", "combine": "maximum"},
        {"measure": "lin", "corpus": "notes.txt"},
    ],
)
def test_an_option_that_the_measure_cannot_use_is_refused(fragment, options):
    with pytest.raises(SettingsError):
        ontoloki.similarity(fragment, **options)


def test_context_vectors_join_words_that_keep_the_same_company(kb_from_turtle, tmp_path):
    kb = kb_from_turtle(":renal a owl:Class . :kidney a owl:Class . :lung a owl:Class .")
    (tmp_path / "notes.txt").write_text("renal urine\n\nkidney urine\nlung air\nlung\n")
    comparer = ontoloki.similarity(kb, measure="context-vectors", corpus=tmp_path / "notes.txt")
    # Each of the two has ln 4 with itself and ln 2 with "urine".
    assert comparer.pairs(["renal"] * 3, ["renal", "kidney", "lung"]) == near([1, 0.2, 0], 1e-6)
    (tmp_path / "notes.txt").write_text("nothing of use\n")
    with pytest.raises(InputError, match="no word of any class"):
        ontoloki.similarity(kb, measure="context-vectors", corpus=tmp_path / "notes.txt")


SECOND = """
    @prefix B: <http://example.org/other/> .
    B:2 rdfs:subClassOf B:1 . B:3 rdfs:subClassOf B:2 . B:4 rdfs:subClassOf B:3 .
    B:5 rdfs:subClassOf B:4 ; rdfs:label "eye protein" . B:p a B:5 . B:q a B:5 . B:r a B:2 .
"""


@pytest.mark.parametrize("first", [CLINIC, CLINIC.partition("OMIM:1")[0]], ids=["filled", "bare"])
def test_a_second_ontology_changes_nothing_in_the_first(kb_from_turtle, first):
    kbs = [kb_from_turtle(text, instances="individuals") for text in (first, first + SECOND)]
    terms = ["finding", "eye", "myopia", "cataract", "absences", "ataxia"]
    for measure in set(UNTRAINED) - {"al-mubaid-bridges"}:
        alone, beside = (ontoloki.similarity(kb, measure=measure) for kb in kbs)
        expected = alone.matrix(terms).values
        assert np.allclose(beside.matrix([*terms, "B:3"]).values[:-1, :-1], expected), measure
        assert np.allclose(beside.pairs(terms, terms[::-1]), expected[:, ::-1].diagonal()), measure
