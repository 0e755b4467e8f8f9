"""Results in the compact form that the page's scripts read (see `assets/model.js`).

A large ontology names the same terms, conditions and messages many times over, so each is sent
once and referred to by its position.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Raw
from msgspec.json import encode
from msgspec.structs import astuple

from ontoloki.base.memo import Positions
from ontoloki.base.vocabulary import OBO
from ontoloki.exports.selection import Selection
from ontoloki.expressions.manchester import manchester
from ontoloki.expressions.model import (
    NO_INSTANCE,
    Expression,
    Named,
    conjuncts,
    is_closed_world,
    walk,
)
from ontoloki.gate.findings import Finding
from ontoloki.report.edits import Edits
from ontoloki.report.pasting import Paster
from ontoloki.report.remarks import remarks_of
from ontoloki.report.wording import Claim, meaning_of, phrases, sort_of
from ontoloki.report.words import plain_words
from ontoloki.results.brief import SHOWN_BEFORE_TAIL
from ontoloki.results.decisions import Review, key_of
from ontoloki.results.details import short_name
from ontoloki.results.records import LIKELY, ClassResult, LevelScore, Proposal, Suspect, Verdict

MOST_CLASSES = 100_000
MOST_LIKELY = 5000
MOST_LEADS = 1000
"""Of suspects, and as many of proposals. Any that was decided is there too."""
_VERDICTS = Positions.of(Verdict)


class Payload:
    def __init__(self, review: Review, findings: Sequence[Finding]) -> None:
        self._review, self._findings = review, findings
        self._results = results = review.results
        self._classes = {result.iri: result for result in _largest(results.classes)}
        self._claims = [*self._chosen(results.suspects), *self._chosen(results.proposals)]
        self._claims.sort(key=lambda claim: -claim.confidence)
        self.classes_left_out = len(results.classes) - len(self._classes)
        self.claims_left_out = len(results.suspects) + len(results.proposals) - len(self._claims)
        # Classes come first, so that a class has the same position among terms and among classes.
        self._terms = Positions.of(self._classes)
        self._conditions: Positions[Expression] = Positions()
        self._texts: Positions[str] = Positions()
        self._vetted = Selection(results)
        self._paster, self._edits = Paster(results), Edits(results)

    def _chosen(self, claims: Sequence[Claim]) -> list[Claim]:
        room = min(MOST_LIKELY, sum(claim.confidence >= LIKELY for claim in claims)) + MOST_LEADS
        return [*claims[:room], *filter(self._review.on, claims[room:])]

    def data(self) -> dict[str, Any]:
        results, names = self._results, self._results.names
        rules: Positions[tuple[str, str, str]] = Positions()
        data: dict[str, Any] = {
            "unit": "subclasses" if results.summary.mode == "subclasses" else "instances",
            "verdicts": [
                {"name": v, "has_pattern": v.has_pattern, "meaning": meaning_of(v, results)}
                for v in Verdict
            ],
            "levels": _telling(results.levels),
            "obo": OBO,
            "prefixes": dict(sorted(names.prefixes.items())),
            "likely": LIKELY,
            "phrases": phrases(results),
            "edit_formats": self._edits.formats(),
            # Encoded at once, since so many small lists would set off the cycle collector.
            "classes": [Raw(encode(self._class(result))) for result in self._classes.values()],
            "claims": list(map(self._claim, self._claims)),
            "carried": list(self._carried()),
            "remarks": [
                (rules[rule], iri and self._terms[iri], self._texts[text])
                for rule, iri, text in remarks_of(results, self._findings)
                if iri in self._classes or iri not in results.by_iri
            ],
        }
        data["rules"] = [dict(zip(("level", "name", "title"), r, strict=True)) for r in rules]
        data["conditions"] = [
            [word if isinstance(word, str) else self._terms[word.iri] for word in words]
            for words in (plain_words(condition, names) for condition in self._conditions)
        ]
        data["closed_world"] = [at for c, at in self._conditions.items() if is_closed_world(c)]
        data["texts"] = list(self._texts)
        data["labels"] = list(map(names.label, self._terms))
        data["curies"] = [short_name(iri, names) for iri in self._terms]
        return data

    def _class(self, result: ClassResult) -> list[object]:
        parents = [self._terms[parent] for parent in self._parents_in_scope(result.iri)]
        row: list[object] = [result.members, _VERDICTS[result.verdict], parents]
        return row if result.score is None else [*row, self._detail(result)]

    def _parents_in_scope(self, iri: str) -> Sequence[str]:
        parents, in_scope = self._results.parents, self._classes
        reached = list(parents.get(iri, ()))
        for ancestor in reached:
            if ancestor not in in_scope:
                reached += [above for above in parents.get(ancestor, ()) if above not in reached]
        return [ancestor for ancestor in reached if ancestor in in_scope]

    def _detail(self, result: ClassResult) -> dict[str, object]:
        positions, instances = self._conditions.__getitem__, self._results.instances
        fitted = result.fitted if result.missed or result.extra else None
        # Among subclasses an axiom is a proposal, which the page has anyway.
        axioms = self._vetted.about(result) if self._results.summary.mode != "subclasses" else []
        is_sound = result.verdict.has_pattern
        # Most of a large report would be the rules that it says not to rely on.
        clauses = result.clauses if is_sound else result.clauses[:SHOWN_BEFORE_TAIL]
        return _given(
            score=result.score,
            interval=result.interval,
            q=result.q_value,
            significant=result.significant,
            context=result.context and self._terms[result.context],
            held_out=result.held_out and astuple(result.held_out),
            rule=self._pieces(result.rule or "") if is_sound else None,
            clauses=[
                (c.members, c.others, c.new_members, *map(positions, conjuncts(c.tree)))
                for c in clauses
                if c.tree != NO_INSTANCE
            ],
            clauses_left_out=result.clauses_left_out + len(result.clauses) - len(clauses) or None,
            axioms=[self._pieces(self._paster.axiom(a.left, a.keyword, a.right)) for a in axioms],
            exceptions=fitted and (fitted.members_missed, fitted.others_matched),
            missed=[self._terms[instances[at]] for at in result.missed],
            extra=[self._terms[instances[at]] for at in result.extra],
            comparison=[
                (one.learner, one.score, one.f1, one.conditions, self._pieces(one.rule))
                for one in result.comparison
            ],
            support=result.support,
            weights=[(self._texts[text], weight) for text, weight in result.weights],
            similar=[(self._terms[iri], round(s, 2)) for iri, s in result.similar],
        )

    def _pieces(self, text: str, joint: str = " (") -> list[int]:
        """Rules share most of their conditions, and a bracket opens each."""
        return list(map(self._texts.__getitem__, text.split(joint)))

    def _claim(self, claim: Claim) -> dict[str, object]:
        given, (edits, withheld) = self._review.on(claim), self._edits.of(claim)
        own = self._suspect(claim) if isinstance(claim, Suspect) else self._proposal(claim)
        return own | _given(
            **{"class": self._terms[claim.class_]},
            kind=claim.kind,
            sort=sort_of(claim),
            confidence=claim.confidence,
            why=[self._texts[reason] for reason in claim.why],
            given=given and _given(decision=given.decision, note=given.note, move_to=given.move_to),
            withheld=withheld,
            edits=[
                (format, *(self._pieces(each, " ") for each in texts if each))
                for format, *texts in edits
            ],
        )

    def _suspect(self, suspect: Suspect) -> dict[str, object]:
        return _given(
            instance=self._terms[suspect.instance],
            reasons=[self._texts[reason] for reason in suspect.reasons],
            rule_of=suspect.rule_of and self._terms[suspect.rule_of],
            better=suspect.better_class and self._terms[suspect.better_class],
            instead_of=suspect.instead_of and self._terms[suspect.instead_of],
            support=suspect.support,
        )

    def _proposal(self, proposal: Proposal) -> dict[str, object]:
        names = self._results.names
        axiom = key_of(proposal, names)[-1]
        return _given(
            text=proposal.text or manchester(proposal.tree, names),
            axiom=axiom,
            copy=self._paster.axiom(Named(proposal.class_), axiom.split()[0], proposal.tree),
            mentions=[self._terms[p.iri] for p in walk(proposal.tree) if isinstance(p, Named)],
            entails=[(self._terms[a], self._terms[b]) for a, b in proposal.entails],
        )

    def _carried(self) -> Iterator[Sequence[str]]:
        """The decisions about nothing in this run, as `decisions.js` writes its rows."""
        for row in self._review.unmatched():
            labels = (self._results.labels.get(iri, "") for iri in (row.instance, row.class_))
            cells = row.instance, row.class_, row.kind, row.decision, row.note, row.axiom
            yield *cells, row.move_to or "", *labels


def _largest(classes: Sequence[ClassResult]) -> Sequence[ClassResult]:
    if len(classes) <= MOST_CLASSES:
        return classes
    return sorted(classes, key=lambda result: -result.members)[:MOST_CLASSES]


def _given(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None and value != []}


def _telling(levels: Sequence[LevelScore]) -> list[LevelScore]:
    """Without the long tail in which only a few top classes are left."""
    return [one for one in levels if 100 * one.classes_scored >= levels[0].classes_scored]
