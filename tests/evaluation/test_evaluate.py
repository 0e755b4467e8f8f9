import json
import os
import subprocess
import sys
import threading

import owlready2
import pandas as pd
import pytest
import rdflib

import ontoloki
from ontoloki import OntolokiError, Verdict

OUTPUTS = [
    "model.msgpack.gz",
    "classes.tsv",
    "details.json.gz",
    "findings.tsv",
    "report.html",
    "results.json",
    "rules.ttl",
]


def zoo(bats=12, cats=15, birds=20):
    lines = [":Bat rdfs:subClassOf :Mammal . :Cat rdfs:subClassOf :Mammal ."]
    lines += [":Mammal rdfs:subClassOf :Animal . :Bird rdfs:subClassOf :Animal ."]
    lines += [f":bat{n} a :Bat ; :moves :flying ; :cover :fur ." for n in range(bats)]
    lines += [f":cat{n} a :Cat ; :moves :walking ; :cover :fur ." for n in range(cats)]
    lines += [f":bird{n} a :Bird ; :moves :flying ; :cover :feathers ." for n in range(birds)]
    return "\n".join(lines)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_class_is_told_from_its_siblings(turtle_file):
    results = ontoloki.evaluate(turtle_file(zoo()))

    bat = results["Bat"]
    assert (bat.rule, bat.score, bat.conditions) == ("Mammal and (moves value flying)", 1, 1)
    assert bat.verdict == Verdict.CONSISTENT
    assert [(c.members, c.others, c.new_members) for c in bat.clauses] == [(12, 0, 12)]
    assert results["Animal"].verdict == Verdict.NO_CONTRAST
    assert (results.summary.classes_scored, results.summary.instances_covered) == (4, 47)


def test_too_few_siblings_widen_the_context(turtle_file):
    bat = ontoloki.evaluate(turtle_file(zoo(cats=9)))["Bat"]
    assert bat.rule == "Animal and (cover value fur) and (moves value flying)"


def test_all_negatives_means_everything_outside_the_class(turtle_file):
    bat = ontoloki.evaluate(turtle_file(zoo()), negatives="all")["Bat"]
    assert (bat.context, bat.held_out.others, bat.conditions) == (None, 35, 2)


def test_unscored_classes_say_why(turtle_file):
    results = ontoloki.evaluate(turtle_file(zoo(birds=4)))
    assert (results["Bird"].score, results["Bird"].verdict) == (None, Verdict.TOO_FEW_MEMBERS)
    without = ontoloki.evaluate(turtle_file(zoo()), exclude_properties="moves")
    assert (without["Bat"].score, without["Bat"].verdict) == (None, Verdict.NO_PROPERTIES)


def test_having_no_facts_is_not_a_pattern(turtle_file):
    unknown = ":Yeti rdfs:subClassOf :Animal ." + "".join(f":y{n} a :Yeti ." for n in range(20))
    yeti = ontoloki.evaluate(turtle_file(zoo(birds=0, cats=0) + unknown))["Yeti"]
    assert (yeti.score, yeti.verdict) == (None, Verdict.NO_PROPERTIES)


def test_lacking_one_kind_of_fact_is_a_pattern(turtle_file):
    bald = ":Frog rdfs:subClassOf :Animal ."
    bald += "".join(f":frog{n} a :Frog ; :moves :walking ." for n in range(20))
    frog = ontoloki.evaluate(turtle_file(zoo() + bald))["Frog"]
    assert (frog.rule, frog.score) == ("Animal and (not (cover some Thing))", 1)


def test_an_edit_elsewhere_leaves_a_class_alone(phosphatases, turtle_file):
    def figures(*files):
        scored = ontoloki.evaluate(*files).scored
        return {r.iri: (r.held_out, r.tree) for r in scored if r.context and "GO_" in r.iri}

    before, after = figures(phosphatases), figures(phosphatases, turtle_file(zoo()))
    assert len(before) > 25
    assert before.items() <= after.items()


def test_a_leaked_label_is_named(data):
    folder = data / "concept-learning" / "mutagenesis"
    positive = ontoloki.evaluate(
        folder / "kb.owl.gz", folder / "labels.ttl", classes="Positive"
    ).classes[0]
    (caveat,) = (c for c in positive.caveats if c.kind == "decided_by_one_property")
    assert caveat.about[0].endswith("#act")


def test_learners_are_compared_on_the_same_folds(phosphatases):
    together = ontoloki.evaluate(phosphatases, learner=["rules", "oner", "majority"])
    alone = ontoloki.evaluate(phosphatases, learner="oner")

    assert [r.comparison[1].score for r in together.scored] == [r.score for r in alone.scored]
    assert together.classes_frame().score_majority.abs().max() < 0.1


def test_a_graph_and_an_ontology_score_as_their_file_does(phosphatases, tmp_path):
    graph = rdflib.Graph().parse(phosphatases)
    graph.serialize(tmp_path / "kb.owl", format="xml")
    ontology = owlready2.World().get_ontology((tmp_path / "kb.owl").as_uri()).load()

    def scores(source):
        return {result.iri: result.score for result in ontoloki.evaluate(source).scored}

    assert scores(graph) == scores(ontology) == scores(phosphatases)


def test_the_files_hold_the_public_fields(run, phosphatases, tmp_path):
    done = run("evaluate", phosphatases, "--out", tmp_path)

    assert done.exit_code == 0
    assert sorted(contents(tmp_path)) == sorted(OUTPUTS)
    assert "2,409 triples" in done.output
    assert "report.html" in done.output
    stored = json.loads((tmp_path / "results.json").read_bytes())
    public = {"iri", "label", "members", "verdict", "score", "f1", "accuracy", "significant"}
    assert all(public | {"rule", "conditions"} <= entry.keys() for entry in stored["classes"])
    table = pd.read_csv(tmp_path / "classes.tsv", sep="\t")
    assert stored["format_version"] == 1
    assert stored["summary"]["score"] == pytest.approx(table.score.mean(), abs=1e-4)
    assert ontoloki.load_results(tmp_path) == ontoloki.evaluate(phosphatases)


def test_output_is_the_same_whatever_the_jobs_hash_seed_and_file_order(phosphatases, tmp_path):
    ontoloki.synth(out=tmp_path, scrambled=0.1, rules=["nested", "number", "negation", "count"])
    files = [phosphatases, tmp_path / "kb.ttl"]
    for jobs, order in ((1, files), (3, files[::-1])):
        options = ["--out", tmp_path / str(jobs), "--jobs", str(jobs)]
        subprocess.run(
            [sys.executable, "-m", "ontoloki", "evaluate", *order, *options],
            env=os.environ | {"PYTHONHASHSEED": str(jobs)},
            check=True,
        )
    assert contents(tmp_path / "1") == contents(tmp_path / "3")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (":a :b ; .\n", [], "kb.ttl, line 7"),
        (zoo(), ["absent.ttl"], "absent.ttl"),
        (zoo(), ["--class", "Mamal"], "did you mean 'Mammal'"),
        (":a a :A . :b a :A . :c a :B .", [], "fewer than 5 members (at most 2"),
        (zoo(), ["--class", "Animal"], "non-members to compare against"),
        (zoo(), ["--min-support", "0"], "min_support"),
        (zoo(), ["--jobs", "0"], "jobs must be 1 or more"),
        (zoo(), ["--learner", "jungle"], "jungle"),
        (":a :p :b .", [], "nothing to score"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_a_refusal_names_its_cause_and_leaves_earlier_output(
    run, turtle_file, tmp_path, text, options, cause
):
    run("evaluate", turtle_file(zoo()), "--out", tmp_path)
    before = contents(tmp_path)

    refused = run("evaluate", turtle_file(text), *options, "--out", tmp_path)

    assert refused.exit_code == 2
    assert cause in refused.output
    assert contents(tmp_path) == before


def test_a_write_that_fails_midway_leaves_earlier_output(turtle_file, phosphatases, tmp_path):
    resource = pytest.importorskip("resource")
    ontoloki.evaluate(turtle_file(zoo()), out=tmp_path)
    before, limits = contents(tmp_path), resource.getrlimit(resource.RLIMIT_FSIZE)

    # Room for results.json but not for the report, as on a disk that is nearly full.
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before["report.html"]), limits[1]))
    try:
        with pytest.raises(OntolokiError, match=r"cannot write .*report\.html"):
            ontoloki.evaluate(phosphatases, out=tmp_path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    assert contents(tmp_path) == before


def test_an_interrupt_stops_the_threads_and_leaves_earlier_output(turtle_file, tmp_path):
    ontoloki.evaluate(turtle_file(zoo()), out=tmp_path)
    before, threads = contents(tmp_path), set(threading.enumerate())
    kb = ontoloki.synth(instances=4000, classes=200).knowledge_base()

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ontoloki.evaluate(kb, out=tmp_path, jobs=2, progress=interrupt)

    assert contents(tmp_path) == before
    assert set(threading.enumerate()) <= threads


def test_the_exceptions_to_a_rule_are_named(turtle_file):
    odd = ":sloth a :Bat ; :moves :walking . :glider a :Cat ; :moves :flying ; :cover :fur ."
    results = ontoloki.evaluate(turtle_file(zoo() + odd))

    bat, label = results["Bat"], results.names.label
    assert [label(results.instances[n]) for n in bat.missed] == ["sloth"]
    assert [label(results.instances[n]) for n in bat.extra] == ["glider"]
