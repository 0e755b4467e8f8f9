"""The report: one HTML file that works offline."""

from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import msgspec
from markupsafe import Markup

from ontoloki.base.settings import Settings
from ontoloki.base.wording import counted
from ontoloki.charts.shell import document, render
from ontoloki.gate.findings import Finding
from ontoloki.report.payload import Payload
from ontoloki.results.decisions import Review
from ontoloki.results.details import Details
from ontoloki.results.document import Results
from ontoloki.results.records import LIKELY, Verdict

_ASSETS = Path(__file__).parent / "assets"
_SCRIPTS = (
    *("model", "details", "parts", "decisions", "claims", "search", "class", "term"),
    *("review", "table", "overview", "hierarchy", "main"),
)


def report_html(review: Review, findings: Sequence[Finding], details: Details) -> str:
    """The page also holds what was rejected, so that a curator can think again."""
    results = review.results
    source = _source(results)
    payload = Payload(review, findings)
    left_out = {
        "the facts, texts and classes of {:,} terms": details.left_out,
        "the {:,} smallest classes": payload.classes_left_out,
        "the {:,} least confident suspects and proposals": payload.claims_left_out,
    }
    body = render(
        _ASSETS / "report.html",
        results=results,
        source=source,
        headline=_headline(results),
        learners=learner_means(results),
        settings=_stated(results.settings),
        left_out=[phrase.format(count) for phrase, count in left_out.items() if count],
        details=Markup(b64encode(details.packed).decode()),
    )
    assets = [_ASSETS / "report.css", *(_ASSETS / f"{name}.js" for name in _SCRIPTS)]
    return document(f"ontoloki: {source}", body, payload.data() | {"source": source}, assets)


def _source(results: Results) -> str:
    """An ontology goes by its own name, whatever it imports."""
    root = max(results.inputs, key=lambda file: file.read.get("imports", 0), default=None)
    files = [root] if root and root.read.get("imports") else results.inputs
    return ", ".join(file.name for file in files)


def _headline(results: Results) -> str:
    verdicts = Counter(result.verdict for result in results.scored)
    total = len(results.scored)
    fully, partly = verdicts[Verdict.CONSISTENT], verdicts[Verdict.PARTLY_CONSISTENT]
    if not total:
        likely = sum(suspect.confidence >= LIKELY for suspect in results.suspects)
        return f"{counted(likely, 'likely error')} found" if likely else "No likely error was found"
    if total == 1:
        return f"{results.scored[0].label}: {results.scored[0].verdict}"
    if fully == total:
        return f"All {total:,} scored classes are consistent"
    if not fully and not partly:
        return f"No usable pattern was found in any of the {total:,} scored classes"
    count, how = (fully, "consistent") if fully else (partly, "partly consistent")
    headline = f"{count:,} of {total:,} scored classes {'is' if count == 1 else 'are'} {how}"
    return f"{headline}, and {partly:,} partly so" if fully and partly else headline


def learner_means(results: Results) -> list[tuple[str, list[float], str]]:
    """If several were compared: each learner, its score, F1 and accuracy, and its conditions."""
    fields = ("score", "f1", "accuracy")
    return [
        (
            tries[0].learner,
            [fmean(getattr(one, field) for one in tries) for field in fields],
            "no rule"
            if tries[0].conditions is None
            else f"{fmean(one.conditions or 0 for one in tries):.1f}",
        )
        for tries in zip(*(result.comparison for result in results.scored), strict=True)
    ]


def _stated(settings: Settings) -> list[tuple[str, str]]:
    """Each setting that has a value, under its name in `ontoloki.toml`."""
    return [
        (name, ", ".join(value) if isinstance(value, tuple) else str(value))
        for name, value in msgspec.structs.asdict(settings).items()
        if value is not None and value is not False and value != ()
    ]
