"""How suspects, proposals and scores are put, alike in the terminal and in the report."""

import math
from collections.abc import Iterator

from ontoloki.base.names import Names
from ontoloki.base.wording import percent
from ontoloki.expressions.manchester import manchester
from ontoloki.results.document import Results
from ontoloki.results.records import Proposal, Suspect, Verdict

Claim = Suspect | Proposal

_ABOUT_INSTANCES = {
    "doubtful": ("Doubtful member", "may not belong in"),
    "missing": ("Missing member", "may belong in"),
    "specific": ("Could be more specific", "may belong, more exactly, in"),
}
_ABOUT_TERMS = {
    "doubtful": ("Doubtful link", "may not be a kind of"),
    "missing": ("Missing link", "may be a kind of"),
    "specific": ("Could be more specific", "may be, more exactly, a kind of"),
}
_ABOUT_CLASSES = {
    "definition": ("Proposed definition", "could be defined as"),
    "restriction": ("Proposed restriction", "may lack the restriction"),
}
_MEANINGS = {
    Verdict.CONSISTENT: "One rule picks out most or all of the members, and little else.",
    Verdict.PARTLY_CONSISTENT: (
        "A rule does better than chance, but misses members or takes in others."
    ),
    Verdict.TOO_WEAK: "A rule does better than chance, but by too little to describe the class.",
    Verdict.NO_PATTERN: (
        "No rule did reliably better than chance. The class may be applied loosely, have too few"
        " members to tell, or rest on something that the data does not record."
    ),
    Verdict.TOO_FEW_MEMBERS: "Not scored: a class needs at least {min_members} members.",
    Verdict.NO_PROPERTIES: "Not scored: its members have no properties that a rule could use.",
    Verdict.NO_CONTRAST: "Not scored: too little lies outside the class.",
}


def meaning_of(verdict: Verdict, results: Results) -> str:
    return _MEANINGS[verdict].format(min_members=results.settings.min_members)


def phrases(results: Results) -> dict[str, tuple[str, str]]:
    """For each `sort_of` claim, its title and the words that follow its subject."""
    of_suspects = _ABOUT_TERMS if results.summary.mode == "subclasses" else _ABOUT_INSTANCES
    return of_suspects | _ABOUT_CLASSES


def sort_of(claim: Claim) -> str:
    return "specific" if isinstance(claim, Suspect) and claim.instead_of else claim.kind


def sentence(claim: Claim, results: Results) -> str:
    names, (_, phrase) = results.names, phrases(results)[sort_of(claim)]
    if isinstance(claim, Proposal):
        text = claim.text or manchester(claim.tree, names)
        return f"{names.describe(claim.class_)} {phrase} {text}"
    return f"{names.describe(claim.instance)} {phrase} {names.describe(claim.class_)}"


def grounds(claim: Claim, names: Names) -> Iterator[str]:
    """Why it is suspected or proposed, the weightiest first."""
    yield from claim.why
    if isinstance(claim, Proposal):
        return
    if claim.reasons and not claim.why:
        verb = "fails" if claim.kind == "doubtful" else "meets"
        whose = (
            f"the rule of {names.describe(claim.rule_of)}" if claim.rule_of else "the class's rule"
        )
        yield f"{verb} {whose}: {'; '.join(claim.reasons)}"
    if better := claim.untold_better_class():
        yield f"fits {names.describe(better)} better"


def chance_text(confidence: float) -> str:
    return f"{percent(confidence)}%"


def score_text(score: float) -> str:
    """With a third place where rounding would reach a fifth, since verdicts change at fifths."""
    rounded = round(score, 2)
    if rounded > score > 0 and round(100 * rounded) % 20 == 0:
        return f"{math.floor(1000 * score + 1e-9) / 1000:.3f}"
    return f"{rounded + 0.0:.2f}"
