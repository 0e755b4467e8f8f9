"""Sweep settings against learners and samplers, on controls or on the user's own data."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ontoloki.api.load import load_with
from ontoloki.base.cores import job_count
from ontoloki.base.errors import NothingToScoreError, SettingsError
from ontoloki.base.files import StrPath, check_folder, spares_inputs, write_files
from ontoloki.base.settings import Settings
from ontoloki.read.sources import Source
from ontoloki.studies.page import study_html
from ontoloki.studies.sweep import Design, parse_levels, sweep
from ontoloki.studies.table import Study

_SHARES_OF_CONTROLS = (0, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1)
_SHARES_OF_REAL_DATA = (0, 0.05, 0.2, 0.5, 1)


@spares_inputs
def study(
    *sources: Source,
    vary: Mapping[str, Any] | None = None,
    negatives: str | Sequence[str] = (),
    repeats: int = 3,
    timed: bool = False,
    out: StrPath | None = None,
    catalog: StrPath | None = None,
    jobs: int | None = None,
    progress: bool = False,
    **options: Any,
) -> Study:
    """Measure how scores, rules and suspects respond to known damage.

    Without sources the study runs on controls, and `vary` maps options of `synth` to their values.
    With sources it scrambles their assignments. If `vary` does not sweep anything, `scrambled`
    runs from 0 to 1. Other options are those of `evaluate`; every `learner` and every sampler in
    `negatives` is tried. With `out`, that folder gets `study.tsv` and `study.html`.
    """
    settings = Settings.from_options(**options)
    if settings.classifiers:
        raise SettingsError(f"a study measures rules, and {settings.classifiers[0]} gives none")
    levels = parse_levels(vary or {})
    if "scrambled" not in levels:
        shares = _SHARES_OF_REAL_DATA if sources else _SHARES_OF_CONTROLS
        swept = any(len(values) > 1 for values in levels.values())
        levels |= parse_levels({"scrambled": 0 if swept else shares})
    named = [negatives] if isinstance(negatives, str) else dict.fromkeys(negatives)
    samplers = [Settings.from_options(negatives=name).negatives for name in named]
    samplers = samplers or [settings.negatives]
    threads = job_count(jobs)
    if out is not None:
        check_folder(out, "study.tsv", "study.html")
    kb = load_with(sources, settings, catalog) if sources else None
    design = Design(
        levels=levels, settings=settings, samplers=samplers, repeats=repeats, timed=timed, kb=kb
    )
    hidden = None if progress else True
    runs = tqdm(sweep(design, threads), total=len(design), unit="run", leave=False, disable=hidden)
    files = ", ".join(file.name for file in kb.files) if kb else "generated controls"
    found = Study(
        subject=files or "a knowledge base in memory",
        levels=levels | {"learner": settings.learner, "negatives": samplers},
        runs=list(runs),
    )
    if "score" not in found.measures:
        raise NothingToScoreError("nothing to score in any run; give the controls more instances")
    if out is not None:
        write_files(
            {Path(out, "study.tsv"): found.tsv(), Path(out, "study.html"): study_html(found)}
        )
    return found
