"""Results in the compact form that the page's scripts read (see `assets/model.js`).

A large ontology names the same terms, conditions and messages many times over, so each is sent
once and referred to by its position.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, TypeVar

from msgspec import Raw
from msgspec.json import encode
from msgspec.structs import astuple

from ontoloki.base.vocabulary import OBO
from ontoloki.exports.axioms import axioms_of
from ontoloki.expressions.manchester import ManchesterWriter
from ontoloki.expressions.model import NO_INSTANCE, Expression, conjuncts, is_closed_world
from ontoloki.gate.findings import Finding
from ontoloki.gate.rules import RULES, Level
from ontoloki.report.words import plain_words
from ontoloki.results.document import Results
from ontoloki.results.records import ClassResult, Suspect, Verdict

_EXAMPLES_A_CLASS = 15
_SUSPECTS_A_RULE = 5000
_VERDICTS = {verdict: position for position, verdict in enumerate(Verdict)}

_Key = TypeVar("_Key", bound=Hashable)


class _Positions(dict[_Key, int]):
    """Numbers its keys in the order in which they are first asked for."""

    def __missing__(self, key: _Key) -> int:
        self[key] = position = len(self)
        return position


def page_data(results: Results, findings: Sequence[Finding]) -> dict[str, Any]:
    return _Packer(results).pack(findings)


class _Packer:
    def __init__(self, results: Results) -> None:
        self._results = results
        # Classes come first, so that a class has the same position among terms and among classes.
        self._terms = _Positions({result.iri: at for at, result in enumerate(results.classes)})
        self._conditions: _Positions[Expression] = _Positions()
        self._texts: _Positions[str] = _Positions()
        self._writer = ManchesterWriter(results.names)

    def pack(self, findings: Sequence[Finding]) -> dict[str, Any]:
        results, names = self._results, self._results.names
        data = {
            "unit": "subclasses" if results.summary.mode == "subclasses" else "instances",
            "min_members": results.settings.min_members,
            "verdicts": list(Verdict),
            "levels": results.levels,
            "obo": OBO,
            "prefixes": dict(sorted(names.prefixes.items())),
            # Encoded at once, since so many small lists would set off the cycle collector.
            "classes": [Raw(encode(self._class(result))) for result in results.classes],
            "caveats": [
                (self._terms[result.iri], self._texts[caveat.message])
                for result in results.classes
                for caveat in result.caveats
            ],
            **self._findings([found for found in findings if found.class_ in results.by_iri]),
        }
        data["conditions"] = [
            [word if isinstance(word, str) else self._terms[word.iri] for word in words]
            for words in (plain_words(condition, names) for condition in self._conditions)
        ]
        data["closed_world"] = [at for c, at in self._conditions.items() if is_closed_world(c)]
        data["texts"] = list(self._texts)
        data["labels"] = list(map(names.label, self._terms))
        data["curies"] = list(map(names.curie, self._terms))
        return data

    def _class(self, result: ClassResult) -> list[object]:
        terms, instances = self._terms, self._results.instances
        stated = self._results.asserted.get(result.iri, ())[:_EXAMPLES_A_CLASS]
        row: list[object] = [
            result.members,
            _VERDICTS[result.verdict],
            [terms[parent] for parent in self._parents_in_scope(result.iri)],
            [terms[instances[position]] for position in stated],
        ]
        return row if result.score is None else [*row, self._detail(result)]

    def _parents_in_scope(self, iri: str) -> Sequence[str]:
        parents, in_scope = self._results.parents, self._results.by_iri
        reached = list(parents.get(iri, ()))
        for ancestor in reached:
            if ancestor not in in_scope:
                reached += [above for above in parents.get(ancestor, ()) if above not in reached]
        return [ancestor for ancestor in reached if ancestor in in_scope]

    def _detail(self, result: ClassResult) -> dict[str, object]:
        positions = self._conditions.__getitem__
        detail = {
            "score": result.score,
            "interval": result.interval,
            "f1": result.f1,
            "accuracy": (result.accuracy, result.baseline_accuracy),
            "q": result.q_value,
            "significant": result.significant,
            "context": result.context and self._terms[result.context],
            "held_out": result.held_out and astuple(result.held_out),
            "rule": self._pieces(result.rule or ""),
            "clauses": [
                (c.members, c.others, c.new_members, *map(positions, conjuncts(c.tree)))
                for c in result.clauses
                if c.tree != NO_INSTANCE
            ],
            "axioms": [self._pieces(axiom.text(self._writer)) for axiom in axioms_of(result)],
            "comparison": [
                (one.learner, one.score, one.f1, one.conditions, self._pieces(one.rule))
                for one in result.comparison
            ],
            "support": result.support,
            "weights": [(self._texts[text], weight) for text, weight in result.weights],
            "similar": [(self._terms[iri], round(s, 2)) for iri, s in result.similar],
        }
        return {key: value for key, value in detail.items() if value is not None and value != []}

    def _pieces(self, manchester: str) -> list[int]:
        """Rules share most of their conditions, and a bracket opens each."""
        return list(map(self._texts.__getitem__, manchester.split(" (")))

    def _findings(self, findings: Sequence[Finding]) -> dict[str, object]:
        suspects = {(s.instance, s.class_): s for s in self._results.suspects}
        rules: _Positions[tuple[Level, str]] = _Positions()
        totals: Counter[int] = Counter()
        rows: list[tuple[int, int, object]] = []
        for found in findings:
            rule = rules[found.level, found.rule]
            totals[rule] += 1
            class_ = self._terms[found.class_ or ""]
            if found.instance is None:
                rows.append((rule, class_, self._texts[found.value]))
            elif totals[rule] <= _SUSPECTS_A_RULE:
                suspect = suspects[found.instance, found.class_ or ""]
                rows.append((rule, class_, self._suspect(suspect)))
        return {
            "findings": rows,
            "rules": [
                {"level": level, "name": name, "title": RULES[name].title, "total": totals[at]}
                for (level, name), at in rules.items()
            ],
        }

    def _suspect(self, suspect: Suspect) -> tuple[object, ...]:
        return (
            self._terms[suspect.instance],
            int(suspect.kind == "doubtful"),
            suspect.confidence,
            [self._texts[reason] for reason in suspect.reasons],
            suspect.rule_of and self._terms[suspect.rule_of],
            suspect.better_class and self._terms[suspect.better_class],
            suspect.support,
        )
