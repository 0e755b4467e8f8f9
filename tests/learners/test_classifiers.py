"""Any scikit-learn classifier can be compared with the rules, on the same folds."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler
from sklearn.tree import DecisionTreeClassifier

import ontoloki
from ontoloki.learners.estimators import CoveringClassifier


@pytest.fixture(scope="module")
def votes(tmp_path_factory):
    """`Most` has most of nine traits and a high mass: easy to add up, and long to spell out."""
    random = np.random.default_rng(0)
    traits, mass = random.random((300, 9)) < 0.5, random.normal(size=300).round(2)
    table = pd.DataFrame(np.where(traits, "x", "y"), columns=list("abcdefghj"))
    table["mass"] = np.where(random.random(300) < 0.05, np.nan, mass)
    table["class"] = np.where(traits.sum(axis=1) + mass > 4.5, "Most", "Few")
    table.insert(0, "id", [f"row{number}x" for number in random.permutation(300)])
    path = tmp_path_factory.mktemp("votes") / "votes.csv"
    table.to_csv(path, index=False)
    return path


def compared(source, learner, **options):
    results = ontoloki.evaluate(source, classes="Most", folds=3, learner=learner, **options)
    return {each.learner: each for each in results["Most"].comparison}, results


def test_regression_shows_what_a_short_rule_leaves_on_the_table(votes):
    scores, results = compared(votes, ["rules", LogisticRegression()])

    assert scores["LogisticRegression"].score > 0.85 > 0.6 > scores["rules"].score
    assert scores["LogisticRegression"].conditions is None
    alone = ontoloki.evaluate(votes, classes="Most", folds=3)["Most"]
    assert (results["Most"].score, results["Most"].rule) == (alone.score, alone.rule)


def test_dense_unweighted_and_nested_estimators_and_our_own_use_the_same_door(votes):
    pipeline = make_pipeline(MaxAbsScaler(), DecisionTreeClassifier(max_features=3))
    others = [GaussianNB(), KNeighborsClassifier(), pipeline, CoveringClassifier()]

    scores, results = compared(votes, others)

    assert len(scores) == 5
    assert all(each.score > 0.15 for each in scores.values())
    assert scores["CoveringClassifier"].score == pytest.approx(scores["rules"].score, abs=0.1)
    assert compared(votes, others)[1].to_json() == results.to_json()


def test_a_classifier_that_can_memorise_scores_nothing_on_noise(kb_from_turtle):
    random = np.random.default_rng(0)
    kb = kb_from_turtle(
        "".join(
            f":i{n} a :{random.choice(['Most', 'Few'])} ; :has :v{a}, :w{b}, :u{c} ."
            for n, (a, b, c) in enumerate(random.integers(30, size=(400, 3)))
        )
    )

    scores, _ = compared(kb, DecisionTreeClassifier())

    assert abs(scores["DecisionTreeClassifier"].score) < 0.15


def test_the_command_line_compares_by_name_and_a_rule_still_gives_the_score(votes, run, tmp_path):
    words = "--class", "Most", "--folds", 2, "--out", tmp_path
    output = run("evaluate", votes, "--learner", "logistic,forest", *words).output

    assert ontoloki.load_results(tmp_path).settings.learner == ("rules", "logistic", "forest")
    assert output.count("no rule") == 2
    assert pd.read_csv(tmp_path / "classes.tsv", sep="\t")["score_forest"][0] > 0.4


@pytest.mark.parametrize("learner", [LinearRegression(), LogisticRegression, 7, []])
def test_what_is_no_classifier_is_refused(votes, learner):
    with pytest.raises(ontoloki.OntolokiError, match="learner"):
        ontoloki.evaluate(votes, learner=learner)


def test_an_estimator_checks_its_parameters_and_heeds_weights():
    table, labels = np.repeat(np.eye(2), 20, axis=0), np.arange(40) % 20 < 10
    first_half = np.where(labels == (table[:, 0] == 1), 0.045, 0.005)

    assert CoveringClassifier().fit(table, labels).rule_ == []
    assert str(*CoveringClassifier().fit(table, labels, first_half).rule_[0]) == "x0 == 1"
    with pytest.raises(ValueError, match="min_support"):
        CoveringClassifier(min_support=0).fit(table, labels)
