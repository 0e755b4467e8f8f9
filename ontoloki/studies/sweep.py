"""Evaluate every combination of some settings, learners and samplers, several times over."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean, median
from typing import Any

import msgspec
from msgspec.structs import replace

from ontoloki.base.errors import NothingToScoreError, SettingsError
from ontoloki.base.settings import Sampler, Settings
from ontoloki.evaluation.run import evaluate_kb
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.scope import classes_in_scope
from ontoloki.results.document import Results
from ontoloki.results.records import Verdict
from ontoloki.studies.measures import Measures, detection, recovery
from ontoloki.synthetic.control import Control
from ontoloki.synthetic.dependent import BATCH
from ontoloki.synthetic.hierarchy import parents_of
from ontoloki.synthetic.recipe import Recipe
from ontoloki.synthetic.scramble import scramble

Run = dict[str, Any]

FACTORS = tuple(name for name in Recipe.__struct_fields__ if name not in ("seed", "draw"))
MAX_RUNS = 100_000
_FRESH_INSTANCES = 10_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Design:
    """The plan of a study. Without a knowledge base of the user's, it runs on controls."""

    levels: Mapping[str, Sequence[Any]]
    """The values of each factor, `scrambled` among them."""
    settings: Settings
    samplers: Sequence[Sampler]
    repeats: int
    timed: bool
    kb: KnowledgeBase | None

    def __post_init__(self) -> None:
        if self.kb is not None and (others := sorted(self.levels.keys() - {"scrambled"})):
            raise SettingsError(f"only 'scrambled' can vary on your own files, not {others[0]!r}")
        if not 1 <= len(self) <= MAX_RUNS:
            raise SettingsError(f"a study needs from 1 to {MAX_RUNS:,} runs, not {len(self):,}")
        for cell in _cells(self.levels):
            parents_of(_recipe(cell))

    def __len__(self) -> int:
        runs = max(self.repeats, 0) * len(self.settings.learner) * len(self.samplers)
        for values in self.levels.values():
            runs *= len(values)
        return runs


def parse_levels(vary: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Check factors and their values, which may be text. Kinds of rule are joined by `+`."""
    levels: dict[str, list[Any]] = {}
    for given, values in vary.items():
        name = given.strip().lower().replace("-", "_")
        name = "rules" if name == "rule" else name
        if name not in FACTORS:
            advice = f"; choose from {', '.join(FACTORS)}"
            if name in ("learner", "negatives"):
                advice = f" in this way; give several as --{name}, with commas between them"
            raise SettingsError(f"cannot vary {given!r}{advice}")
        listed = [values] if isinstance(values, str | int | float) else values
        levels[name] = list(dict.fromkeys(_level(name, value) for value in listed))
    return levels


def _level(name: str, value: Any) -> Any:
    if name == "rules":
        kinds = value.lower().split("+") if isinstance(value, str) else value
        return "+".join(Recipe.from_options(rules=kinds).rules)
    try:
        return getattr(msgspec.convert({name: str(value).strip()}, Recipe, strict=False), name)
    except msgspec.ValidationError as error:
        reason = str(error).partition(" - at ")[0]
        raise SettingsError(f"bad value {value!r} for {name}: {reason}") from None


def sweep(design: Design, jobs: int) -> Iterator[Run]:
    """One row for each run. Within a repeat, all learners and samplers meet the same data."""
    shapes = {name: values for name, values in design.levels.items() if name != "scrambled"}
    for cell, repeat in product(_cells(shapes), range(design.repeats)):
        seed = (design.settings.seed + repeat) % 2**32
        settings, control, clean = replace(design.settings, seed=seed), None, design.kb
        if clean is None:
            control = Control(replace(_recipe(cell), seed=seed))
            settings = replace(settings, root=control.classes[0])
            if control.recipe.dependence == "batches":
                settings = replace(settings, group_by=BATCH)
            clean = control.knowledge_base()
            fresh = control.fresh(max(control.recipe.instances, _FRESH_INSTANCES)).knowledge_base()
        scope = classes_in_scope(clean, settings)
        if control:
            settings = replace(settings, classes=tuple(control.classes[1:]))
        for share in design.levels["scrambled"]:
            if control and control.recipe.dependence != "none":
                # Rows that are one observation are scrambled as one.
                spoiled = Control(replace(control.recipe, scrambled=share)).knowledge_base()
            else:
                spoiled = scramble(clean, share, seed, scope)[0]
            for learner, sampler in product(settings.learner, design.samplers):
                run = cell | {"scrambled": share, "learner": learner, "negatives": sampler}
                run["repeat"] = repeat + 1
                method = replace(settings, learner=(learner,), negatives=sampler)
                start = time.process_time()
                try:
                    results = evaluate_kb(spoiled, method, jobs=jobs)
                    if not results.scored:
                        raise NothingToScoreError("nothing to score: no class is large enough")
                except NothingToScoreError:
                    if control is None:
                        raise
                    yield run | {"classes_scored": 0}
                    continue
                seconds = time.process_time() - start
                run |= _scores(results)
                if control:
                    run |= recovery(control, results, fresh, share)
                run |= detection(clean, spoiled, ((s.instance, s.class_) for s in results.suspects))
                yield run | ({"cpu_seconds": seconds} if design.timed else {})


def _cells(levels: Mapping[str, Sequence[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(levels, values, strict=True)) for values in product(*levels.values()))


def _recipe(cell: Mapping[str, Any]) -> Recipe:
    kinds = tuple(cell["rules"].split("+")) if "rules" in cell else Recipe().rules
    return Recipe(**{**cell, "rules": kinds})


def _scores(results: Results) -> Measures:
    if not (scored := results.scored):
        return {"classes_scored": 0}
    return {
        "classes_scored": len(scored),
        "score": results.summary.score,
        "consistent": fmean(result.verdict is Verdict.CONSISTENT for result in scored),
        "significant": fmean(result.significant for result in scored),
        "p_below_005": fmean((result.p_value or 0) < 0.05 for result in scored),
        "conditions": median(result.conditions or 0 for result in scored),
        "suspects": len(results.suspects),
    }
