import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ontoloki
from benchmarks import shapes
from ontoloki.base.names import local_name
from ontoloki.base.settings import Settings
from ontoloki.expressions.manchester import manchester
from ontoloki.expressions.model import Named, Some
from ontoloki.features.subclasses import MOST_COLUMNS, subclass_features
from ontoloki.kb.taxonomy import row_of
from ontoloki.numeric.matrix import Condition
from tests.snippets import EX, needs_java, some


def below(name, *parents):
    shown = (parent if parent.startswith("[") else f":{parent}" for parent in parents)
    return f":{name} a owl:Class ; rdfs:subClassOf {' , '.join(shown)} .\n"


def defined(name, genus, differentia):
    definition = f"[ a owl:Class ; owl:intersectionOf ( :{genus} {differentia} ) ]"
    return f":{name} a owl:Class ; owl:equivalentClass {definition} .\n"


def columns_for(kb, target, **options):
    """Each condition that the target may use, with the classes that have it."""
    rows = np.arange(kb.instance_count, dtype=np.int32)[::-1]
    features = subclass_features(kb, Settings.from_options(min_support=1, **options))
    view = features.for_context(rows)(kb.taxonomy.numbers[EX + target])
    starts, cells = view.matrix.column_starts, view.matrix.column_rows
    return {
        manchester(view.expression(Condition(column)), kb.names): {
            local_name(kb.nodes[row]) for row in rows[cells[starts[column] : starts[column + 1]]]
        }
        for column in range(view.matrix.flag_count)
    }


CELL = (
    "".join(below(name, "Organelle") for name in ("Mitochondrion", "Nucleus"))
    + "".join(below(f"M{i}", "MitoPart", some("partOf", "Mitochondrion")) for i in range(12))
    + "".join(below(f"N{i}", "Part", some("partOf", "Nucleus")) for i in range(15))
)


def test_what_members_inherit_from_the_target_or_above_is_masked(kb_from_turtle):
    kb = kb_from_turtle(
        below("Target", "Top", some("p", "A"))
        + below("Top", some("p", "B"))
        + below("Heir", "Target", some("q", "Target"))
        + below("Restates", "Target", some("p", "B"))
        + below("Elsewhere", "Target", "Other")
        + below("Other", "Top", some("p", "A"))
    )
    columns = columns_for(kb, "Target")
    assert columns["p some A"] == {"Elsewhere", "Other"}
    assert columns["p some B"] == {"Restates", "Other", "Top"}
    assert "q some Target" not in columns
    assert "p some A" not in columns_for(kb, "Target", exclude_properties="p")


def test_a_broader_property_is_a_feature_only_where_it_says_more(kb_from_turtle):
    text = ":p rdfs:subPropertyOf :broad . :q rdfs:subPropertyOf :broad ."
    text += below("One", "Target", some("p", "A"), some("p", "B")) + below(
        "Two", "Target", some("q", "B")
    )

    columns = columns_for(kb_from_turtle(text), "Target")

    assert "broad some A" not in columns
    assert (columns["p some A"], columns["broad some B"]) == ({"One"}, {"One", "Two"})


def test_a_class_that_only_hands_down_a_restriction_has_no_features(kb_from_turtle):
    text = below("Target", some("p", "A")) + below("One", "Target") + below("Two", "Target")
    assert columns_for(kb_from_turtle(text), "Target") == {}


def test_the_rule_is_a_definition_despite_exceptions(kb_from_turtle):
    kb = kb_from_turtle(
        CELL
        + below("MitoPart", "Part", some("partOf", "Mitochondrion"))
        + below("Misplaced", "MitoPart", some("partOf", "Nucleus"))
        + below("Silent", "MitoPart", some("colour", "Red"))
    )
    results = ontoloki.evaluate(kb, classes="MitoPart")
    assert results["MitoPart"].rule == "Part and (partOf some Mitochondrion)"
    assert len(results.members_of(EX + "MitoPart")) == results["MitoPart"].members == 14
    assert any("subclasses" in notice.message for notice in results.notices)


@pytest.mark.parametrize(
    ("differentia", "kind"),
    [(some("partOf", "Mitochondrion"), "agrees"), (some("colour", "Red"), "differs")],
)
def test_the_rule_is_compared_with_the_definition(kb_from_turtle, differentia, kind):
    kb = kb_from_turtle(CELL + defined("MitoPart", "Part", differentia) + below("Odd", "MitoPart"))
    result = ontoloki.evaluate(kb, classes="MitoPart")["MitoPart"]
    assert [caveat.kind for caveat in result.caveats] == [f"definition_{kind}"]


def test_facts_about_concepts_serve_where_there_are_no_restrictions(kb_from_turtle):
    kb = kb_from_turtle("""
        @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        :cod skos:broader :fish ; skos:related :sea ; :legs 0 ; skos:definition "A fish." .
        :sea skos:broader :water ; :depth 9 .
    """)
    most_specific_first = ["related some sea", "legs value 0", "related some water"]
    assert list(columns_for(kb, "fish")) == [*most_specific_first, "related some Thing"]


@pytest.mark.parametrize(
    ("individuals", "mode"),
    [
        ("", "subclasses"),
        (":italy a :Country . :france a :Country .", "subclasses"),
        ("".join(f":x{i} a :M{i} ; :size {i} ." for i in range(6)), "individuals"),
    ],
)
def test_auto_takes_subclasses_only_when_individuals_are_incidental(
    kb_from_turtle, individuals, mode
):
    assert kb_from_turtle(CELL + individuals).mode == mode


CLASSES = list("ABCDEF")
PROPERTY_AXIOMS = """
    :p a owl:ObjectProperty , owl:TransitiveProperty . :q a owl:ObjectProperty .
    :r a owl:ObjectProperty ; rdfs:subPropertyOf :q . :q owl:propertyChainAxiom ( :q :p ) .
"""
names = st.sampled_from(CLASSES)


@needs_java
@settings(max_examples=4)
@given(
    st.lists(st.tuples(names, names), min_size=3, max_size=4),
    st.lists(st.tuples(names, st.sampled_from("pqr"), names), min_size=6, max_size=7, unique=True),
)
def test_restrictions_are_those_that_hermit_finds(kb_from_turtle, links, restrictions):
    text = PROPERTY_AXIOMS + "".join(below(name, "Root") for name in CLASSES)
    text += "".join(below(a, b) for a, b in links if a > b)
    text += "".join(below(name, some(p, filler)) for name, p, filler in restrictions)
    probes = {f"Probe{p}{filler}": (p, filler) for p in "pqr" for filler in CLASSES}
    probing = "".join(f":{name} owl:equivalentClass {some(*probes[name])} ." for name in probes)
    kb, reasoned = kb_from_turtle(text), kb_from_turtle(text + probing, reason=True).taxonomy
    for name, (p, filler) in probes.items():
        found = row_of(reasoned.descendants, reasoned.numbers[EX + name])
        expected = {EX + c for c in CLASSES if reasoned.numbers[EX + c] in found}
        holders = kb.restrictions.holders(Some(EX + p, Named(EX + filler)))
        assert {kb.nodes[number] for number in holders} == expected


@pytest.mark.parametrize("name", ["pato-edit.obo", "ro.owl", "pizza-owlapi.owl", "sio.owl"])
def test_real_ontologies_are_read_as_subclasses(data, name):
    assert ontoloki.load(data / "formats" / name).mode == "subclasses"


def views(kb):
    features = subclass_features(kb, Settings())
    view_of = features.for_context(np.arange(kb.instance_count, dtype=np.int32))
    return features, [view_of(n) for n in np.flatnonzero(np.diff(kb.members.indptr) >= 5).tolist()]


def test_a_dense_ontology_costs_a_bounded_amount_for_each_row(tmp_path, monkeypatch):
    shapes.write(shapes.parts(400), tmp_path / "parts.ttl")
    kb = ontoloki.load(tmp_path / "parts.ttl")
    features, whole = views(kb)
    assert not features.notices
    assert max(len(view.allowed) for view in whole) > MOST_COLUMNS

    monkeypatch.setattr("ontoloki.features.subclasses.FREE_STEPS", -(10**9))
    features, bounded = views(kb)
    assert [notice.kind for notice in features.notices] == ["bounded"]
    assert max(len(view.allowed) for view in bounded) == MOST_COLUMNS


def test_a_dense_ontology_keeps_the_restriction_that_all_members_share(kb_from_turtle, monkeypatch):
    # Each of the many rarer restrictions has a third of the members.
    rare = [[some("has", f"F{k}") for k in range(200) if hash((n, k)) % 3 == 0] for n in range(30)]
    text = "".join(below(f"M{n}", "Target", some("in", "Nucleus"), *rare[n]) for n in range(30))
    text += "".join(below(f"O{n}", "Part", some("in", "Wall")) for n in range(30))
    monkeypatch.setattr("ontoloki.features.subclasses.FREE_STEPS", -(10**9))

    columns = columns_for(kb_from_turtle(text + below("Target", "Part")), "Target")

    assert len(columns) == MOST_COLUMNS
    assert "in some Nucleus" in columns
