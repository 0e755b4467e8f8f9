"""Planted rules are found, and shuffled classes score nothing."""

import random
from collections import defaultdict
from statistics import fmean, stdev
from typing import get_args

import pytest

import ontoloki
from ontoloki.base.settings import LearnerName, Sampler
from ontoloki.expressions.model import canonical
from ontoloki.synthetic.recipe import RULE_KINDS
from ontoloki.synthetic.scramble import shuffle

LEARNERS = get_args(LearnerName)
SLOW = "tree", "sparse"
SAMPLERS = get_args(Sampler)


@pytest.mark.parametrize("seed", range(4))
def test_every_planted_rule_is_found_in_its_short_form(seed):
    control = ontoloki.synth(seed=seed)

    results = ontoloki.evaluate(control.knowledge_base())

    assert len(control.rules) == len(results.scored) == 24
    for planted in control.rules:
        found = results[planted.iri]
        assert (found.context, canonical(found.tree)) == (planted.parent, canonical(planted.tree))
        assert found.score >= 0.95
    assert not results.suspects


def test_every_kind_of_rule_is_recovered():
    study = ontoloki.study(vary={"rules": [RULE_KINDS], "scrambled": 0}, repeats=2)

    assert study.means[0]["recovered"] >= 0.95
    assert study.means[0]["suspects"] == 0


@pytest.fixture(scope="module")
def related_items(tmp_path_factory, turtle_file):
    """A control whose instances are linked by paths that lead back to them."""
    folder = tmp_path_factory.mktemp("control")
    control = ontoloki.synth(out=folder)
    items = [f"<{iri}>" for iri in control.knowledge_base().nodes[:500]]
    random.Random(0).shuffle(items)
    links = """
        :married a owl:ObjectProperty, owl:SymmetricProperty .
        :parent_of a owl:ObjectProperty ; owl:inverseOf :child_of .
        :knows a owl:ObjectProperty, owl:ReflexiveProperty .
    """
    for at in range(0, 500, 2):
        links += f"{items[at]} :married {items[at + 1]} ; :parent_of {items[at - 1]} .\n"
        links += f"{items[at]} :knows {items[at]}, {items[at - 3]} .\n"
    return ontoloki.load(folder / "kb.ttl", turtle_file(links))


def shuffled_scores(kb, shuffles, **options):
    runs = (ontoloki.evaluate(shuffle(kb, seed), seed=seed, **options) for seed in range(shuffles))
    return [result for results in runs for result in results.scored]


@pytest.mark.parametrize(("position", "sampler"), list(enumerate(SAMPLERS)))
def test_a_shuffled_control_scores_nothing_for_any_learner(related_items, position, sampler):
    # Only the first learner is tested for significance, so they take turns.
    turns = [name for name in LEARNERS if name != "majority"]
    scores, significant = defaultdict(list), []
    for seed, first in enumerate(turns, start=position * len(turns)):
        learners = [first, *(name for name in LEARNERS if name != first and name not in SLOW)]
        kb = shuffle(related_items, seed)
        for result in ontoloki.evaluate(kb, learner=learners, negatives=sampler).scored:
            significant.append(result.significant)
            for compared in result.comparison:
                scores[compared.learner].append(compared.score)

    assert scores.keys() == set(LEARNERS)
    for learner, values in scores.items():
        assert abs(fmean(values)) <= 0.02 + 2 * stdev(values) / len(values) ** 0.5, learner
    assert fmean(significant) <= 0.025


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_shuffled_classes_score_nothing_where_negatives_are_sampled(sampler):
    kb = ontoloki.synth(instances=4000, depth=1, outside=0.7).knowledge_base()

    scored = shuffled_scores(kb, 1, negatives=sampler)

    assert abs(fmean(result.score for result in scored)) <= 0.02
    assert not any(result.significant for result in scored)


def test_p_values_and_intervals_hold_their_levels_on_shuffles(phosphatases):
    controls = ontoloki.synth().knowledge_base()

    scored = shuffled_scores(controls, 10) + shuffled_scores(ontoloki.load(phosphatases), 50)

    assert len(scored) >= 2000
    assert fmean(result.p_value < 0.05 for result in scored) <= 0.05
    assert fmean(r.interval[0] <= 0 <= r.interval[1] for r in scored) >= 0.95


def test_intervals_are_neither_too_narrow_nor_too_wide_where_there_is_a_rule():
    # On shuffles the rule is mostly empty, and an interval cannot miss its score of exactly 0.
    runs = ontoloki.study(vary={"scrambled": [0.2, 0.4, 0.6]}, repeats=4, jobs=1).runs

    assert 0.9 <= fmean(run["interval_coverage"] for run in runs) <= 0.99


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_a_shuffled_branch_of_go_scores_nothing(human_go, sampler):
    options = {"root": "GO:0016740", "min_members": 10, "negatives": sampler}

    scored = shuffled_scores(human_go, 1, learner=["rules", "oner"], **options)

    assert len(scored) > 80
    for learner in range(2):
        assert abs(fmean(result.comparison[learner].score for result in scored)) <= 0.02
    assert fmean(result.significant for result in scored) <= 0.02


@pytest.fixture(scope="module")
def human_go(data):
    names = "go.obo.gz", "goa_human.gaf.gz", "domains.tsv.gz"
    return ontoloki.load(*(data / "go-human" / name for name in names))
