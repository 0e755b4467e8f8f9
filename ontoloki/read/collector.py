"""Where every reader puts what it finds, as term numbers."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from itertools import compress, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.notices import ColumnType, InputFile, Notice, NoticeKind
from ontoloki.base.vocabulary import LABEL, OWL, RDF, STRING, TYPE, Literal, Term
from ontoloki.read.statements import Annotations, Statements

_EXAMPLES = 3
_FIRST, _REST, _NIL = RDF + "first", RDF + "rest", RDF + "nil"
_RESTRICTION, _ON_PROPERTY = OWL + "Restriction", OWL + "onProperty"


def numbering(*first: Hashable) -> defaultdict[Any, int]:
    """A dictionary that numbers each key when it is first asked for."""
    return defaultdict(count(len(first)).__next__, zip(first, count()))


def plain_literal(text: str) -> Literal:
    """`Literal(text)`, in half the time that a named tuple's own constructor takes."""
    return tuple.__new__(Literal, (text, STRING, ""))


@dataclass(kw_only=True)
class Tally:
    """The account of one input while it is being read."""

    name: str
    format: str
    sha256: str
    version: str | None = None
    read: dict[str, int] = field(default_factory=dict)
    columns: dict[str, ColumnType] = field(default_factory=dict)
    _sentences: list[Notice] = field(default_factory=list)
    _counts: Counter[tuple[NoticeKind, str]] = field(default_factory=Counter)
    _examples: dict[tuple[NoticeKind, str], dict[str, None]] = field(default_factory=dict)

    def note(
        self, kind: NoticeKind, message: str, *examples: str, count: int = 1, keep_all: bool = False
    ) -> None:
        if count:
            self._counts[kind, message] += count
            kept = self._examples.setdefault((kind, message), {})
            kept.update(dict.fromkeys(examples if keep_all else examples[: _EXAMPLES - len(kept)]))

    def say(self, kind: NoticeKind, sentence: str) -> None:
        self._sentences.append(Notice(kind=kind, message=sentence))

    def close(self) -> InputFile:
        notices = tuple(
            Notice(kind=kind, message=text, count=total, examples=tuple(self._examples[kind, text]))
            for (kind, text), total in sorted(self._counts.items())
        )
        return InputFile(
            name=self.name,
            format=self.format,
            sha256=self.sha256,
            read=self.read,
            notices=(*notices, *self._sentences),
            columns=dict(sorted(self.columns.items())),
            version=self.version,
        )


class Collector:
    """The triples and annotations of all inputs so far."""

    def __init__(self) -> None:
        self.numbers: defaultdict[Term, int] = numbering()
        self.triples = array("i")
        """Subject, predicate and object in turn."""
        self.annotations: list[tuple[NDArray[Any], ...]] = []
        """For each file, a column for each field of `Annotations`."""
        self.prefixes: dict[str, str] = {}
        self.fallback_labels: dict[str, str] = {}
        """For IRIs that no input turns out to label."""
        self.documents: list[slice] = []
        self.tables: list[slice] = []
        self.imported: list[slice] = []
        self._blank_names = map("_:b{}".format, count())

    def add(self, subject: Term, predicate: str, value: Term) -> None:
        numbers = self.numbers
        self.triples.fromlist([numbers[subject], numbers[predicate], numbers[value]])

    def add_columns(self, subjects: NDArray, predicate: int, values: NDArray | int) -> None:
        block = np.empty((len(subjects), 3), dtype=np.int32)
        block[:, 0], block[:, 1], block[:, 2] = subjects, predicate, values
        self.triples.frombytes(block.tobytes())

    def blank(self) -> str:
        return next(self._blank_names)

    def node(self, *properties: tuple[str, Term]) -> str:
        """A new blank node with these predicates and values."""
        node, numbers, add = self.blank(), self.numbers, self.triples.fromlist
        for predicate, value in properties:
            add([numbers[node], numbers[predicate], numbers[value]])
        return node

    def chain(self, items: Sequence[Term]) -> str:
        """The head of a new RDF list."""
        head = _NIL
        for item in reversed(items):
            head = self.node((_FIRST, item), (_REST, head))
        return head

    def restriction(self, on: Term, *properties: tuple[str, Term]) -> str:
        return self.node((TYPE, _RESTRICTION), (_ON_PROPERTY, on), *properties)

    def combination(self, operator: str, operands: Sequence[Term]) -> str:
        """A new class that is the `intersectionOf`, `unionOf` or `oneOf` these."""
        return self.node((TYPE, OWL + "Class"), (OWL + operator, self.chain(operands)))

    def declare(self, prefixes: Iterable[tuple[str, str]]) -> None:
        """Record prefixes. Where two declarations disagree, the first stands."""
        for prefix, stem in prefixes:
            self.prefixes.setdefault(prefix, stem)

    def rows(self, start: int = 0) -> NDArray[np.int32]:
        """The triples from this offset on. Nothing can be added while the view is held."""
        return np.frombuffer(self.triples, dtype=np.int32)[start:].reshape(-1, 3)

    def end_document(self, start: int) -> None:
        """Record that the triples from this offset on come from one ontology or graph."""
        self.documents.append(slice(start // 3, len(self.triples) // 3))

    @contextmanager
    def noting_import(self, is_import: bool) -> Iterator[None]:
        start = len(self.triples)
        yield
        if is_import:
            self.imported.append(slice(start // 3, len(self.triples) // 3))

    def finish(self, files: Sequence[InputFile]) -> Statements:
        self._add_fallback_labels()
        self.numbers.default_factory = None
        names = [column.name for column in fields(Annotations)]
        blocks = zip(np.empty((len(names), 0), np.int32), *self.annotations, strict=True)
        columns: dict[str, Any] = dict(zip(names, map(np.concatenate, blocks), strict=True))
        columns |= {name: columns[name].astype(bool) for name in ("negated", "of_one_form")}
        subjects, predicates, objects = self.rows().T.copy()
        # Readers hold the collector in cycles, which would keep these long after their use.
        numbers = self.numbers
        del self.triples, self.numbers
        return Statements(
            terms=list(numbers),
            numbers=numbers,
            subjects=subjects,
            predicates=predicates,
            objects=objects,
            annotations=Annotations(**columns),
            prefixes=self.prefixes,
            files=tuple(files),
            documents=tuple(self.documents),
            tables=tuple(self.tables),
            imported=tuple(self.imported),
        )

    def _add_fallback_labels(self) -> None:
        wanted = {self.numbers[iri]: iri for iri in self.fallback_labels}
        labelled = self.rows()[self.rows()[:, 1] == self.numbers.get(LABEL, -1), 0]
        is_labelled = np.isin(np.fromiter(wanted, np.int32), labelled, kind="table")
        for iri in compress(wanted.values(), ~is_labelled):
            self.add(iri, LABEL, Literal(self.fallback_labels[iri]))
