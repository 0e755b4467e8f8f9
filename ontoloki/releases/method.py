"""Allow for results that were scored by different editions of the method.

An upgrade must not look like a regression, and should not blind the check either. So a class is
compared as usual unless something that changed in the method may bear on it.
"""

from collections.abc import Mapping

from ontoloki.expressions.model import EVERYTHING, Expression, Named, Not, Range, Some, Value, walk
from ontoloki.releases.turnover import Turnover
from ontoloki.results.document import Results, reachable
from ontoloki.results.records import ClassResult, Verdict


def have_same_inputs(old: Results, new: Results) -> bool:
    """Data in memory has no hash to go by."""
    before, after = ({file.sha256 for file in results.inputs} for results in (old, new))
    return before == after and bool(before) and all(before)


def remeasured(old: Results, new: Results, turnovers: Mapping[str, Turnover]) -> set[str]:
    """The classes whose results may differ because of the method alone."""
    if old.method == new.method:
        return set()
    if have_same_inputs(old, new):
        return old.by_iri.keys() | new.by_iri.keys()
    if old.method > new.method:
        old, new = new, old
    notices = " ".join(" ".join((notice.message, *notice.examples)) for notice in new.notices)
    # The first edition took every qualifier for a membership, and did not classify the hierarchy.
    loses_members, gains_members = "--qualifier" in notices, bool(new.stated)
    return {
        before.iri
        for before in old.classes
        if (after := new.by_iri.get(before.iri))
        and (
            _rests_on_less(before, after, new)
            or any(_is_doubted(part, before, new, notices) for part in _parts(before))
            or (loses_members and before.relation and before.iri in turnovers)
            or (gains_members and before.context != after.context)
        )
    }


def _rests_on_less(before: ClassResult, after: ClassResult, new: Results) -> bool:
    """Whether the class now counts some of its instances as one, or may read less of them."""
    if after.observations or any(caveat.kind == "few_observations" for caveat in after.caveats):
        return True
    has_heirs = any(child in new.children for child in new.children.get(before.iri, ()))
    return new.summary.mode == "subclasses" and has_heirs


def _parts(result: ClassResult) -> list[Expression]:
    return list(walk(result.tree)) if result.tree else []


def _is_doubted(part: Expression, result: ClassResult, new: Results, notices: str) -> bool:
    """Whether this part of an old rule is of a kind that must now earn more, or is barred."""
    is_weak = result.verdict is not Verdict.CONSISTENT
    match part:
        case Named(iri) if new.summary.mode == "individuals":
            is_of_its_tree = not _tops(iri, new).isdisjoint(_tops(result.iri, new))
            return is_of_its_tree or _lacks_link(iri, new) or _lacks_link(result.iri, new)
        case Some(_, filler, _, at_least) if new.summary.mode == "individuals":
            return is_weak and (at_least > 1 or filler == EVERYTHING or type(filler) is not Named)
        case Some(_, filler):
            return filler == EVERYTHING or (type(filler) is Named and filler.iri not in new.parents)
        case Range(property):
            return f"{new.names.describe(property)} looks like a row number" in notices
        case Value():
            return "in one file and in no other" in notices
        case _:
            return is_weak and type(part) is Not


def _lacks_link(iri: str, results: Results) -> bool:
    """Whether the class only restates one of another tree, so that neither may read the other."""
    result = results.by_iri.get(iri)
    return result is not None and any(caveat.kind == "missing_link" for caveat in result.caveats)


def _tops(iri: str, results: Results) -> set[str]:
    return {top for top in reachable([iri], results.parents) if top not in results.parents}
