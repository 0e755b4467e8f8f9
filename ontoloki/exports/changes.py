"""What to add and to remove, so as to act on the suspects."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from ontoloki.base.vocabulary import SUBCLASS_OF, TYPE
from ontoloki.base.wording import confidence_text
from ontoloki.exports.selection import Selection
from ontoloki.expressions.model import Named
from ontoloki.results.document import Results
from ontoloki.results.records import Suspect


class Edge(NamedTuple):
    subject: str
    property: str
    object: str


class Change(NamedTuple):
    """One suspect. A move has both an edge to remove and one to add."""

    comments: list[str]
    removed: Edge | None
    added: Edge | None


def class_to_add(suspect: Suspect) -> str | None:
    return suspect.class_ if suspect.kind == "missing" else suspect.better_class


class Changes:
    def __init__(self, results: Results, refusal: Callable[[Results, Edge], str | None]) -> None:
        """`refusal` gives the reason why a format cannot hold an edge, if there is one."""
        self._results, self._refusal = results, refusal
        self._are_links = results.summary.mode == "subclasses"
        self._selection = Selection(results)
        self.left_out: Counter[str] = Counter()

    def of(self, suspect: Suspect) -> Change | None:
        """The change, if it is safe and can be written. Otherwise it is counted."""
        instance, new, comments = suspect.instance, class_to_add(suspect), self._reasons(suspect)
        old = suspect.class_ if suspect.kind == "doubtful" else None
        if self._are_links and old and old not in self._results.stated_parents(instance):
            self.left_out["doubtful links that are inferred, and so cannot be deleted"] += 1
            return None
        if self._are_links and new and self._results.trials is None:
            self.left_out["new links that no reasoner has tried; evaluate again"] += 1
            return None
        if self._are_links and new and not self._is_harmless(instance, new, comments):
            new = None
        removed, added = self._edge(instance, old), self._edge(instance, new)
        for edge in filter(None, (removed, added)):
            if reason := self._refusal(self._results, edge):
                self.left_out[reason] += 1
                return None
        lines = [" ".join(comment.split()).replace("\\", "") for comment in comments]
        return Change(lines, removed, added) if removed or added else None

    def _is_harmless(self, child: str, parent: str, comments: list[str]) -> bool:
        trial = self._selection.trials.get((Named(child), Named(parent)))
        if trial and trial.harm:
            self.left_out["new links that would do harm; see `trials` in results.json"] += 1
            comments.append(f"- the new link is not made, as it would {trial.harm}")
            return False
        if trial and trial.entails:
            comments.append(f"- {self._selection.consequences(trial.entails)}")
        return True

    def _reasons(self, suspect: Suspect) -> list[str]:
        describe = self._results.names.describe
        claim = "may not belong in" if suspect.kind == "doubtful" else "may belong in"
        lines = [
            f"{describe(suspect.instance)} {claim} {describe(suspect.class_)},"
            f" {confidence_text(suspect.confidence)}",
            *(f"- {reason}" for reason in suspect.why),
        ]
        if suspect.reasons and not suspect.why:
            verb = "fails" if suspect.kind == "doubtful" else "meets"
            lines.append(f"- {verb}: {', '.join(suspect.reasons)}")
        if better := suspect.untold_better_class():
            lines.append(f"- fits {describe(better)} better")
        return lines

    def _edge(self, instance: str, iri: str | None) -> Edge | None:
        if iri is None:
            return None
        results, written = self._results, self._results.written
        if self._are_links:
            return Edge(instance, (*(written.subclasses if written else ()), SUBCLASS_OF)[0], iri)
        relation = results.by_iri[iri].relation if iri in results.by_iri else None
        return Edge(instance, relation or (*(written.types if written else ()), TYPE)[0], iri)
