"""Which axioms an export may write: those that the reasoner tried, and found harmless."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from ontoloki.base.wording import counted
from ontoloki.exports.axioms import TOLERANCE, Axiom, axioms_of, claims_of, has_rule
from ontoloki.expressions.model import Expression, Named, Range, Some, Value, walk
from ontoloki.results.document import Results
from ontoloki.results.records import LIKELY, ClassResult, Proposal

_ENTAILED_SHOWN = 5
_HARMFUL = "axioms that would do harm; results.json lists them under `trials`"


class Selection:
    """The axioms about each class. What is left out is counted as they are asked for."""

    def __init__(
        self,
        results: Results,
        *,
        tolerance: float = TOLERANCE,
        all_rules: bool = False,
        min_confidence: float = LIKELY,
    ) -> None:
        self._results, self._tolerance, self._all_rules = results, tolerance, all_rules
        self._min_confidence = 0 if all_rules else min_confidence
        self.trials = {(trial.left, trial.right): trial for trial in results.trials or ()}
        self.left_out: Counter[str] = Counter()

    def about(self, result: ClassResult) -> list[Axiom]:
        if self._results.summary.mode == "subclasses":
            return list(self._proposed(result))
        if not has_rule(result, all_rules=self._all_rules):
            return []
        axioms = axioms_of(result, tolerance=self._tolerance, all_rules=self._all_rules)
        if not axioms and claims_of(result, tolerance=self._tolerance, all_rules=self._all_rules):
            self.left_out[
                "rules with a high count, or a datatype outside OWL 2 such as xsd:date"
            ] += 1
        elif not axioms:
            self.left_out["rules that are not good enough to propose; see --all-rules"] += 1
        return [kept for axiom in axioms if self._in_dl(axiom) and (kept := self._harmless(axiom))]

    def consequences(self, links: tuple[tuple[str, str], ...]) -> str:
        """The is_a links that an axiom adds, in words."""
        describe = self._results.names.describe
        shown = [f"{describe(a)} is_a {describe(b)}" for a, b in links[:_ENTAILED_SHOWN]]
        if rest := len(links) - len(shown):
            shown.append(f"and {counted(rest, 'more link')}")
        return f"newly entails {', '.join(shown)}" if links else ""

    def _proposed(self, result: ClassResult) -> Iterator[Axiom]:
        if self._results.trials is None and has_rule(result):
            self.left_out["rules that no reasoner has tried; evaluate again to get proposals"] += 1
        for proposal in self._proposals.get(result.iri, ()):
            if proposal.confidence < self._min_confidence:
                self.left_out[f"proposals with a confidence below {self._min_confidence:g}"] += 1
                continue
            yield Axiom(
                "equivalent" if proposal.kind == "definition" else "necessary",
                Named(proposal.class_),
                proposal.tree,
                confidence=proposal.confidence,
                why=proposal.why,
                consequences=self.consequences(proposal.entails),
            )

    def _harmless(self, axiom: Axiom) -> Axiom | None:
        """The axiom, or the half of an equivalence that does no harm."""
        halves = [axiom]
        if axiom.direction == "equivalent":
            backward = axiom._replace(direction="sufficient", left=axiom.right, right=axiom.left)
            halves = [axiom._replace(direction="necessary"), backward]
        trials = [self.trials.get((half.left, half.right)) for half in halves]
        kept = [
            half for half, trial in zip(halves, trials, strict=True) if not (trial and trial.harm)
        ]
        if len(kept) < len(halves):
            self.left_out[_HARMFUL] += 1
            if not kept:
                return None
            (axiom,) = kept
        entailed = tuple(link for trial in trials if trial for link in trial.entails)
        return axiom._replace(consequences=self.consequences(entailed))

    def _in_dl(self, axiom: Axiom) -> bool:
        """OWL 2 DL lets no property have both kinds of value, nor a transitive one be counted."""
        results, allowed = self._results, True
        for part in walk(axiom.left if axiom.direction == "sufficient" else axiom.right):
            if isinstance(part, Value | Range) and not _is_link(part):
                allowed &= part.property not in self._linking
            elif isinstance(part, Some) and part.at_least > 1:
                below = (lower for lower, _ in results.implied_by.get(part.property, ()))
                allowed &= {part.property, *below}.isdisjoint(results.transitive)
        if not allowed:
            self.left_out["axioms that would use a property as OWL 2 DL does not allow"] += 1
        return allowed

    @cached_property
    def _linking(self) -> set[str]:
        """The properties that some rule follows to an individual."""
        trees = {result.tree for result in self._results.scored if result.tree}
        parts = (part for tree in trees for part in walk(tree) if isinstance(part, Some | Value))
        return {part.property for part in parts if _is_link(part)}

    @cached_property
    def _proposals(self) -> dict[str, list[Proposal]]:
        proposals: dict[str, list[Proposal]] = {}
        for proposal in self._results.proposals:
            proposals.setdefault(proposal.class_, []).append(proposal)
        return proposals


def _is_link(part: Expression) -> bool:
    return isinstance(part, Some) or (isinstance(part, Value) and isinstance(part.value, str))
