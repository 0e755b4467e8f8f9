"""Statements indexed by predicate, so that each question costs only the triples it is about."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.vocabulary import TYPE, Term
from ontoloki.kb.relations import Flags, Numbers
from ontoloki.read.statements import Statements

IRI, BLANK, LITERAL = range(3)
Triple = tuple[Term, str, Term]

_NONE = np.empty(0, dtype=np.int32)


class Graph:
    """Triples over numbered terms. An array "by term" has one entry for each of them."""

    def __init__(self, statements: Statements) -> None:
        self.statements = statements
        self.terms = statements.terms
        self.numbers = statements.numbers
        self.kinds = _kinds(self.terms)
        used = np.flatnonzero(self.flags(statements.predicates))
        # NumPy sorts 16-bit keys by radix, in linear time.
        dense = np.zeros(len(self), dtype=np.min_scalar_type(len(used)))
        dense[used] = np.arange(len(used))
        keys = dense[statements.predicates]
        order = np.argsort(keys, kind="stable")
        ends = np.cumsum(np.bincount(keys, minlength=len(used)))[:-1]
        subjects = np.split(statements.subjects[order], ends)
        objects = np.split(statements.objects[order], ends)
        self._pairs = {
            self.text(predicate): (subjects[i], objects[i]) for i, predicate in enumerate(used)
        }

    def __len__(self) -> int:
        return len(self.terms)

    @property
    def predicates(self) -> list[str]:
        return sorted(self._pairs)

    def pairs(self, *predicates: str) -> tuple[Numbers, Numbers]:
        """The subjects and objects of these predicates."""
        found = [self._pairs[name] for name in predicates if name in self._pairs]
        if len(found) < 2:
            return found[0] if found else (_NONE, _NONE)
        subjects, objects = zip(*found, strict=True)
        return np.concatenate(subjects), np.concatenate(objects)

    def term_pairs(self, *predicates: str) -> list[tuple[int, int]]:
        """The same as Python objects, for the few triples that make up the schema."""
        subjects, objects = self.pairs(*predicates)
        return list(zip(subjects.tolist(), objects.tolist(), strict=True))

    def typed(self, *classes: str) -> Numbers:
        """The terms stated to have one of these types."""
        subjects, types = self.pairs(TYPE)
        return subjects[self.flags(self.find(classes))[types]]

    def find(self, terms: Iterable[Term]) -> Numbers:
        """The numbers of those of these terms that occur."""
        return np.array([self.numbers[t] for t in terms if t in self.numbers], dtype=np.int32)

    def flags(self, *groups: NDArray[np.integer]) -> Flags:
        """By term: whether it is in one of these groups."""
        flags = np.zeros(len(self), dtype=bool)
        for group in groups:
            flags[group] = True
        return flags

    def text(self, number: int | np.integer) -> str:
        """An IRI, or the lexical form of a literal."""
        term = self.terms[number]
        return term if isinstance(term, str) else term.lexical

    def texts(self, numbers: NDArray[np.integer]) -> list[str]:
        terms = map(self.terms.__getitem__, numbers.tolist())
        return [term if isinstance(term, str) else term.lexical for term in terms]

    def in_order(self, flags: Flags) -> Numbers:
        """The flagged terms, which are not literals, in IRI order."""
        ordered = sorted(np.flatnonzero(flags).tolist(), key=self.terms.__getitem__)
        return np.array(ordered, dtype=np.int32)

    def positions(self, terms: Numbers) -> Numbers:
        """By term: its position among these, or -1."""
        positions = np.full(len(self), -1, dtype=np.int32)
        positions[terms] = np.arange(len(terms), dtype=np.int32)
        return positions

    def add(self, triples: Iterable[Triple]) -> None:
        """Take in derived triples. Any array by term that was made earlier is then too short."""
        added: dict[str, list[int]] = {}
        for subject, predicate, object_ in triples:
            added.setdefault(predicate, []).extend(map(self._number, (subject, object_)))
        for predicate, numbers in added.items():
            new, (subjects, objects) = np.array(numbers, dtype=np.int32), self.pairs(predicate)
            self._pairs[predicate] = np.append(subjects, new[::2]), np.append(objects, new[1::2])
        self.kinds = np.append(self.kinds, _kinds(self.terms[len(self.kinds) :]))

    def _number(self, term: Term) -> int:
        if term not in self.numbers:
            self.numbers[term] = len(self.terms)
            self.terms.append(term)
        return self.numbers[term]


def _kinds(terms: list[Term]) -> NDArray[np.uint8]:
    kinds = (t[:2] == "_:" if isinstance(t, str) else LITERAL for t in terms)
    return np.fromiter(kinds, dtype=np.uint8, count=len(terms))
