"""What the report says about classes: the findings, and the caveats that are no cause for one."""

from collections.abc import Iterator, Sequence

from ontoloki.gate.findings import Finding
from ontoloki.gate.rules import RULES, Level
from ontoloki.results.document import Results

_Remark = tuple[tuple[str, str, str], str | None, str]
"""The level, name and title of its kind; the class, if it is about one; and the text."""

_GOOD_NEWS = {"definition_agrees": ("GOOD", "definition_agrees", "Agrees with its definition")}


def remarks_of(results: Results, findings: Sequence[Finding]) -> Iterator[_Remark]:
    """Without suspects and proposals, which the page has in full."""
    proposed = {proposal.class_ for proposal in results.proposals}
    for found in findings:
        is_proposal = found.rule.startswith("proposed_") and found.class_ in proposed
        if not (found.instance or is_proposal or found.rule.endswith("_unlisted")):
            text = found.value if found.class_ else f"{found.subject}: {found.value}"
            yield (found.level, found.rule, RULES[found.rule].title), found.class_, text
    for result in results.classes:
        for caveat in result.caveats:
            if caveat.kind not in RULES:
                plain = Level.INFO, caveat.kind, caveat.kind.replace("_", " ").capitalize()
                yield _GOOD_NEWS.get(caveat.kind, plain), result.iri, caveat.message
