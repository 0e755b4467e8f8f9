"""Fit the weights that proposals start from, and write them to `ontoloki/proposals/usual.json`.

An ontology with many definitions moves the weights to suit itself, and one with none keeps them.
So they are fitted on GO and on the Cell Ontology of 2015, each as it is and with most or all of
its definitions hidden.

    python -m benchmarks.proposal_weights
"""

import json
import re
from copy import copy
from pathlib import Path

import numpy as np

import ontoloki
from benchmarks.common import data_folder
from ontoloki import proposals
from ontoloki.base.settings import Settings
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import gather
from ontoloki.kb.scope import own_classes
from ontoloki.prediction.logistic import fit_logistic
from ontoloki.proposals.arrays import find
from ontoloki.proposals.drafts import draft_definitions
from ontoloki.proposals.judge import Judge
from ontoloki.proposals.leads import find_leads
from ontoloki.proposals.stock import Stock
from ontoloki.proposals.wording import Wording
from ontoloki.text.phrases import mixed

SOURCES = ("go-human/go.obo.gz", "obo/cl-2015/cl-edit.owl")
# The share of definitions that stay, and whether the others stay as plain superclasses.
VIEWS = ((1.0, True), (0.1, False), (0.02, True), (0.0, True))
CLASSES = 1300
"""From each view, so that the larger ontology has no more say."""
FOR = re.compile(
    r", all|, defined|in (label|text|synonym)|the (name|text)|new word|covered|spelled|accounted"
)
AGAINST = re.compile(r"lacking|unexplained|words left|no name|another|ancestor's name")
LOCAL = ("filler of the same ontology",)
"""Signs whose meaning each ontology has to show for itself."""


class Recorder(Judge):
    """Keeps the signs of some classes, with the answers that the whole ontology gives."""

    def __init__(self, usual: dict, whole: Stock, wanted: np.ndarray) -> None:
        super().__init__(usual)
        self.whole, self.cases = whole, {}
        defined = np.flatnonzero(whole.is_defined & wanted)
        self.sample = np.random.default_rng(0).permutation(defined)[:CLASSES]

    def log_odds(self, question, owners, keys, signs, is_case, is_true):
        if question == "has":
            rows = np.flatnonzero(is_case)
            rows = np.random.default_rng(0).permutation(rows)[: 10 * CLASSES]
            answers = is_true[rows]
        else:
            rows = np.flatnonzero(np.isin(owners, self.sample))
            answers = find(self._right_keys(question), keys[rows]) >= 0
        table = {"always": np.ones(len(rows))} | {name: sign[rows] for name, sign in signs.items()}
        self.cases[question] = table, answers
        return super().log_odds(question, owners, keys, signs, is_case, is_true)

    def _right_keys(self, question: str) -> np.ndarray:
        whole = self.whole
        owners = np.flatnonzero(whole.genus >= 0)
        if question == "defines":
            return whole.defining
        if question == "is the genus":
            return owners * whole.size + whole.genus[owners]
        sums = np.zeros(whole.size, dtype=np.uint64)
        np.add.at(sums, whole.defining // whole.span, mixed(whole.defining, whole.defining))
        genera = whole.genus[owners]
        if question == "means the same":
            rows, genera = gather(whole.ancestors, owners)
            kept = whole.is_below(genera, whole.genus[owners[rows]])
            owners, genera = owners[rows[kept]], genera[kept]
        return np.sort(mixed(owners, genera, sums[owners]))


def viewed(whole: Stock, share: float, keeps_restrictions: bool) -> Stock:
    stays = np.random.default_rng(1).random(whole.size) < share
    stock = copy(whole)
    stock.is_defined = whole.is_defined & stays
    stock.genus = np.where(stays, whole.genus, -1)
    stock.defining = whole.defining[stays[whole.defining // whole.span]]
    if not keeps_restrictions:
        stock.own = np.union1d(np.setdiff1d(whole.own, whole.defining), stock.defining)
    return stock


def fitted_weights(kbs: list[KnowledgeBase]) -> dict[str, dict[str, float]]:
    inputs = []
    for kb in kbs:
        whole, wanted = Stock(kb, kb.restrictions), np.append(own_classes(kb, Settings()), False)
        wording = Wording(kb, whole, wanted)
        inputs += [(whole, viewed(whole, *view), wording, wanted) for view in VIEWS]
    usual: dict[str, dict[str, float]] = {}
    # The later questions read the answers to the earlier, so each round settles one more.
    for questions in (
        ("has", "defines"),
        ("is the genus",),
        ("is the definition",),
        ("means the same",),
    ):
        recorders = []
        for whole, stock, wording, wanted in inputs:
            recorders.append(judge := Recorder(usual, whole, wanted))
            leads = find_leads(stock, wording, wanted, judge)
            if "has" not in questions:
                draft_definitions(stock, wording, leads, judge)
        for question in questions:
            tables, answers = zip(*(judge.cases[question] for judge in recorders), strict=True)
            signs = np.vstack([np.column_stack(list(table.values())) for table in tables])
            usual[question] = sensible_weights(list(tables[0]), signs, np.concatenate(answers))
    return usual


def sensible_weights(names: list[str], signs: np.ndarray, answers: np.ndarray) -> dict[str, float]:
    """Two signs that go together here may not elsewhere, so neither may offset the other."""
    side = np.array([bool(FOR.search(name)) - bool(AGAINST.search(name)) for name in names])
    kept, weights = np.array([name not in LOCAL for name in names]), np.zeros(len(names))
    while True:
        weights[kept] = fit_logistic(signs[:, kept], answers, stiffness=10)
        if not (is_contrary := weights * side < 0).any():
            return dict(zip(names, (weights.round(2) + 0.0).tolist(), strict=True))
        kept, weights = kept & ~is_contrary, weights * ~is_contrary


def write(weights: dict[str, dict[str, float]]) -> None:
    path = Path(proposals.__file__).with_name("usual.json")
    path.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write(fitted_weights([ontoloki.load(data_folder() / source) for source in SOURCES]))
