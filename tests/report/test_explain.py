import shutil

import pytest
from msgspec.structs import replace

import ontoloki
from ontoloki.base.wording import confidence_text
from ontoloki.gate.findings import findings_of
from ontoloki.report.wording import chance_text, score_text


def test_an_instance_has_its_texts_facts_and_evidence_codes(run, annotated):
    done = run("explain", annotated, "gene0")

    assert done.output.startswith("GENE0 (UniProtKB:P0)\nhttp://purl.uniprot.org/uniprot/P0\n")
    for line in ("cutting (GO:2): IDA, IEA", "has tool blade", "Scissors 0"):
        assert line in done.output


def test_a_class_has_its_definition_rule_and_members(run, annotated):
    lines = run("explain", annotated / "results.json", "GO:2", "--top", 2).output.splitlines()

    assert "  definition: All cutting." in lines
    assert "  1.00: consistent, with 12 members" in lines
    assert lines[-4:] == [
        *("Members", "  GENE0 (UniProtKB:P0)", "  GENE10 (UniProtKB:P10)", "  … and 10 more")
    ]


def test_suspects_are_told_under_the_instance_its_class_and_the_class_of_the_rule(results):
    for name in ("PTEN", "GO:0051717", "GO:0008138"):
        assert "Likely\n  90% PTEN (UniProtKB:P60484) may not" in str(
            ontoloki.explain(results, name)
        )
    assert "Likely" not in str(ontoloki.explain(results, "TIMM50"))
    assert ontoloki.explain(results, "GO:0008195").proposals == results.proposals


def test_results_of_the_first_release_are_explained_without_another_runs_details(
    run, phosphatases, annotated, tmp_path
):
    shutil.copy(phosphatases.with_name("results-format-1.json"), tmp_path / "results.json")
    shutil.copy(annotated / "details.json.gz", tmp_path)
    suspect = ontoloki.load_results(tmp_path).suspects[0]

    assert suspect in ontoloki.explain(tmp_path, suspect.instance).suspects
    assert "which is not beside these results" in run("explain", tmp_path, suspect.instance).output


def test_an_unknown_name_and_damaged_details_are_errors(run, annotated, tmp_path):
    unknown = run("explain", annotated, "cuting")
    shutil.copy(annotated / "results.json", tmp_path)
    (tmp_path / "details.json.gz").write_bytes((annotated / "details.json.gz").read_bytes()[:99])
    damaged = run("explain", tmp_path, "cutting")

    assert (unknown.exit_code, "did you mean 'cutting'" in unknown.output) == (2, True)
    assert (damaged.exit_code, "details.json.gz: is damaged" in damaged.output) == (2, True)


@pytest.mark.parametrize(
    ("score", "text"),
    [(0.7996, "0.799"), (0.8, "0.80"), (0.836, "0.84"), (0.9999, "0.999"), (-0.001, "0.00")],
)
def test_a_score_is_never_rounded_up_to_a_better_verdict(score, text):
    assert score_text(score) == text


def test_a_confidence_is_neither_rounded_up_to_likely_nor_certain():
    assert [chance_text(confidence) for confidence in (0.499, 0.57, 1)] == ["49%", "57%", "99%"]
    assert list(map(confidence_text, (0.499, 0.05))) == ["confidence 0.49", "confidence 0.05"]


def test_a_term_has_its_axioms_its_inferred_parents_and_the_terms_named_most_alike(
    turtle_file, tmp_path
):
    some = "[ a owl:Restriction ; owl:onProperty :part_of ; owl:someValuesFrom :{} ]".format
    lines = [
        f":{organ}_cell rdfs:subClassOf :cell ;"
        f" owl:equivalentClass [ owl:intersectionOf ( :cell {some(organ)} ) ] ."
        for organ in ("liver", "lung")
    ] + [
        f":{size}_{organ}_cell rdfs:subClassOf :cell, {some(organ)} ."
        for organ in ("liver", "lung")
        for size in ("tiny", "small", "round", "flat", "large", "giant")
    ]
    results = ontoloki.evaluate(turtle_file("\n".join(lines)), out=tmp_path, jobs=1)

    told = ontoloki.explain(results, "tiny_lung_cell")

    assert told.facts == (("is part of some", "lung (http://example.org/lung)"),)
    assert told.classes == {"lung_cell (http://example.org/lung_cell)": "inferred"}
    assert told.neighbours[0][0].startswith("tiny_liver_cell")
    assert len(ontoloki.explain(tmp_path, "lung").mentions) == 6


def test_a_synonym_names_an_instance(annotated):
    assert ontoloki.explain(annotated, "scissors 3").name == "GENE3 (UniProtKB:P3)"


def test_in_a_project_the_results_and_the_quotes_may_be_left_out(
    run, annotated, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    whole = run("explain", annotated, "Scissors 3").output
    assert run("explain", annotated, "Scissors", "3").output == whole
    assert "set `out` in ontoloki.toml" in run("explain", "GENE3").output

    (tmp_path / "ontoloki.toml").write_text(f"out = '{annotated}'")

    assert run("explain", "GENE3").output == run("explain", "Scissors", "3").output == whole
    assert run("export", "--format", "tsv", "--out", "sheet.tsv").exit_code == 0


def test_an_instance_with_no_suspect_says_how_far_that_goes(annotated):
    whole = ontoloki.load_results(annotated)
    limited = replace(whole, settings=replace(whole.settings, root="cutting"))

    assert "Suspects\n  None.\n" in str(ontoloki.explain(whole, "GENE3"))
    assert "None among the classes that this run" in str(ontoloki.explain(limited, "GENE3"))


def test_the_better_class_is_named_once(results):
    doubt = results.suspects[0]
    reason = f"fits {results.names.describe(doubt.better_class)}: has its domain"
    told = replace(results, suspects=(replace(doubt, why=(reason,)),))

    for found in (results, told):
        (finding,) = (one for one in findings_of(found) if one.instance == doubt.instance)
        update = ontoloki.export(found, "sparql-update").text
        for text in (str(ontoloki.explain(found, "PTEN")), finding.value, update):
            assert text.count("fits alkaline phosphatase activity") == 1
