"""Find the instances that are one observation entered more than once.

Equal descriptions are not enough: twenty red things, or a protein family, are equal because they
share a pattern, and are the evidence for it. Copies agree in many facts that have nothing to do
with each other elsewhere in the data. So each repeated description gets its *expectation*: how many
instances would have it by chance, given which facts go together.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from ontoloki.base.vocabulary import XSD
from ontoloki.features.flags import MAX_CODES, EndTest, Flags
from ontoloki.features.measures import Quantity
from ontoloki.features.replicates import replicates_of
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers, distinct, gather, pairs_of, relation, spans, tidy
from ontoloki.text.phrases import mixed

UNLIKELY = 0.5
"""If most repeated descriptions have a lower expectation, and far more repeat than chance would
have it, then repeating is how this data was entered, and all repeats are copies."""
LARGEST_REPEAT = 4
"""But for those that are this many times the usual size, and could be chance."""
FALSE_ALARMS = 0.01
"""Otherwise: the chance of calling any instance a copy for a coincidence."""
LEAST_KINDS = 3
"""Where the usual class has fewer descriptions than this, those are the classes' patterns."""
FREE_PROPERTIES = 4
"""Values that no other description has may mark a family, if of this many properties at most."""
_FACTS_READ = 24
_HOLDERS_READ = 64
_ROWS_SAMPLED = 50_000
_FLAGS_SAMPLED = 2_000_000
_DESCRIPTIONS_AT_ONCE = 20_000

_Floats = NDArray[np.float64]
_Hashes = NDArray[np.uint64]


class _Table(NamedTuple):
    """What describes an instance: not its classes, and nothing that it alone has."""

    flags: csr_array
    properties: Numbers
    """For each flag, the property that its path starts with; -1 for a flag to leave out."""
    is_fact: NDArray[np.bool_]
    """Flags that name a value. The others follow from those, and so are no further coincidence."""
    measures: Sequence[tuple[int, Quantity, bool]]
    """Each with its property, and whether it is a fact in that sense."""

    def without(self, property: int) -> "_Table":
        properties = np.where(self.properties == property, -1, self.properties)
        measures = [each for each in self.measures if each[0] != property]
        return _Table(self.flags, properties, self.is_fact & (properties >= 0), measures)


def copies_of(kb: KnowledgeBase, flags: Flags, measures: Sequence[Quantity]) -> Numbers | None:
    """For each instance, the first of its copies, or itself. None if there are no copies."""
    table = _table_of(flags, measures)
    copies = _copies(kb, table)
    for nearly in _near_copies(kb, table, measures):
        if _repeats(nearly) > max(1.1 * _repeats(copies), kb.instance_count / 4):
            copies = nearly
    return copies


def _near_copies(
    kb: KnowledgeBase, table: _Table, measures: Sequence[Quantity]
) -> Iterator[Numbers | None]:
    """Replicates may differ in one column, such as their number, or in the last digits."""
    if (varying := _varying_property(table)) is not None:
        yield _copies(kb, table.without(varying))
    replicates = replicates_of(measures, kb.instance_count)
    if replicates is not None and not _are_patterns(kb, replicates, kb.instance_count):
        yield replicates


def _repeats(copies: Numbers | None) -> int:
    return 0 if copies is None else int(np.count_nonzero(copies != np.arange(len(copies))))


def _copies(kb: KnowledgeBase, table: _Table) -> Numbers | None:
    everyone = np.arange(kb.instance_count, dtype=np.int32)
    hashes = _hashes(table, table.flags, everyone)
    _, firsts, kinds, sizes = np.unique(
        hashes, return_index=True, return_inverse=True, return_counts=True
    )
    repeated = np.flatnonzero((sizes > 1) & (hashes[firsts] != 0))
    if not len(repeated) or _are_patterns(kb, kinds, len(firsts)):
        return None
    cautious, expected = len(firsts) * np.exp(-_surprises(table, firsts, repeated))
    extra, is_unlikely = sizes[repeated] - 1, expected < UNLIKELY
    by_chance = len(firsts) * expected[is_unlikely].sum() / max(1, is_unlikely.sum())
    is_copied = np.zeros(len(firsts), dtype=bool)
    if extra[is_unlikely].sum() > max(extra.sum() / 2, 3 * by_chance + 3):
        is_copied[repeated] = is_unlikely | (
            extra <= LARGEST_REPEAT * np.median(extra[is_unlikely])
        )
    else:
        is_copied[repeated] = cautious < FALSE_ALARMS / len(firsts)
    if not is_copied.any():
        return None
    return np.where(is_copied[kinds], firsts[kinds], everyone).astype(np.int32)


def _are_patterns(kb: KnowledgeBase, kinds: NDArray, kind_count: int) -> bool:
    """Whether most memberships are of classes whose instances are all but uniform."""
    instances, classes = pairs_of(kb.asserted)
    found = distinct(classes.astype(np.int64) * kind_count + kinds[instances]) // kind_count
    return bool(2 * np.count_nonzero(np.bincount(found)[classes] < LEAST_KINDS) > len(classes))


def _table_of(flags: Flags, measures: Sequence[Quantity]) -> _Table:
    families, numbers = flags.families, dict[object, int]()

    def number(property: object) -> int:
        return numbers.setdefault(property, len(numbers))

    # What lies beyond a neighbour that instances share follows from that neighbour.
    shared = {f.steps[0] for f in families if f.test is EndTest.NODE and f.depth == 1}
    is_value = [
        family.test <= EndTest.NODE and (family.depth == 1 or family.steps[0] not in shared)
        for family in families
    ]
    by_family = [number(family.steps[0]) if family.steps else -1 for family in families]
    properties = np.array(by_family, dtype=np.int32)[flags.family]
    for test, names in (
        (EndTest.LITERAL, [value.property for value in flags.literals]),
        (EndTest.ANY_LITERAL, flags.attributes),
    ):
        is_own = np.array([f.test is test and not f.steps for f in families], bool)[flags.family]
        properties[is_own] = np.array(list(map(number, names)), np.int32)[flags.term[is_own]]
    return _Table(
        flags.matrix,
        properties,
        np.array(is_value, dtype=bool)[flags.family] & (flags.at_least == 1),
        [
            (number(m.steps[0] if m.steps else m.scale.property), m, shared.isdisjoint(m.steps[:1]))
            for m in measures
        ],
    )


def _hashes(table: _Table, flags: csr_array, rows: Numbers) -> _Hashes:
    """Equal for equal descriptions, 0 for an empty one, and a sum over their properties."""
    hashes = flags @ (salts(np.arange(flags.shape[1])) * (table.properties >= 0))
    for position, (_, measure, _) in enumerate(table.measures):
        hashes += _measure_hashes(measure, position, rows)
    return hashes


def _measure_hashes(measure: Quantity, salt: int, rows: Numbers) -> _Hashes:
    values = measure.at(rows) + 0.0
    greatest, least = values.view(np.uint64)
    return salts(mixed(greatest + np.uint64(salt), least)) * ~np.isnan(values[0])


def salts(numbers: NDArray[np.integer]) -> _Hashes:
    """Mixed twice over, so that a sum of them stands for the set."""
    return mixed(numbers, numbers)


def _varying_property(table: _Table) -> int | None:
    """The one without which descriptions repeat the most, if that is twice as much as with it."""
    count = table.flags.shape[0]
    size = min(count, _ROWS_SAMPLED, 1 + _FLAGS_SAMPLED * count // max(1, table.flags.nnz))
    rows = np.sort(np.random.default_rng(0).choice(count, size, replace=False).astype(np.int32))
    flags = table.flags[rows]
    whole, parts = _hashes(table, flags, rows), dict[int, _Hashes]()
    holders, columns = pairs_of(flags)
    properties = table.properties[columns]
    is_common = np.bincount(properties[properties >= 0]) > len(rows) / 2
    for property in np.flatnonzero(is_common).tolist():
        parts[property] = np.zeros(len(rows), np.uint64)
        is_its = properties == property
        np.add.at(parts[property], holders[is_its], salts(columns[is_its]))
    for position, (property, measure, _) in enumerate(table.measures):
        if len(measure.instances) > count / 2:
            parts[property] = parts.get(property, 0) + _measure_hashes(measure, position, rows)
    repeats = {number: len(rows) - len(distinct(whole - part)) for number, part in parts.items()}
    best = max(repeats, key=repeats.__getitem__, default=None)
    is_telling = best is not None and repeats[best] > 2 * (len(rows) - len(distinct(whole)))
    return best if is_telling else None


def _surprises(table: _Table, firsts: NDArray[np.intp], repeated: NDArray[np.intp]) -> _Floats:
    """For the repeated descriptions, minus the log of their chance among the distinct ones.

    In the first of two lines a description counts as a sign that its own facts go together, which
    is the safe way to judge one. In the second it does not, which is right for them on average.
    """
    surprises = np.zeros((2, len(repeated)))
    for _, measure, is_fact in table.measures:
        values = measure.at(firsts.astype(np.int32))[0]
        known, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        # A few whole numbers are codes, and have flags.
        if is_fact and (len(known) > MAX_CODES or measure.scale.datatype != XSD + "integer"):
            has_value = ~np.isnan(values[repeated])
            shares = counts[known.searchsorted(values[repeated][has_value])] / len(firsts)
            surprises[:, has_value] -= np.log(shares)

    facts = table.flags[firsts][:, table.is_fact]
    by_fact, properties = facts.tocsc(), table.properties[table.is_fact]
    holders, property_count = np.diff(by_fact.indptr), properties.max(initial=0) + 1
    for start in range(0, len(repeated), _DESCRIPTIONS_AT_ONCE):
        part = slice(start, start + _DESCRIPTIONS_AT_ONCE)
        row, fact = gather(facts, repeated[part])
        size, is_own = len(repeated[part]), holders[fact] == 1
        owners = relation(row[is_own], properties[fact[is_own]], (size, property_count))
        beyond_free = (np.diff(owners.indptr) - FREE_PROPERTIES).clip(min=0)
        surprises[:, part] += math.log(len(firsts)) * np.where(beyond_free, beyond_free + 1, 0)
        row, fact = row[~is_own], fact[~is_own]
        order = np.lexsort((fact, holders[fact], row))
        row, fact = row[order], fact[order]
        rank = np.arange(len(row)) - row.searchsorted(row)
        row, fact, rank = (each[rank < _FACTS_READ] for each in (row, fact, rank))
        for line, chances in enumerate(_chances(facts, by_fact, fact, rank)):
            surprises[line, part] -= np.bincount(row, np.log(chances), size)
    return surprises


def _chances(facts: csr_array, by_fact: csc_array, fact: Numbers, rank: NDArray) -> _Floats:
    """The chance of each fact, given whichever rarer fact of its description makes it likeliest.

    Each description's facts stand together, the rarest first, and `rank` counts them. The two
    lines are those of `_surprises`.
    """
    holders = np.diff(by_fact.indptr)
    chances = np.tile(holders[fact] / facts.shape[0], (2, 1))
    read = np.minimum(holders, _HOLDERS_READ)
    later = np.arange(len(fact)).repeat(rank)
    if not len(later):
        return chances
    earlier = fact[spans(np.arange(len(fact)) - rank, rank)]
    given = distinct(earlier)
    sampled = by_fact.indices[spans(by_fact.indptr[given], read[given])]
    sample = relation(given.repeat(read[given]), sampled, facts.shape[::-1])
    together = tidy(sample.astype(np.int32) @ facts)[earlier, fact[later]]
    np.maximum.at(chances[0], later, together / read[earlier])
    np.maximum.at(chances[1], later, (together - 1) / (read[earlier] - 1))
    return chances
