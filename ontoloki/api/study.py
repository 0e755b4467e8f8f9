"""Sweep settings against learners and samplers, on controls or on the user's own data."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

from tqdm import tqdm

from ontoloki.api.keywords import spelled_out
from ontoloki.api.load import load_with
from ontoloki.base.cores import job_count
from ontoloki.base.errors import NothingToScoreError, SettingsError
from ontoloki.base.files import StrPath, check_folder, spares_inputs, write_files
from ontoloki.base.settings import Settings, StudyKeywords
from ontoloki.read.sources import Source
from ontoloki.studies.page import study_html
from ontoloki.studies.sweep import Design, parse_levels, sweep
from ontoloki.studies.table import Study

_SHARES_OF_CONTROLS = (0, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1)
_SHARES_OF_REAL_DATA = (0, 0.05, 0.2, 0.5, 1)


@spares_inputs
@spelled_out(Settings)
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
    **options: Unpack[StudyKeywords],
) -> Study:
    """Measure how scores, rules and suspects respond to known damage.

    Args:
        *sources: Data whose assignments to scramble. Without any, the study runs on controls.
        vary: Options of `synth`, each with its values. If none has several, `scrambled` runs from
            0 to 1.
        negatives, learner: Each of these is tried.
        repeats: How many seeds each combination gets.
        timed: Also record CPU seconds, which differ from run to run.
        out: A folder for study.tsv and study.html.
        progress: Show a progress bar.
        **options: As for `evaluate`.

    Example:
        >>> found = ontoloki.study(vary={"scrambled": [0, 1]}, repeats=1)
        >>> [round(run["score"]) for run in found.runs]
        [1, 0]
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
