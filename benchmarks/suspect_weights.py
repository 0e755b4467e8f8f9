"""Fit the weights that turn a membership's signs into a confidence.

    python -m benchmarks.suspect_weights

Mistakes are planted in one instance of twenty, with other seeds than `benchmarks.suspects` uses.
The sets that are not named here are left for that benchmark to report on.
"""

from collections.abc import Iterator
from types import ModuleType

import numpy as np

import ontoloki
from benchmarks.planting import DATA_SETS, MISTAKES, SHARE, clean_set, plant, swap_types
from ontoloki.base.settings import Settings
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import holds_at
from ontoloki.negatives.context import Contexts
from ontoloki.prediction.logistic import fit_logistic
from ontoloki.suspects.members import doubts, omissions
from ontoloki.suspects.members.batches import Learners, scenes_of
from ontoloki.suspects.members.scene import Scene

FITTED_ON = {"family": 3, "hepatitis": 1, "kinases": 1, "phosphatases": 2, "dbpedia50": 1}
"""With how often each kind of mistake is planted."""
EACH_SET = 300
"""Every set counts as if it had this many mistakes."""
OWN_LEVEL = 0.3
"""The leeway that each set has for an intercept of its own, as some have more real exceptions."""


def spoiled_scenes(name: str) -> Iterator[tuple[str, KnowledgeBase, Scene]]:
    clean, scope, classes = clean_set(name)
    settings = Settings(classes=classes, depth=DATA_SETS[name].depth)
    for mistake in ["swapped"] if name == "dbpedia50" else MISTAKES:
        for seed in range(FITTED_ON[name]):
            if mistake == "swapped":
                kb = swap_types(clean, SHARE, seed)
            else:
                kb = plant(clean, scope, mistake, seed)
            rules = ontoloki.evaluate(kb, classes=classes, depth=settings.depth, jobs=1).classes
            learners = Learners(Contexts(kb, 0).rows(None))
            yield mistake, clean, next(scenes_of(kb, settings, learners, rules))


def main() -> None:
    found: dict[ModuleType, dict[str, list]] = {doubts: {}, omissions: {}}
    for name in FITTED_ON:
        for mistake, clean, scene in spoiled_scenes(name):
            module = omissions if mistake == "removed" else doubts
            cases = (doubts.doubtful_cases if module is doubts else omissions.missing_cases)(scene)
            pairs = scene.chances.where(cases.pair)
            truth = holds_at(clean.members, pairs.class_, scene.batch.rows[pairs.instance])
            if module is doubts or not scene.is_annotation[pairs.class_].any():
                found[module].setdefault(name, []).append((cases.signs.T, truth != pairs.is_member))
    for module, sets in found.items():
        joined = [list(map(np.concatenate, zip(*runs, strict=True))) for runs in sets.values()]
        weights = [np.full(len(planted), EACH_SET / planted.sum()) for _, planted in joined]
        signs, planted = map(np.concatenate, zip(*joined, strict=True))
        own = np.repeat(OWN_LEVEL * np.eye(len(sets)), list(map(len, weights)), axis=0)
        fitted = fit_logistic(np.hstack([signs, own]), planted, np.concatenate(weights))
        print(module.__name__, dict(zip(module.WEIGHTS, fitted.round(2).tolist(), strict=False)))


if __name__ == "__main__":
    main()
