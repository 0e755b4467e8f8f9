"""Which of the links and memberships that a change brings in are too doubtful to let pass.

Some sound assertions look odd, and a large change is bound to have a few. So each new one is ranked
among those that were there before, and fails only if a change of that size, made of assertions
like the old ones, would seldom have as many that are as doubtful (Benjamini and Hochberg's rule).
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from ontoloki.gate.findings import borrowed_in
from ontoloki.releases.edits import Edit
from ontoloki.results.document import Results
from ontoloki.results.records import LIKELY, Suspect
from ontoloki.results.terms import iris_in

Claim = tuple[str, str]
"""A term and its parent, or an instance and its class."""

FALSE_ALARMS = {"subclasses": 0.01, "individuals": 0.02}
"""How often a change that is like the rest may fail. Data has more mistakes than a hierarchy
has, and they take up the worst ranks. Both were chosen with benchmarks/review.py."""
UNUSUAL = 0.03
_SMALL_CHANGE = 3
_ODD_GENUS = 10


def claims_of(edits: Iterable[Edit], results: Results) -> Iterator[Claim]:
    of_classes = results.summary.mode == "subclasses"
    for edit in edits:
        if edit.is_class == of_classes:
            yield from ((edit.iri, parent) for parent in edit.claimed)


class Ranking:
    """New assertions, set against all the others of the same results."""

    def __init__(self, results: Results, claims: Collection[Claim]) -> None:
        borrowed = borrowed_in(results)
        own = {claim for claim in claims if claim[0] not in borrowed}
        doubts = {(s.instance, s.class_): s for s in results.suspects if s.kind == "doubtful"}
        self.fits = fits_of(results, own)
        """In thousandths, for the new assertions that could be judged."""
        self.doubts: dict[Claim, Suspect] = {c: doubts[c] for c in sorted(own) if c in doubts}
        self._genera = {c: fit for c, fit in self.fits.items() if _is_odd_genus(results, c, fit)}
        for term, genus in sorted(self._genera.keys() - self.doubts.keys()):
            why = ("has that class in its logical definition",)
            doubt = Suspect(instance=term, class_=genus, kind="doubtful", confidence=0, why=why)
            self.doubts[term, genus] = doubt
        self._false_alarms = FALSE_ALARMS[results.summary.mode]
        self._confidences = sorted(s.confidence for c, s in doubts.items() if c not in own)
        self._others = max(0, _count_judged(results, borrowed) - len(self.fits))

    def rarity(self, claim: Claim) -> float:
        """The share of the other assertions, and this one, that are at least as doubtful."""
        if claim in self._genera:
            return (self._genera[claim] + 1) / 1000
        if claim not in self.doubts:
            return 1
        milder = bisect_left(self._confidences, self.doubts[claim].confidence)
        return (len(self._confidences) - milder + 1) / (self._others + 1)

    def implausible(self, claims: Iterable[Claim]) -> list[Claim]:
        """Those that fail, if these are one change."""
        judged = [claim for claim in claims if claim in self.fits or claim in self.doubts]
        ranked = sorted((self.rarity(claim), claim) for claim in judged if claim in self.doubts)
        failing = 0
        for rank, (rarity, claim) in enumerate(ranked, start=1):
            # A small input has too few assertions for any to be rare: the worst of all will do.
            is_worst = rarity <= 1 / (self._others + 1) and len(judged) <= rank * _SMALL_CHANGE
            is_likely = self.doubts[claim].confidence >= LIKELY
            if rarity <= self._false_alarms * (rank / len(judged)) or (is_worst and is_likely):
                failing = rank
        return [claim for _, claim in ranked[:failing]]


def _is_odd_genus(results: Results, claim: Claim, fit: int) -> bool:
    """A link that follows from a definition is never a suspect, as it cannot be deleted alone."""
    term, parent = claim
    axioms = results.terms.axioms.get(term, ()) if results.terms and fit < _ODD_GENUS else ()
    return any(one.startswith("EquivalentTo") and parent in iris_in(one) for one in axioms)


def fits_of(results: Results, claims: Iterable[Claim]) -> dict[Claim, int]:
    joining = defaultdict(set)
    for member, iri in claims:
        joining[iri].add(member)
    return {
        (results.instances[at], iri): fit
        for iri, members in joining.items()
        for at, fit in zip(results.asserted.get(iri, ()), results.fit.get(iri, ()), strict=False)
        if fit >= 0 and results.instances[at] in members
    }


def _count_judged(results: Results, borrowed: set[str]) -> int:
    if not borrowed:
        return sum(len(fits) - fits.count(-1) for fits in results.fit.values())
    return sum(
        fit >= 0 and results.instances[at] not in borrowed
        for iri, fits in results.fit.items()
        for at, fit in zip(results.asserted[iri], fits, strict=True)
    )
