"""Floors a little under the figures in docs/measurements.md, so that a slip in the model shows."""

from statistics import fmean

import ontoloki
from benchmarks.planting import DBPEDIA, HUMAN, loaded, swap_types
from benchmarks.suspects_later import followed
from ontoloki.studies.measures import detection


def test_curators_later_added_most_of_the_first_missing_annotations(data):
    suspects = ontoloki.evaluate(loaded(HUMAN), min_members=50).suspects

    assert fmean(followed(suspects, "missing")[:100]) >= 0.55
    assert not [each for each in suspects if each.kind == "doubtful" and each.confidence >= 0.5]


def test_types_planted_in_dbpedia_lead_the_list(data):
    clean = loaded(DBPEDIA)
    spoiled = swap_types(clean, 0.03, seed=1)

    suspects = ontoloki.evaluate(spoiled, depth=1, min_members=500).suspects

    found = detection(clean, spoiled, ((each.instance, each.class_) for each in suspects))
    assert found["average_precision"] >= 0.7
