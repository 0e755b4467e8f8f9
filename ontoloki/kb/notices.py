"""The account of what building a knowledge base skipped, remapped or bounded."""

import heapq
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import SupportsInt

from ontoloki.base.names import Names
from ontoloki.base.notices import Notice, NoticeKind

_EXAMPLES = 5


class Notices:
    """Collects notices. Their examples are the first in IRI order, whatever the input order."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.found: list[Notice] = []

    def count(
        self,
        kind: NoticeKind,
        count: SupportsInt,
        message: str,
        iris: Iterable[str] = (),
    ) -> None:
        """Record something that happened this many times, unless it never did."""
        if int(count):
            first = heapq.nsmallest(_EXAMPLES, {iri for iri in iris if not iri.startswith("_:")})
            examples = tuple(map(self.names.describe, first))
            self.found.append(
                Notice(kind=kind, message=message, count=int(count), examples=examples)
            )

    def uses(self, kind: NoticeKind, rule: str, message: str, iris: Iterable[str]) -> None:
        """Record each use of a class that should not be used. The examples are the most used."""
        if uses := dict(sorted(Counter(iris).items(), key=lambda use: (-use[1], use[0]))):
            examples = tuple(map(self.names.describe, islice(uses, _EXAMPLES)))
            count = sum(uses.values())
            self.found.append(
                Notice(
                    kind=kind, message=message, count=count, examples=examples, rule=rule, uses=uses
                )
            )

    def copy(self) -> "Notices":
        other = Notices(self.names)
        other.found += self.found
        return other

    def say(self, message: str) -> None:
        self.found.append(Notice(kind="info", message=message))
