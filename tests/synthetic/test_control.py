import json
from collections import Counter
from itertools import combinations

import numpy as np
import pyoxigraph
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontoloki
from ontoloki.expressions.model import And, Named, Not, Or, Range, Some, Value
from ontoloki.synthetic.hierarchy import parents_of
from ontoloki.synthetic.recipe import RULE_KINDS, Recipe

IS_A = "a/<http://www.w3.org/2000/01/rdf-schema#subClassOf>*"


def stored(folder, **options):
    control = ontoloki.synth(out=folder, **options)
    store = pyoxigraph.Store()
    store.load(path=folder / "kb.ttl")
    return control, store


def select(store, pattern):
    return {row["x"].value for row in store.query(f"SELECT DISTINCT ?x {{ {pattern} }}")}


def satisfying(store, tree, everything):
    """The meaning of a rule according to a SPARQL engine, apart from anything in ontoloki."""
    match tree:
        case Named(iri):
            return select(store, f"?x {IS_A} <{iri}>")
        case Value(property, value):
            return select(store, f"?x <{property}> <{value}>")
        case Some(property, filler, inverse, at_least):
            pairs = store.query(f"SELECT ?x ?y {{ ?x {'^' * inverse}<{property}> ?y }}")
            fillers = satisfying(store, filler, everything)
            counts = Counter(x.value for x, y in pairs if y.value in fillers)
            return {x for x, count in counts.items() if count >= at_least}
        case Range(property, datatype, low, high):
            bound = f'>= "{low}"' if low else f'<= "{high}"'
            return select(store, f"?x <{property}> ?y FILTER (?y {bound}^^<{datatype}>)")
        case Not(operand):
            return everything - satisfying(store, operand, everything)
        case And(operands) | Or(operands):
            join = set.intersection if isinstance(tree, And) else set.union
            return join(*(satisfying(store, operand, everything) for operand in operands))


@pytest.mark.parametrize("options", [{}, {"multiple": 0.3, "imbalance": 5, "depth": 3}])
def test_each_class_is_exactly_its_parent_and_its_rule(tmp_path, options):
    control, store = stored(tmp_path, rules=RULE_KINDS, **options)

    assert {rule.kind for rule in control.rules} == set(RULE_KINDS)
    for rule in control.rules:
        parent = select(store, f"?x {IS_A} <{rule.parent}>")
        members = select(store, f"?x {IS_A} <{rule.iri}>")
        assert members
        assert parent & satisfying(store, rule.tree, parent) == members


@pytest.mark.parametrize("options", [{}, {"branching": 2, "classes": 15}, {"noise_features": 0}])
def test_no_other_rule_of_one_or_two_values_tells_a_class(tmp_path, options):
    control, store = stored(tmp_path, **options)
    holders = {}
    for x, p, v in store.query("SELECT ?x ?p ?v { ?x ?p ?v FILTER CONTAINS(STR(?p), 'has_') }"):
        holders.setdefault(Value(p.value, v.value), set()).add(x.value)

    for rule in control.rules:
        parent = select(store, f"?x {IS_A} <{rule.parent}>")
        members = select(store, f"?x {IS_A} <{rule.iri}>")
        tests = {value: held & parent for value, held in holders.items()}
        tests |= {Not(value): parent - held for value, held in tests.items()}
        exact = [{test} for test, held in tests.items() if held == members]
        exact = exact or [
            {a, b}
            for a, b in combinations(tests, 2)
            if members in (tests[a] & tests[b], tests[a] | tests[b])
        ]
        assert exact == [set(getattr(rule.tree, "operands", [rule.tree]))]


def test_the_key_lists_just_the_assignments_that_were_changed(tmp_path):
    _, clean = stored(tmp_path / "clean")
    _, spoiled = stored(tmp_path / "spoiled", scrambled=0.2)

    lines = (tmp_path / "spoiled" / "scrambled.tsv").read_text().splitlines()[1:]
    moves = [line.split("\t") for line in lines]

    assert 85 <= len(moves) <= 100
    for changed, column in ((set(clean) - set(spoiled), 1), (set(spoiled) - set(clean), 2)):
        assert {(q.subject.value, q.object.value) for q in changed} == {
            (move[0], move[column]) for move in moves
        }


def test_the_knowledge_base_in_memory_is_that_of_the_file(tmp_path):
    control = ontoloki.synth(out=tmp_path, rules=RULE_KINDS, scrambled=0.1, multiple=0.1)

    direct, loaded = control.knowledge_base(), ontoloki.load(tmp_path / "kb.ttl")

    assert list(direct.nodes) == list(loaded.nodes)
    assert (direct.asserted != loaded.asserted).nnz == 0
    assert direct.attributes.keys() == loaded.attributes.keys()
    assert all((direct.links[p] != links).nnz == 0 for p, links in loaded.links.items())


def test_fresh_instances_follow_the_same_rules():
    control = ontoloki.synth(scrambled=0.5)

    fresh = control.fresh(800)

    assert fresh.rules == control.rules
    assert not list(fresh.moves())
    kb = fresh.knowledge_base()
    assert kb.instance_count == 800
    assert set(kb.nodes[:800]).isdisjoint(control.knowledge_base().nodes)


def test_sizes_follow_the_recipe_across_batches():
    control = ontoloki.synth(instances=210_000, imbalance=10, outside=0.5, noise_features=0)

    sizes = sum(np.bincount(batch.facts, minlength=25)[:25] for batch in control.batches())

    assert sizes.sum() == 210_000
    assert sizes[0] > 105_000
    assert 9 <= sizes[1:].max() / sizes[1:].min() <= 10.1


def test_missing_facts_are_left_out_and_assignments_are_not():
    whole, holed = (ontoloki.synth(missing=share).knowledge_base() for share in (0, 0.3))

    facts = [sum(links.nnz for links in kb.links.values()) for kb in (whole, holed)]

    assert facts[1] / facts[0] == pytest.approx(0.7, abs=0.04)
    assert (whole.asserted != holed.asserted).nnz == 0


@given(st.integers(3, 400), st.integers(2, 12))
def test_no_class_is_an_only_child(classes, branching):
    parents = parents_of(Recipe(classes=classes, branching=branching))

    children = Counter(parents[1:]).values()
    assert len(parents) == classes
    assert min(children) >= 2
    assert max(children) <= branching + 1


@given(st.integers(1, 12), st.integers(25, 400))
def test_the_tree_is_as_deep_as_asked(depth, classes):
    parents = parents_of(Recipe(classes=classes, depth=depth))

    levels = [0]
    for parent in parents[1:]:
        levels.append(levels[parent] + 1)
    assert max(levels) == depth
    assert len(parents) == classes


def test_the_command_is_seeded(run, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        assert run("synth", "--out", tmp_path / name, "--seed", seed).exit_code == 0

    a, b, c = ((tmp_path / name / "kb.ttl").read_bytes() for name in "abc")

    assert a == b != c
    assert len(json.loads((tmp_path / "a" / "key.json").read_text())["rules"]) == 24


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--scrambled", 20], "scrambled"),
        (["--missing", "nan"], "missing"),
        (["--instances", 0], "instances"),
        (["--depth", 2, "--branching", 2, "--classes", 25], "do not make a tree"),
        (["--depth", 20, "--branching", 20], "more than 100,000"),
        (["--depth", 13], "do not reach depth 13"),
    ],
)
def test_an_impossible_recipe_is_refused(run, tmp_path, words, cause):
    result = run("synth", "--out", tmp_path / "out", *words)

    assert result.exit_code == 2
    assert cause in result.output
    assert not (tmp_path / "out").exists()


def test_a_control_stands_for_its_knowledge_base():
    control = ontoloki.synth(instances=60, classes=4)

    assert ontoloki.load(control).nodes == control.knowledge_base().nodes
