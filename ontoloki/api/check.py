"""Hold a result to a baseline and to a project's thresholds."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from ontoloki.base.errors import InputError, SettingsError
from ontoloki.base.files import StrPath, spares_inputs
from ontoloki.base.formats import Destinations, write_formats
from ontoloki.base.garbage import seldom_collecting
from ontoloki.base.guard import digest_of
from ontoloki.gate.baseline_reading import load_baseline
from ontoloki.gate.check_formats import CHECK_FORMATS
from ontoloki.gate.config import Threshold, read_config
from ontoloki.gate.findings import Finding, findings_of
from ontoloki.gate.outcome import Outcome, judge
from ontoloki.gate.policy import read_profile
from ontoloki.gate.rules import failing_level
from ontoloki.results.decisions import REJECT, Review, read_decisions
from ontoloki.results.document import Results, load_results


@seldom_collecting()
@spares_inputs
def check(
    results: Results | StrPath | None = None,
    *,
    baseline: Results | StrPath | None = None,
    fail_on: str | None = None,
    profile: StrPath | None = None,
    min_score: float | None = None,
    decisions: StrPath | None = None,
    config: StrPath | None = None,
    out: Destinations = (),
) -> Outcome:
    """Judge a result. A failed check is an `Outcome` that has not `passed`, not an exception.

    Args:
        results: What `evaluate` returned, a results.json, or the folder with that. By default
            the config's `out`, unless one of its `inputs` has changed since.
        baseline: Earlier results, or what `baseline` wrote, to find what got worse.
        fail_on: The mildest level of finding that fails: ERROR, WARN, INFO or none.
        profile: A file that sets the level of each rule, as for ROBOT.
        min_score: The least mean score of the ontology.
        decisions: The table from the report's review. What it rejects is excused.
        config: Gives whatever is not given here. By default ontoloki.toml in the working folder.
        out: Files that end in .tsv (ROBOT's columns), .xml (JUnit) or .md.

    Example:
        >>> ontoloki.check("fixtures/results-format-1.json", min_score=0.99).passed
        False
    """
    project = read_config(config)
    loaded, baseline = load_results(project.results(results)), baseline or project.check.baseline
    if results is None:
        _refuse_stale(loaded, project.inputs)
    profile = profile or project.check.profile
    thresholds = list(project.thresholds)
    if min_score is not None:
        if not -1 <= min_score <= 1:
            raise SettingsError(f"min_score is {min_score}, but scores lie between -1 and 1")
        thresholds = [one for one in thresholds if one.class_ or one.branch]
        thresholds.append(Threshold(min_score=min_score))
    decisions = decisions or project.decisions
    review = Review(loaded, read_decisions(decisions))
    outcome = judge(
        review.without_rejected(),
        load_baseline(baseline) if baseline else None,
        fail_on=failing_level(fail_on or project.check.fail_on),
        profile=read_profile(Path(profile)) if profile else None,
        thresholds=thresholds,
        exceptions=project.exceptions,
        upheld={
            (row.instance, row.class_)
            for row in review.decisions.values()
            if (row.kind, row.decision) == ("doubtful", REJECT)
        },
    )
    if outcome.results is not review.results:
        outcome = replace(outcome, excused=(*outcome.excused, *_rejected(review, outcome.results)))
    write_formats(outcome, out, CHECK_FORMATS)
    return outcome


def _refuse_stale(results: Results, inputs: Iterable[Path]) -> None:
    """Results from before an edit would pass, whatever the edit was."""
    for path in filter(Path.is_file, inputs):
        evaluated = {file.sha256 for file in results.inputs if file.name == path.name}
        if evaluated and digest_of(path) not in evaluated:
            raise InputError("has changed since it was evaluated; run `ontoloki evaluate`", path)


def _rejected(review: Review, quiet: Results) -> Iterator[tuple[Finding, str]]:
    left = set(findings_of(quiet))
    for found in findings_of(review.results):
        if found.class_ and found not in left:
            yield found, "rejected in review"
