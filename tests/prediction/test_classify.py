import csv
import shutil
from pathlib import Path

import pytest

import ontoloki
from tests.snippets import EX

ONTOLOGY = """
:Animal rdfs:subClassOf :Being . :Bird rdfs:subClassOf :Animal . :Fish rdfs:subClassOf :Animal .
:Owl rdfs:subClassOf :Bird ; rdfs:label "owl" .
:Wing rdfs:subClassOf :Limb . :Stub rdfs:subClassOf :Limb .
:partOf owl:inverseOf :hasPart . :activeAt a owl:ObjectProperty .
"""


def animal(name, kind, limb, time):
    typed = f":{name} a :{kind} ." if kind else ""
    return f"{typed} :{name}-limb a :{limb} ; :partOf :{name} . :{name} :activeAt :{time} .\n"


@pytest.fixture(scope="module")
def saved(turtle_file, tmp_path_factory):
    facts = "".join(
        animal(f"owl{n}", "Owl", "Wing", "night")
        + animal(f"bird{n}", "Bird", ("Wing", "Stub")[n % 2], "day")
        + animal(f"fish{n}", "Fish", "Fin", ("day", "night")[n % 2])
        for n in range(14)
    )
    folder = tmp_path_factory.mktemp("results")
    classes = ("Bird", "Fish", "Owl")
    ontoloki.evaluate(turtle_file(ONTOLOGY + facts), out=folder, classes=classes, jobs=1)
    return folder / "results.json"


@pytest.fixture(scope="module")
def rules_alone(saved, tmp_path_factory):
    return shutil.copy(saved, tmp_path_factory.mktemp("alone"))


def classes_of(classification):
    found = {}
    for each in classification.predictions:
        found.setdefault(each.instance.removeprefix(EX), set()).add(each.class_.removeprefix(EX))
    return found


@pytest.mark.parametrize("ontology", ["", ONTOLOGY], ids=["facts alone", "with the ontology"])
@pytest.mark.parametrize("kind", [None, "Being", "Animal"])
def test_rules_apply_down_the_hierarchy(rules_alone, turtle_file, ontology, kind):
    facts = animal("a", kind, "Wing", "night") + animal("b", kind, "Wing", "day")
    facts += animal("c", kind, "Fin", "night")

    classification = ontoloki.classify(rules_alone, turtle_file(ontology + facts))

    assert classes_of(classification) == {"a": {"Bird", "Owl"}, "b": {"Bird"}, "c": {"Fish"}}
    bird, owl = classification.predictions[:2]
    assert 0.8 < owl.confidence < bird.confidence < 1
    assert (bird.clause, owl.clause) == ("hasPart some Limb", "activeAt value night")


def test_an_asserted_context_needs_no_rule(rules_alone, turtle_file):
    classification = ontoloki.classify(rules_alone, turtle_file(":a a :Bird ; :activeAt :night ."))

    assert classes_of(classification) == {"a": {"Owl"}}
    assert "only their rules are applied" in str(classification.notices[0])
    assert "do not occur in the input" in str(classification.notices[-1])


@pytest.mark.parametrize("ontology", ["", ONTOLOGY], ids=["facts alone", "with the ontology"])
def test_the_model_ranks_classes_and_shows_the_clause_that_fires(saved, turtle_file, ontology):
    facts = animal("a", None, "Wing", "night") + animal("c", "Animal", "Fin", "day")

    found = ontoloki.classify(saved, turtle_file(ontology + facts), top=3)

    ranked = [p for p in found.predictions if p.instance == EX + "a"]
    assert [p.class_.removeprefix(EX) for p in ranked] == ["Bird", "Owl", "Fish"]
    assert ranked[0].confidence >= ranked[1].confidence > 0.8 > 0.1 > ranked[2].confidence
    assert [p.clause for p in ranked] == ["hasPart some Limb", "activeAt value night", ""]
    assert next(p.class_ for p in found.predictions if p.instance == EX + "c") == EX + "Fish"


def test_a_class_that_nearly_all_are_in_is_still_given(turtle_file):
    text = "".join(f":i{n} a :{'AB'[n >= 36]} ; :p :{'vw'[n >= 36]} ." for n in range(40))

    found = ontoloki.classify(ontoloki.evaluate(turtle_file(text)), turtle_file(":n :p :v ."))

    assert classes_of(found) == {"n": {"A"}}


def test_a_thing_with_only_a_label_is_counted(saved, turtle_file):
    facts = animal("a", None, "Wing", "night") + ':n rdfs:label "blue whale" .'

    notices = ontoloki.classify(saved, turtle_file(facts)).notices

    assert [n.count for n in notices if "a label but no fact" in n.message] == [1]


def test_a_new_instance_may_link_to_known_ones_without_their_types(turtle_file):
    text = "".join(
        f":p{n} a :Player ; :at :club{n} . :club{n} a :Club ."
        f":s{n} a :Scholar ; :at :school{n} . :school{n} a :School ."
        for n in range(20)
    )
    results = ontoloki.evaluate(turtle_file(text), classes=["Player", "Scholar"])

    found = ontoloki.classify(results, turtle_file(":x :at :club3 . :y :at :school5 ."))

    assert classes_of(found) == {"x": {"Player"}, "y": {"Scholar"}}


@pytest.mark.parametrize("has_model", [True, False])
def test_a_column_that_is_left_out_is_not_taken_for_empty(tmp_path, has_model):
    rows = [f"s{n},{'bird,feathered' if n % 2 else 'beast,'},l{n % 3}" for n in range(60)]
    (tmp_path / "old.csv").write_text("\n".join(["id,class,wings,legs", *rows]))
    (tmp_path / "new.csv").write_text("id,Wing,legs\nn1,feathered,l1\nn2,,l2\n")
    results = ontoloki.evaluate(tmp_path / "old.csv")

    if has_model:
        found = ontoloki.classify(results, tmp_path / "new.csv", top=1)
        assert 0.3 < max(p.confidence for p in found.predictions) < 0.7
    else:
        results.companions.clear()
        with pytest.raises(ontoloki.OntolokiError, match="no fact that a rule tests"):
            ontoloki.classify(results, tmp_path / "new.csv")


def test_a_model_of_another_run_is_not_used_and_a_damaged_one_is_named(
    saved, run, turtle_file, tmp_path
):
    ontoloki.evaluate(
        turtle_file("".join(f":a{n} a :{'AB'[n % 2]} ; :p {n % 2} ." for n in range(20))),
        out=tmp_path,
    )
    shutil.copy(saved, tmp_path)
    words = (
        "classify",
        tmp_path,
        turtle_file(animal("a", None, "Wing", "day")),
        "--out",
        tmp_path / "p.tsv",
    )

    assert "only their rules are applied" in run(*words).output
    (tmp_path / "model.msgpack.gz").write_bytes(b"\x1f\x8b cut")
    assert "model.msgpack.gz: is damaged" in run(*words).output


def test_the_released_model_file_still_classifies(turtle_file):
    stored = Path(__file__).parents[2] / "fixtures" / "model-format-1"

    found = ontoloki.classify(stored, turtle_file(animal("a", None, "Wing", "night")))

    assert classes_of(found) == {"a": {"Bird", "Owl"}}
    assert not any("only their rules" in notice.message for notice in found.notices)


def test_names_in_a_table_join_those_of_the_saved_rules(saved, run, tmp_path):
    facts, out = tmp_path / "new.tsv", tmp_path / "predictions.tsv"
    rows = [(f"{EX}a", "rdf:type", "Bird"), (f"{EX}a", "activeAt", "night")]
    facts.write_text(
        "".join("\t".join(r) + "\n" for r in [("instance", "property", "value"), *rows])
    )

    outcome = run("classify", saved, facts, "--out", out)

    assert "for 1 instance" in outcome.output
    rows = csv.DictReader(out.read_text().splitlines(), delimiter="\t")
    (row,) = (row for row in rows if row["asserted"] == "False")
    assert list(row)[:3] == ["instance", "class", "confidence"]
    assert (row["instance"], row["class"], row["class_label"]) == (EX + "a", EX + "Owl", "owl")


def test_rules_from_a_wide_table_apply_to_a_table_that_shares_only_its_columns(tmp_path):
    rows = [f"m{n},{'Heavy' if n >= 20 else 'Light'},{n * 2},{'ab'[n % 2]}" for n in range(40)]
    (tmp_path / "old.csv").write_text("\n".join(["instance,class,mass,batch", *rows]))
    (tmp_path / "new.csv").write_text("Instance;Mass\nfeather;0,5\nanvil;70,25\n")
    results = ontoloki.evaluate(tmp_path / "old.csv", jobs=1)

    frame = ontoloki.classify(results, tmp_path / "new.csv").frame()

    assert frame[["instance_label", "class_label"]].values.tolist() == [
        ["anvil", "Heavy"],
        ["feather", "Light"],
    ]


def test_predictions_below_the_threshold_are_counted(saved, turtle_file):
    facts = turtle_file(animal("a", None, "Wing", "night"))

    classification = ontoloki.classify(saved, facts, min_confidence=0.999)

    assert classification.frame().empty
    assert "instances with no class of confidence 0.999" in str(classification.notices[0])


def test_a_file_that_no_rule_can_read_is_refused(saved, run, turtle_file, tmp_path):
    out = tmp_path / "predictions.tsv"

    outcome = run("classify", saved, turtle_file(":a :unrelated :b ."), "--out", out)

    assert (outcome.exit_code, out.exists()) == (2, False)
    assert "no fact that a rule tests" in outcome.output


@pytest.mark.parametrize("verb", ["classify", "evaluate"])
def test_an_input_is_not_written_over(saved, run, tmp_path, verb):
    rows = (f"a{n}\t{'AB'[n % 2]}\t{n % 2}\tnight\n" for n in range(20))
    text = "id\tclass\tlegs\tactiveAt\n" + "".join(rows)
    (table := tmp_path / "classes.tsv").write_text(text)
    arguments = [saved, table, "--out", table] if verb == "classify" else [table, "--out", tmp_path]

    outcome = run(verb, *arguments)

    assert (outcome.exit_code, table.read_text()) == (2, text)
    assert "it is an input" in outcome.output


def test_python_does_not_write_over_an_input_either(saved):
    before = saved.read_bytes()

    with pytest.raises(ontoloki.OntolokiError, match="it is an input"):
        ontoloki.export(saved, format="owl", out=saved)

    assert saved.read_bytes() == before


def test_a_rule_may_read_what_another_predicts(turtle_file):
    def couples(numbers, typed):
        return "".join(
            f":m{n} :bore :c{n} ; :wed :f{n} . :f{n} :wed :m{n} . :s{n} :wed :t{n} ."
            f":t{n} :wed :s{n} ."
            + f":m{n} a :Mother . :f{n} a :Father . :s{n} a :Person . :t{n} a :Person ."
            * typed
            for n in numbers
        )

    schema = ":Mother rdfs:subClassOf :Person . :Father rdfs:subClassOf :Person ."
    results = ontoloki.evaluate(turtle_file(schema + couples(range(12), True)), depth=1, jobs=1)

    classification = ontoloki.classify(results, turtle_file(couples([99], False)))

    assert results["Father"].rule == "Person and (wed some Mother)"
    assert classes_of(classification) == {"m99": {"Mother"}, "f99": {"Father"}}


def test_new_classes_are_placed_by_their_restrictions(turtle_file):
    def part(name, parent, whole):
        restriction = (
            f"[ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :{whole} ]"
        )
        return f":{name} rdfs:subClassOf :{parent}, {restriction} ."

    ontology = ":Heart a owl:Class . :Lung a owl:Class . :HeartPart rdfs:subClassOf :Part ."
    ontology += "".join(
        part(f"H{n}", "HeartPart", "Heart") + part(f"L{n}", "Part", "Lung") for n in range(12)
    )
    results = ontoloki.evaluate(turtle_file(ontology), jobs=1)

    new = turtle_file(part("Valve", "Part", "Heart") + part("Lobe", "Part", "Lung"))

    assert classes_of(ontoloki.classify(results, new)) == {"Valve": {"HeartPart"}}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (("red", "blue", "green"), ("Red", "BLUE")),
        (("yes", "no", "maybe", "unsure", "later"), ("Yes", "no")),
        (("3", "4", "x", "y", "z"), ("3", "4")),
    ],
)
def test_a_new_table_may_spell_or_type_its_values_another_way(tmp_path, old, new):
    rows = [f"m{n},{'Out' if n % len(old) else 'In'},{old[n % len(old)]}" for n in range(90)]
    (tmp_path / "old.csv").write_text("\n".join(["instance,class,mark", *rows]))
    (tmp_path / "new.csv").write_text("instance,mark\na,{}\nb,{}\n".format(*new))
    results = ontoloki.evaluate(tmp_path / "old.csv", jobs=1)

    classification = ontoloki.classify(results, tmp_path / "new.csv")

    found = classification.frame()[["instance_label", "class_label"]].values.tolist()
    assert found == [["a", "In"], ["b", "Out"]]
    if old[0] == "red":
        assert any("spelt in training" in str(notice) for notice in classification.notices)


def test_instances_that_reach_no_context_are_counted(turtle_file):
    text = ":Red rdfs:subClassOf :Product ." + "".join(
        f":r{n} a :Red ; :maker :us ; :colour :red . :b{n} a :Product ; :maker :us ."
        f":b{n} :colour :blue . :p{n} a :Person ; :works :here ."
        for n in range(15)
    )
    results = ontoloki.evaluate(turtle_file(text), jobs=1)
    results.companions.clear()

    found = ontoloki.classify(
        results, turtle_file(":a :colour :red . :b :colour :red ; :maker :us .")
    )

    assert classes_of(found) == {"b": {"Product", "Red"}}
    assert [n.count for n in found.notices if "fit no top-level rule" in n.message] == [1]
