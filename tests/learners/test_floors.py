"""Accuracy on real data stays within a little of what `python -m benchmarks.constants` gave.

Planted rules survive almost any constant. These figures do not. Raise a floor when one improves.
"""

import gzip

import pytest

from benchmarks.constants import GO_STEP, concept, dbpedia, figures_of, human_go, large_classes
from ontoloki.expressions.model import Range, Some, Value, walk


def test_human_go(data):
    figures = figures_of(large_classes(human_go(data), GO_STEP))

    assert figures.kappa >= 0.254
    assert figures.f1 >= 0.374
    assert figures.conditions <= 19
    assert figures.thing <= 0.02


@pytest.mark.parametrize(
    ("name", "f1", "conditions"),
    [
        ("hepatitis", 0.83, 4),
        ("lymphography", 0.84, 5),
        ("mammographic", 0.815, 4),
        ("pyrimidine", 0.92, 4),
        ("carcinogenesis", 0.70, 7),
    ],
)
def test_concept_learning(data, name, f1, conditions):
    figures = concept(data, name)

    assert figures.f1 >= f1
    assert figures.conditions <= conditions


def test_dbpedia_is_scored_well_and_in_its_own_words(data):
    scored = large_classes(dbpedia(data))
    with gzip.open(data / "graphs/dbpedia50/instances.nt.gz", "rt", encoding="utf-8") as lines:
        stated = {line.split()[1].strip("<>") for line in lines}

    parts = [part for each in scored for part in walk(each.tree)]
    assert {part.property for part in parts if isinstance(part, Some | Value | Range)} <= stated
    assert not [each.rule for each in scored if "<http" in each.rule]
    figures = figures_of(scored)
    assert figures.kappa >= 0.635
    assert figures.f1 >= 0.675
