"""The rules of inference, compiled. They follow ELK (Kazakov, Krötzsch and Simančík, 2014).

Axioms and conclusions alike are *facts* about two numbered concepts, in a log that only grows.
Each fact in its turn is joined with those before it, so an axiom that comes late costs only what
it adds, and cutting the log short takes it back.

Unlike in ELK, links start from the restriction and not from each class that has it. What follows
from `part_of some heart` is thus worked out once, however many classes inherit it.
"""

import numpy as np
from numpy.typing import NDArray

from ontoloki.numeric.compiled import borrowing, compiled, inlined
from ontoloki.reasoning.roles import ANY, RoleTables

Table = NDArray[np.int32]
Tally = NDArray[np.int64]

# The columns of the log. A label is a kind and a role. Fact 0 is no fact, and ends every list.
LABEL, X, Y, TAG, NEXT_BY_X, NEXT_BY_Y = range(6)
COLUMNS = 6
KINDS = 16

BELOW = 0
"""X is below Y. The implications before the tag have been applied to it already."""
LINK = 1
"""The restriction X implies `role some Y`. The tag is the origin of the link."""
IMPLIES = 2
"""Whatever is below X is below Y."""
BOTH = 3
"""Whatever is below X and Y is below the tag."""
SOUGHT = 4
"""Whatever has `role some X` is below Y."""
FILLER = 5
"""Links lead to X."""
OFFERS = 6
"""Whatever has this role to the filler X is below Y."""
HAS = 7
"""The filler X has `role some Y`."""
OPEN = 8
"""A link from Y to the filler X could start a chain. Its origin stands for the role."""

# For each concept, `heads` has the last fact of each kind with it as X; then these.
BY_Y = 9
"""Added to BELOW or LINK: the last such fact with the concept as Y."""
IGNORED = 11
"""An implication that does not count for this concept."""
HEADS = 12

# The tally.
SIZE, DONE, SEEDED, IS_FULL, STEPS, SETTLED = range(6)


@inlined
def _slot(facts: Table, slots: Table, label: int, x: int, y: int) -> int:
    """Where a fact is in the hash table, or would be."""
    mixed = int(x) * 0x9E3779B1 + int(y) * 0x85EBCA77 + int(label) * 0xC2B2AE3D
    slot = (((mixed ^ (mixed >> 29)) & 0xFFFFFFFF) * 0x27D4EB2F >> 28) & (len(slots) - 1)
    while slots[slot]:
        fact = slots[slot]
        if facts[fact, Y] == y and facts[fact, X] == x and facts[fact, LABEL] == label:
            break
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@compiled
def saturate(
    facts: Table, slots: Table, heads: Table, tally: Tally, seeds: Table, roles: RoleTables
) -> None:
    """Add each seed and all that follows. If the log fills up, enlarge it and call again."""
    implies, starts, chains, results, continues = roles
    count = len(implies)

    def add(label: int, x: int, y: int, tag: int) -> None:
        _add(facts, slots, tally, label, x, y, tag)

    def find(label: int, x: int, y: int) -> int:
        return slots[_slot(facts, slots, label, x, y)]

    def offer(link: int, offered: int) -> None:
        lower, upper = facts[link, LABEL] // KINDS, facts[offered, LABEL] // KINDS
        if lower == upper or upper == ANY or (max(lower, upper) < count and implies[lower, upper]):
            add(IMPLIES, facts[link, X], facts[offered, Y], 0)

    def join(opened: int, held: int) -> None:
        cell = facts[opened, LABEL] // KINDS * count + facts[held, LABEL] // KINDS
        for position in range(starts[cell], starts[cell + 1]):
            chain = chains[position]
            add(results[chain] * KINDS + LINK, facts[opened, Y], facts[held, Y], count + chain)

    def lend(filler: int, fact: int) -> None:
        role, kind = facts[fact, LABEL] // KINDS, facts[fact, LABEL] % KINDS
        if kind == SOUGHT:
            add(role * KINDS + OFFERS, filler, facts[fact, Y], 0)
        elif role < count and continues[role]:
            add(role * KINDS + HAS, filler, facts[fact, Y], 0)

    def inherit(filler: int, upper: int) -> None:
        for kind in (SOUGHT, LINK):
            other = heads[upper, kind]
            while other:
                lend(filler, other)
                other = facts[other, NEXT_BY_X]

    while not tally[IS_FULL]:
        # One seed at a time keeps the facts about a class together in memory.
        if tally[DONE] == tally[SIZE]:
            seed, tally[SETTLED] = tally[SEEDED], tally[SIZE]
            if seed == len(seeds):
                return
            add(seeds[seed, LABEL], seeds[seed, X], seeds[seed, Y], seeds[seed, TAG])
            tally[SEEDED] += 1 - tally[IS_FULL]
            continue
        fact = tally[DONE]
        role, kind = facts[fact, LABEL] // KINDS, facts[fact, LABEL] % KINDS
        x, y, tag = facts[fact, X], facts[fact, Y], facts[fact, TAG]
        facts[fact, NEXT_BY_X], heads[x, kind] = heads[x, kind], fact
        if kind <= LINK:
            facts[fact, NEXT_BY_Y], heads[y, BY_Y + kind] = heads[y, BY_Y + kind], fact
        tally[DONE] += 1

        if kind == BELOW:
            other = heads[y, IMPLIES]
            while other and other >= tag:
                # What is settled about a parent is copied, and not worked out for each child.
                settled = heads[facts[other, Y], BELOW] if x == y else 0
                while settled:
                    if settled < tally[SETTLED]:
                        add(BELOW, x, facts[settled, Y], tally[SETTLED])
                    settled = facts[settled, NEXT_BY_X]
                if other != heads[x, IGNORED]:
                    add(BELOW, x, facts[other, Y], 0)
                other = facts[other, NEXT_BY_X]
            # A genus is in thousands of conjunctions, and a class has far fewer ancestors.
            other = _shorter(facts, heads[y, BOTH], heads[x, BELOW], NEXT_BY_X)
            while other:
                if facts[other, LABEL] == BOTH:
                    both = other if find(BELOW, x, facts[other, Y]) else 0
                else:
                    both = find(BOTH, y, facts[other, Y])
                if both:
                    add(BELOW, x, facts[both, TAG], 0)
                other = facts[other, NEXT_BY_X]
            if heads[x, FILLER]:
                inherit(x, y)
        elif kind == BOTH:
            other = _shorter(facts, heads[x, BY_Y], heads[y, BY_Y], NEXT_BY_Y)
            while other:
                if find(BELOW, facts[other, X], x + y - facts[other, Y]):
                    add(BELOW, facts[other, X], tag, 0)
                other = facts[other, NEXT_BY_Y]
        elif kind == FILLER:
            other = heads[x, BELOW]
            while other:
                inherit(x, facts[other, Y])
                other = facts[other, NEXT_BY_X]
        elif kind == OFFERS:
            other = heads[x, BY_Y + LINK]
            while other:
                offer(other, fact)
                other = facts[other, NEXT_BY_Y]
        elif kind >= HAS:
            other = heads[x, HAS + OPEN - kind]
            while other:
                join(fact if kind == OPEN else other, other if kind == OPEN else fact)
                other = facts[other, NEXT_BY_X]
        else:
            other = heads[x, BY_Y]
            while other:
                if kind == IMPLIES:
                    add(BELOW, facts[other, X], y, 0)
                elif heads[facts[other, X], FILLER]:
                    lend(facts[other, X], fact)
                other = facts[other, NEXT_BY_Y]
        if kind == LINK:
            if role < count and len(results) and starts[tag * count] < starts[(tag + 1) * count]:
                add(tag * KINDS + OPEN, y, x, 0)
            other = heads[y, OFFERS]
            while other:
                offer(fact, other)
                other = facts[other, NEXT_BY_X]
        if tally[IS_FULL]:
            tally[DONE] = fact
            _unlist(facts, heads, fact)


@borrowing
def _add(facts: Table, slots: Table, tally: Tally, label: int, x: int, y: int, tag: int) -> None:
    slot, fact = _slot(facts, slots, label, x, y), tally[SIZE]
    tally[STEPS] += 1
    if slots[slot]:
        return
    if fact == len(facts):
        tally[IS_FULL] = 1
        return
    facts[fact, LABEL], facts[fact, X], facts[fact, Y], facts[fact, TAG] = label, x, y, tag
    slots[slot], tally[SIZE] = fact, fact + 1


@inlined
def _shorter(facts: Table, one: int, other: int, column: int) -> int:
    """The head of the shorter of two lists."""
    along_one, along_other = one, other
    while along_one and along_other:
        along_one, along_other = facts[along_one, column], facts[along_other, column]
    return other if along_one else one


@borrowing
def _unlist(facts: Table, heads: Table, fact: int) -> None:
    kind = facts[fact, LABEL] % KINDS
    heads[facts[fact, X], kind] = facts[fact, NEXT_BY_X]
    if kind <= LINK:
        heads[facts[fact, Y], BY_Y + kind] = facts[fact, NEXT_BY_Y]


@compiled
def forget(facts: Table, slots: Table, heads: Table, tally: Tally, size: int) -> None:
    """Cut the log. The last fact in can leave the hash table, as no other has stepped over it."""
    for fact in range(tally[SIZE] - 1, size - 1, -1):
        if fact < tally[DONE]:
            _unlist(facts, heads, fact)
        label, x, y = facts[fact, LABEL], facts[fact, X], facts[fact, Y]
        slots[_slot(facts, slots, label, x, y)] = 0
    tally[SIZE] = tally[DONE] = size


@compiled
def look_up(facts: Table, slots: Table, wanted: Table, found: Table) -> None:
    """Give each wanted fact's place in the log. Where `found` has one already, enter it."""
    for row in range(len(wanted)):
        label, x, y = wanted[row, LABEL], wanted[row, X], wanted[row, Y]
        slot = _slot(facts, slots, label, x, y)
        found[row] = slots[slot] = slots[slot] or found[row]
