"""No verb writes over a file that it, or the results that it was given, had read."""

import os

import pytest
from click.testing import CliRunner

import ontoloki
from ontoloki.cli import VERBS, main

DATA = "@prefix : <http://e/> .\n" + "".join(
    f':a{n} a :A ; :p "x" . :b{n} a :B ; :p "y" .\n' for n in range(8)
)
IMPORTER = "<http://e/o> <http://www.w3.org/2002/07/owl#imports> <{}> ."

# A command, and the file that it must spare. main.ttl imports that file, whatever its name.
COMMANDS = {
    "evaluate": ("evaluate main.ttl --out .", "rules.ttl"),
    "check": ("check out --out mine.tsv", "mine.tsv"),
    "baseline": ("baseline out --out mine.ttl", "mine.ttl"),
    "diff": ("diff out out --out mine.md", "mine.md"),
    "trend": ("trend out --out mine.md", "mine.md"),
    "export": ("export out --format owl --out mine.ttl", "mine.ttl"),
    "classify": ("classify out new.ttl --out mine.ttl", "mine.ttl"),
    "study": ("study main.ttl --out .", "study.tsv"),
    "similarity": ("similarity main.ttl --pair A B --out mine.ttl", "mine.ttl"),
    "scale": ("scale main.ttl --out .", "levels.tsv"),
    "embed": ("embed main.ttl --out .", "vectors.txt"),
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def evaluated(name="mine.ttl", data=DATA):
        (tmp_path / name).write_text(data)
        (tmp_path / "main.ttl").write_text(IMPORTER.format(name))
        (tmp_path / "new.ttl").write_text('<http://e/c> <http://e/p> "x" .')
        ontoloki.evaluate("main.ttl", out="out", jobs=1)
        return tmp_path / name

    return evaluated


def test_every_verb_that_reads_and_writes_is_covered():
    assert set(VERBS) - set(COMMANDS) == {"synth", "explain"}


@pytest.mark.parametrize("verb", COMMANDS)
def test_an_import_is_not_replaced(project, run, verb):
    command, name = COMMANDS[verb]
    mine = project(name)
    outcome = run(*command.split())
    assert (outcome.exit_code, mine.read_text()) == (2, DATA)
    assert f"cannot write {name}" in outcome.output


def test_nor_is_one_that_was_edited_renamed_or_linked_to(project, tmp_path):
    mine = project()
    (tmp_path / "moved.ttl").write_text(DATA)
    mine.write_text(DATA + "# edited")
    (tmp_path / "link.ttl").symlink_to(mine)
    for out in ("mine.ttl", "moved.ttl", "link.ttl", "out/results.json"):
        with pytest.raises(ontoloki.OntolokiError, match="input"):
            ontoloki.export("out", "owl", out=out)
    with pytest.raises(ontoloki.OntolokiError, match="input"):
        ontoloki.export(ontoloki.load_results("out"), "owl", out="mine.ttl")


def test_the_files_of_a_loaded_knowledge_base_are_spared_before_the_work_starts(project):
    project("rules.ttl")
    with pytest.raises(ontoloki.OntolokiError, match="input"):
        ontoloki.evaluate(ontoloki.load("main.ttl"), out=".", progress=lambda *_: pytest.fail())


def test_what_an_earlier_run_left_is_removed_but_not_a_namesake(project, run, tmp_path):
    project()
    (tmp_path / "evidence.tsv").write_text("first\tsecond\na1\ta2\n")
    run("evaluate", "main.ttl", "--out", "out", "--evidence", "evidence.tsv")
    (tmp_path / "out/.rules.ttl.12.part").touch()
    before = set(os.listdir("out"))  # noqa: PTH208
    assert [run("evaluate", "main.ttl", "--out", out).exit_code for out in ("out", ".")] == [0, 0]
    assert before - set(os.listdir("out")) == {"evidence.tsv", ".rules.ttl.12.part"}  # noqa: PTH208
    assert (tmp_path / "evidence.tsv").exists()


def test_a_link_is_followed_and_a_dash_is_standard_output(project, run, tmp_path):
    project()
    (tmp_path / "link").symlink_to("real.ttl")
    run("export", "out", "--format", "owl", "--out", "link")
    piped = run("export", "out", "--format", "owl", "--out", "-")
    assert (tmp_path / "link").is_symlink()
    assert piped.stdout == (tmp_path / "real.ttl").read_text()
    assert run("evaluate", "main.ttl", "--out", "-").exit_code == 2


def test_standard_input_is_read_and_its_labels_cannot_steer_the_terminal(project):
    label = ':A <http://www.w3.org/2000/01/rdf-schema#label> "x\\u001B]0;owned\\u0007" .'
    CliRunner().invoke(main, ["evaluate", "-"], input=DATA + label)
    outcome = CliRunner().invoke(main, ["explain", "ontoloki-out", "http://e/A"], color=True)
    assert "]0;owned" in outcome.output
    assert "\x1b" not in outcome.output
    table = ["evaluate", "-", "--columns", "stdin: x=instance"]
    assert "a\ufffd[2J" in CliRunner().invoke(main, table, input="a\x1b[2J,b\n1,2").output
