"""Test memberships against pairs of related instances, such as interacting proteins.

Chance is a network rewired at random, in which each instance keeps its number of partners. So a
class is not supported merely because its members are well studied.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.base.answers import answer_of
from ontoloki.base.errors import InputError
from ontoloki.base.files import StrPath
from ontoloki.base.guard import digest_of
from ontoloki.base.names import Resolver
from ontoloki.base.notices import InputFile, Notice
from ontoloki.kb.model import KnowledgeBase
from ontoloki.read.tables.pairs import read_named_rows
from ontoloki.read.tables.rows import Row
from ontoloki.results.records import Support
from ontoloki.results.tables import Table

_ANSWER_COLUMNS = ("interacts", "related")
# The partners of one instance come in groups, such as a complex, and are not independent votes.
_PARTNER_CORRELATION = 0.3


@dataclass(frozen=True, kw_only=True, eq=False)
class Evidence:
    kb: KnowledgeBase
    partners: csr_array
    """Instances by instances, symmetric, with ones for entries and an empty diagonal."""
    file: InputFile

    def class_support(self, target: int) -> Support | None:
        """Over the partners of all members; None if they have none."""
        ends, inside = self._ends[target], self._inside[target]
        if not ends:
            return None
        chance = (ends - self._own_ends[target] / ends) / self.partners.nnz
        # A pair within the class is seen from both ends, but is one event.
        p_value = _tail(inside // 2, self.partners.nnz // 2, chance * ends / self.partners.nnz)
        return _support(ends, inside, ends * chance, p_value)

    def supports(self, instances: NDArray, classes: NDArray) -> list[Support | None]:
        """For each instance, over its partners in the class beside it; None if it has none."""
        partners, inside = self._degrees[instances], self._in_class(instances, classes)
        own = partners * self._is_member(instances, classes)
        chance = (self._ends[classes] - own) / (self.partners.nnz - partners)
        columns = partners, inside, partners * chance, _tail(inside, partners, chance)
        return [_support(*row) if row[0] else None for row in zip(*columns, strict=True)]

    def odds_of_membership(self, instances: NDArray, classes: NDArray) -> NDArray[np.float64]:
        """How much likelier an instance's partners are for a member than for a non-member."""
        ends, inside, total = self._ends[classes], self._inside[classes], self.partners.nnz
        by_chance = (ends + 0.5) / (total + 1)
        of_others = (ends - inside + 10 * by_chance) / (total - ends + 10)
        of_members = np.maximum((inside + 10 * by_chance) / (ends + 10), of_others)
        partners, hits = self._degrees[instances], self._in_class(instances, classes)
        weight = hits * np.log(of_members / of_others)
        weight += (partners - hits) * np.log((1 - of_members) / (1 - of_others))
        return np.exp(weight / (1 + _PARTNER_CORRELATION * np.maximum(partners - 1, 0)))

    def assignment_table(self) -> Table:
        """One row for each stated membership of an instance that has partners."""
        kb, (instances, classes) = self.kb, self.kb.asserted.nonzero()
        linked = self._degrees[instances] > 0
        instances, classes = instances[linked], classes[linked]
        rows: list[list[object]] = []
        for instance, target, support in zip(
            instances.tolist(), classes.tolist(), self.supports(instances, classes), strict=True
        ):
            iris = kb.nodes[instance], kb.taxonomy.iris[target]
            named = [text for iri in iris for text in (iri, kb.names.label(iri))]
            rows.append([*named, *(getattr(support, field) for field in Support.__struct_fields__)])
        header = ["instance", "instance_label", "class", "class_label"]
        return [*header, *Support.__struct_fields__], rows

    def _in_class(self, instances: NDArray, classes: NDArray) -> NDArray[np.int64]:
        pairs, partners = self.partners[instances].nonzero()
        inside = self._is_member(partners, classes[pairs])
        return np.bincount(pairs[inside], minlength=len(instances))

    def _is_member(self, instances: NDArray, classes: NDArray) -> NDArray[np.bool_]:
        return self._classes_of[instances, classes] if len(instances) else np.zeros(0, dtype=bool)

    @cached_property
    def _classes_of(self) -> csr_array:
        return self.kb.members.T.tocsr()

    @cached_property
    def _degrees(self) -> NDArray[np.int64]:
        return np.diff(self.partners.indptr).astype(np.int64)

    @cached_property
    def _ends(self) -> NDArray[np.int64]:
        return self.kb.members @ self._degrees

    @cached_property
    def _own_ends(self) -> NDArray[np.int64]:
        return self.kb.members @ self._degrees**2

    @cached_property
    def _inside(self) -> NDArray[np.int64]:
        members = self.kb.members
        return (members @ self.partners).multiply(members).sum(axis=1)


def read_evidence(path: StrPath, kb: KnowledgeBase) -> Evidence:
    """Read pairs from the first two columns. A yes-or-no column says which of them count."""
    numbers = {kb.nodes[number]: number for number in range(kb.instance_count)}
    resolver = Resolver(kb.names, numbers, "instance")
    table = read_named_rows(path, resolver.find, columns=_ANSWER_COLUMNS)
    rows = table.rows
    related = _related(rows, table.header, path)
    found = {name: resolver.find(name) for name in set(chain.from_iterable(related))}
    known = {name: numbers[iris[0]] for name, iris in found.items() if len(iris) == 1}
    ends = [known.get(name, -1) for pair in related for name in pair]
    pairs = np.array(ends, dtype=np.int32).reshape(-1, 2)
    resolved = pairs[(pairs >= 0).all(axis=1)]
    distinct = resolved[resolved[:, 0] != resolved[:, 1]]
    strangers = tuple(sorted(found.keys() - known.keys())[:3])
    if not len(distinct):
        hint = f"; {strangers[0]!r} is not the name of one" if strangers else ""
        raise InputError(f"relates no two instances of the knowledge base{hint}", path)
    shape = kb.instance_count, kb.instance_count
    links = csr_array((np.ones(len(distinct), dtype=bool), tuple(distinct.T)), shape=shape)
    partners = (links + links.T).astype(np.int32).tocsr()
    notices = [
        Notice(kind="info", message="pairs marked as unrelated", count=len(rows) - len(related)),
        Notice(
            kind="skipped",
            message="pairs with a name that fits no instance, or several",
            count=len(related) - len(resolved),
            examples=strangers,
        ),
        Notice(
            kind="info",
            message="pairs that repeat another, or relate an instance to itself",
            count=len(resolved) - partners.nnz // 2,
        ),
    ]
    file = InputFile(
        name=Path(path).name,
        format=table.format,
        sha256=digest_of(Path(path)),
        read={"related pairs": partners.nnz // 2},
        notices=(*table.notices, *(notice for notice in notices if notice.count)),
    )
    return Evidence(kb=kb, partners=partners, file=file)


def _related(rows: list[Row], header: Row, path: StrPath) -> list[list[str]]:
    """The two names in each row that counts."""
    titles, answer = [cell.casefold() for cell in header.cells], cache(answer_of)

    def says_no(column: int) -> bool:
        answers = Counter(answer(row.cells[column]) for row in rows)
        return answers[False] > 0 and answers[None] < len(rows) / 2

    columns = [column for column, title in enumerate(titles) if title in _ANSWER_COLUMNS]
    columns = columns or list(filter(says_no, range(2, len(titles))))
    if len(columns) > 1:
        reason = "has several yes-or-no columns; name only the one that counts 'related'"
        raise InputError(reason, path, header.line)
    ends = [column for column in range(len(titles)) if column not in columns][:2]
    if len(ends) < 2:
        raise InputError("needs two columns of instances", path, header.line)
    for column in columns:
        for line, cells in rows:
            if answer(cells[column]) is None:
                reason = f"column {column + 1} has {cells[column]!r}, not 1 or 0"
                raise InputError(reason, path, line)
        rows = [row for row in rows if answer(row.cells[column])]
    return [[row.cells[end] for end in ends] for row in rows]


def _tail(hits: NDArray, trials: NDArray | int, chance: NDArray) -> Any:
    from scipy.special import bdtrc

    return bdtrc(hits - 1, trials, chance)


def _support(partners: int, in_class: int, expected: float, p_value: float) -> Support:
    return Support(
        partners=int(partners),
        in_class=int(in_class),
        expected=float(f"{expected:.4g}"),
        p_value=float(f"{p_value:.3g}"),
    )
