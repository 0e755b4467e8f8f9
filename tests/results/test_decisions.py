from pathlib import Path

import pytest
import rdflib

import ontoloki
from ontoloki.results.decisions import Review, read_decisions

HEADER = "instance\tclass\tkind\tdecision\tnote\n"
MOVING = HEADER.replace("\n", "\tmove_to\n")


@pytest.fixture(scope="module")
def zoo(turtle_file):
    """Three kinds of animal, told by what they eat, and one bat that is called an owl."""
    lines = [f":{kind} rdfs:subClassOf :Animal ." for kind in ("Bat", "Owl", "Eel")]
    lines += [
        f":{kind.lower()}{n} a :{kind} ; :eats :food{kind} ; :lives :home{kind} ."
        for kind in ("Bat", "Owl", "Eel")
        for n in range(40)
    ]
    path = turtle_file("\n".join([*lines, ":pip a :Owl ; :eats :foodBat ; :lives :homeBat ."]))
    return path, ontoloki.evaluate(path, out=path.parent / "out", jobs=1)


@pytest.fixture
def decide(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)

    def write(rows, header=HEADER):
        (tmp_path / "decisions.tsv").write_text(header + rows)
        return tmp_path / "decisions.tsv"

    return write


def about_pip(results):
    return [s for s in results.suspects if s.instance.endswith("pip") and s.kind == "doubtful"]


def test_a_rejected_suspect_stays_quiet_in_a_later_run(run, zoo, decide, tmp_path):
    decide("pip\tOwl\tdoubtful\treject\tit is an odd owl\nnobody\tOwl\tmissing\treject\t\n")
    (tmp_path / "ontoloki.toml").write_text('decisions = "decisions.tsv"')

    done = run("evaluate", zoo[0], "--out", "later")

    assert about_pip(zoo[1])
    assert not about_pip(ontoloki.load_results("later"))
    assert "doubtful_member" not in (tmp_path / "later" / "findings.tsv").read_text()
    assert "left out, as rejected in review: 1" in done.output
    assert "decisions about nothing that this run suspects or proposes: 1" in done.output


def test_check_excuses_what_was_rejected_and_nothing_else(run, zoo, decide):
    def doubts(answer):
        path = decide(f"http://example.org/pip\tOwl\tdoubtful\t{answer}\t\n")
        outcome = ontoloki.check(zoo[1], fail_on="WARN", decisions=path)
        excused = [reason for found, reason in outcome.excused if found.rule == "doubtful_member"]
        return sum(found.rule == "doubtful_member" for found in outcome.failures), excused

    assert doubts("accept") == doubts("") == (1, [])
    assert doubts("Rejected") == (0, ["rejected in review"])
    assert "pip" not in run("check", zoo[0].parent / "out", "--decisions", "decisions.tsv").output


@pytest.mark.parametrize(("cell", "better"), [("", None), ("Eel", "http://example.org/Eel")])
def test_the_curator_says_where_a_doubtful_member_goes(zoo, decide, cell, better):
    path = decide(f"pip\tOwl\tdoubtful\taccept\t\t{cell}\n", MOVING)

    (accepted,) = Review(zoo[1], read_decisions(path)).only_accepted().suspects

    assert accepted.better_class == better


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        ("instance\tclass\tkind\n", "pip\tOwl\tdoubtful\n", "line 1: a decisions file needs"),
        (HEADER, "pip\tOwl\tdoubtful\tmaybe\t\n", "line 2: the decision is 'maybe'"),
        (HEADER, "pip\tOwl\twrong\treject\t\n", "line 2: the kind is 'wrong'"),
        (HEADER, "\tOwl\tdoubtful\treject\t\n", "line 2: the row names no instance"),
        (
            HEADER,
            "pip\tOwl\tdoubtful\treject\npip\tOwl\tdoubtful\taccept\n",
            "line 3: this row and",
        ),
    ],
)
def test_a_faulty_row_is_refused_with_its_line(run, zoo, decide, header, rows, message):
    done = run("check", zoo[0].parent / "out", "--decisions", decide(rows, header))

    assert done.exit_code == 2
    assert f"decisions.tsv, {message}" in done.output


def test_export_writes_only_what_was_accepted_and_counts_what_it_cannot_find(run, zoo, decide):
    out = zoo[0].parent / "out"
    decide("pip\tOwl\tdoubtful\taccept\t\t\nbat1\tEel\tmissing\taccept\t\t\n", MOVING)
    Path("ontoloki.toml").write_text('decisions = "decisions.tsv"')

    done = run("export", out, "--format", "sparql-update", "--out", "edits.ru")

    before, after = (rdflib.Graph().parse(zoo[0]) for _ in range(2))
    after.update(Path("edits.ru").read_text())
    pip, owl = (rdflib.URIRef(f"http://example.org/{name}") for name in ("pip", "Owl"))
    assert set(before) ^ set(after) == {(pip, rdflib.RDF.type, owl)}
    assert "neither suspect nor propose: 1 (line 3)" in done.output
    assert "NodeShape" in ontoloki.export(out, "shacl").text
    with pytest.raises(ontoloki.OntolokiError, match="holds rules, which are not reviewed"):
        ontoloki.export(out, "owl", decisions="decisions.tsv")
