"""The signs that an instance belongs in a class, counted as if the instance had never been seen.

Classes are taken one at a time, so no table of traits by classes is ever held. Only the pairs that
something points to are measured, with those that are stated and a sample of the rest.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.relations import Numbers
from ontoloki.numeric.compiled import borrowing, compiled, inlined
from ontoloki.prediction.neighbours import Lines, Places

(PRIOR, SIZE, BEST_FACT, NEXT_FACT, BEST_WORD, MEAN_RATE, FACT_ODDS, WORD_ODDS, WORST_ODDS) = range(
    9
)
(HALLMARK, HALLMARKS, VOTE, NEAREST_MEMBER, COMPANY, SHARE, NEAR_ODDS, SIGN_COUNT) = range(9, 17)
MOST_HALLMARKS = 6
_TINY, _HUGE = 1e-30, 1e30


class Counts(NamedTuple):
    """The reference instances. The classes that one is stated to be in follow its other traits."""

    traits: Lines
    first_classes: Places
    """For each instance, where in `traits` its classes start."""
    members: Lines
    contexts: Numbers
    holders: Numbers
    """For each trait, how many have it."""
    is_word: NDArray[np.bool_]
    """For each trait but the classes, as are the weights."""
    weights: NDArray[np.float64]
    relatives: Lines
    """For each class, the traits that are classes above or below it."""


class Asked(NamedTuple):
    """The instances to be judged."""

    traits: Lines
    first_classes: Places
    holders: Lines
    members: Lines
    own: Numbers
    """The place of each among the reference instances, or -1."""
    admirers: Lines
    """For each reference instance, those of which it is a neighbour."""
    similarity: NDArray[np.float32]
    votes: NDArray[np.float32]
    """Beside `admirers`: the share of that instance's vote."""


class Pairs(NamedTuple):
    """Instances and classes, class by class."""

    instance: Numbers
    class_: Numbers
    is_member: NDArray[np.bool_]
    weight: NDArray[np.float32]
    """1, or for a pair from the sample, how many it stands for."""
    signs: NDArray[np.float32]


class _Scratch(NamedTuple):
    inside: Numbers
    """For each trait, the members that have it."""
    around: Numbers
    """The same for the members of the context."""
    is_around: NDArray[np.uint8]
    context: Numbers
    """The one context that is counted, or -1."""
    slot: NDArray[np.uint8]
    """For each trait, a bit if it is a hallmark."""
    seen: Places
    hallmarks: Numbers
    merits: NDArray[np.float64]
    lacking: NDArray[np.float64]
    """The odds of lacking each hallmark: for a stranger, a counted non-member, a counted member."""
    vote: NDArray[np.float32]
    closest: NDArray[np.float32]
    state: NDArray[np.uint8]
    listed: Places


_VOTED, _POINTED_TO, _STATED, _SAMPLED = range(1, 5)


def scratch_for(counts: Counts, asked: Asked) -> _Scratch:
    traits, rows = len(counts.holders), len(asked.own)
    return _Scratch(
        inside=np.zeros(traits, np.int32),
        around=np.zeros(traits, np.int32),
        is_around=np.zeros(len(counts.traits.starts), np.uint8),
        context=np.full(1, -1, np.int32),
        slot=np.zeros(traits, np.uint8),
        seen=np.zeros(traits + 1, np.uint32),
        hallmarks=np.zeros(MOST_HALLMARKS, np.int32),
        merits=np.zeros(MOST_HALLMARKS, np.float64),
        lacking=np.zeros((3, MOST_HALLMARKS), np.float64),
        vote=np.zeros(rows, np.float32),
        closest=np.zeros(rows, np.float32),
        state=np.zeros(rows, np.uint8),
        listed=np.zeros(rows + 1, np.uint32),
    )


@compiled
def measure(
    counts: Counts,
    asked: Asked,
    classes: Numbers,
    least: float,
    sample: int,
    scratch: _Scratch,
    out: Pairs,
) -> tuple[int, int]:
    """Fill `out` while a whole class is sure to fit. Returns how many classes, and pairs, are in.

    A pair is measured if a trait's rate or the neighbours' vote reaches `least`, or for a broad
    class up to twice that.
    """
    filled, rows, done = 0, len(asked.own), 0
    while done < len(classes) and filled + rows <= len(out.instance):
        target, done = classes[done], done + 1
        context = counts.contexts[target]
        if context != scratch.context[0]:
            for turn in range(2):
                _count_context(counts, context if turn else scratch.context[0], turn, scratch)
            scratch.context[0] = context
        size = _size(counts, target)
        seen = _count_traits(counts, target, size, scratch)
        bar = least * (1 + size / len(counts.traits.starts))
        listed, weight = _list_pairs(counts, asked, target, seen, bar, sample, scratch)
        for at in range(listed):
            one = scratch.listed[at]
            state = scratch.state[one]
            if state != _VOTED:
                out.instance[filled], out.class_[filled] = one, target
                out.is_member[filled] = state == _STATED
                out.weight[filled] = weight if state == _SAMPLED else 1
                _weigh(
                    counts, asked, one, size, context, state == _STATED, scratch, out.signs, filled
                )
                filled += 1
            scratch.state[one], scratch.vote[one], scratch.closest[one] = 0, 0, 0
        for at in range(seen):
            scratch.inside[scratch.seen[at]] = scratch.slot[scratch.seen[at]] = 0
    return done, filled


@inlined
def _size(counts: Counts, target: int) -> Any:
    return np.int64(counts.members.starts[target + 1] - counts.members.starts[target])


@borrowing
def _count_context(counts: Counts, context: int, is_entered: int, scratch: _Scratch) -> None:
    if context >= 0:
        for at in range(counts.members.starts[context], counts.members.starts[context + 1]):
            member = counts.members.cells[at]
            scratch.is_around[member] = is_entered
            for cell in range(counts.traits.starts[member], counts.first_classes[member]):
                scratch.around[counts.traits.cells[cell]] += 2 * is_entered - 1


@borrowing
def _count_traits(counts: Counts, target: int, size: int, scratch: _Scratch) -> int:
    """Count the members' traits, and find the hallmarks: those whose absence says most."""
    inside, hallmarks, merits, seen = scratch.inside, scratch.hallmarks, scratch.merits, 0
    for at in range(counts.members.starts[target], counts.members.starts[target + 1]):
        member = counts.members.cells[at]
        for cell in range(counts.traits.starts[member], counts.traits.starts[member + 1]):
            scratch.seen[np.uint32(seen)] = trait = counts.traits.cells[cell]
            seen += inside[trait] == 0
            inside[trait] += 1
    # A class above or below would give the answer away.
    for cell in range(counts.relatives.starts[target], counts.relatives.starts[target + 1]):
        inside[counts.relatives.cells[cell]] = 0
    for place in range(MOST_HALLMARKS):
        hallmarks[place], merits[place] = -1, 1.0
    others = len(counts.traits.starts) - 1 - size
    for at in range(seen):
        trait = scratch.seen[at]
        if 3 * inside[trait] >= size and trait < len(counts.weights):
            merit = _odds_of_lacking(inside[trait], size, counts.holders[trait], others)
            weakest = 0
            for place in range(MOST_HALLMARKS):
                if merits[place] > merits[weakest]:
                    weakest = place
            if merit < merits[weakest]:
                hallmarks[weakest], merits[weakest] = trait, merit
    for place in range(MOST_HALLMARKS):
        trait = hallmarks[place]
        if trait >= 0:
            scratch.slot[trait] = 1 << place
        for case in range(3):
            scratch.lacking[case, place] = 1
            if trait >= 0:
                other_count = max(0, others - (case == 1))
                scratch.lacking[case, place] = _odds_of_lacking(
                    inside[trait], size - (case == 2), counts.holders[trait], other_count
                )
    return seen


@borrowing
def _list_pairs(
    counts: Counts,
    asked: Asked,
    target: int,
    seen: int,
    least: float,
    sample: int,
    scratch: _Scratch,
) -> tuple[int, float]:
    """Mark the instances to measure. Returns how many are listed, and a sampled one's weight."""
    state, listed, rows = scratch.state, 0, len(asked.own)
    for cell in range(asked.members.starts[target], asked.members.starts[target + 1]):
        listed = _mark(state, scratch.listed, listed, asked.members.cells[cell], _STATED)
    for at in range(counts.members.starts[target], counts.members.starts[target + 1]):
        member = counts.members.cells[at]
        for cell in range(asked.admirers.starts[member], asked.admirers.starts[member + 1]):
            one = asked.admirers.cells[cell]
            scratch.vote[one] += asked.votes[cell]
            scratch.closest[one] = max(scratch.closest[one], asked.similarity[cell])
            mark = _POINTED_TO if scratch.vote[one] >= least else _VOTED
            listed = _mark(state, scratch.listed, listed, one, mark)
    for at in range(seen):
        trait = scratch.seen[at]
        # One holder is the instance itself, and a trait that few share has not much of a rate.
        if scratch.inside[trait] >= least * (counts.holders[trait] + 3):
            for cell in range(asked.holders.starts[trait], asked.holders.starts[trait + 1]):
                listed = _mark(
                    state, scratch.listed, listed, asked.holders.cells[cell], _POINTED_TO
                )
    drawn = min(sample, rows)
    for at in range(drawn):
        one = np.uint32((target * 7919 + at * rows // drawn) % rows)
        if state[one] <= _VOTED:
            listed = _mark(state, scratch.listed, listed, one, _SAMPLED)
    return listed, rows / max(1, drawn)


@inlined
def _mark(state: NDArray, listed: Places, count: int, one: np.uint32, mark: int) -> int:
    listed[np.uint32(count)], was = one, state[one]
    state[one] = max(was, mark)
    return count + (was == 0)


@inlined
def _odds_of_having(inside: int, holders: int, prior: float) -> float:
    """How much likelier a member is to have a trait than a non-member is."""
    members, others = holders * prior + 0.5, holders * (1 - prior) + 0.5
    return (inside + 0.5) * others / ((holders - inside + 0.5) * members)


@inlined
def _odds_of_lacking(inside: int, size: int, holders: int, others: int) -> float:
    """How much likelier a member is to lack a trait than a non-member is."""
    among_others = (others - (holders - inside) + 0.5) / (others + 1)
    return (size - inside + among_others) / (size + 1) / among_others


@inlined
def _weigh(
    counts: Counts,
    asked: Asked,
    one: int,
    size: int,
    context: int,
    is_member: bool,
    scratch: _Scratch,
    signs: NDArray[np.float32],
    at: int,
) -> None:
    is_counted = 1 if asked.own[one] >= 0 else 0
    is_inside = is_counted if is_member else 0
    size, total = size - is_inside, len(counts.traits.starts) - 1 - is_counted
    prior = (size + 0.5) / (total + 1)
    is_around, near = scratch.is_around[asked.own[one]], total
    if context >= 0:
        near = _size(counts, context) - is_around
    share = (size + 0.5) / (near + 1)
    best = following = word = rates = weights = company = 0.0
    fact_odds = word_odds = near_odds = worst = 1.0
    held = 0
    for cell in range(asked.first_classes[one], asked.traits.starts[one + 1]):
        trait = asked.traits.cells[cell]
        holders, inside = counts.holders[trait] - is_counted, scratch.inside[trait] - is_inside
        company = max(company, inside / (holders + 1.0))
    for cell in range(asked.traits.starts[one], asked.first_classes[one]):
        trait = asked.traits.cells[cell]
        holders, inside = counts.holders[trait] - is_counted, scratch.inside[trait] - is_inside
        held |= scratch.slot[trait]
        rate = inside / (holders + 1.0)
        odds = _odds_of_having(inside, holders, prior)
        if context >= 0:
            near_odds *= _odds_of_having(inside, scratch.around[trait] - is_around, share)
        else:
            near_odds *= odds
        near_odds = min(max(near_odds, _TINY), _HUGE)
        worst = min(worst, odds)
        rates += counts.weights[trait] * rate
        weights += counts.weights[trait] * holders / (holders + 1.0)
        if counts.is_word[trait]:
            word, word_odds = max(word, rate), min(max(word_odds * odds, _TINY), _HUGE)
        else:
            following, best = max(following, min(best, rate)), max(best, rate)
            fact_odds = min(max(fact_odds * odds, _TINY), _HUGE)
    hallmark = hallmarks = 1.0
    for place in range(MOST_HALLMARKS):
        odds = scratch.lacking[is_counted + is_inside, place]
        odds = 1.0 if held >> place & 1 else odds
        hallmark, hallmarks = min(hallmark, odds), hallmarks * odds
    signs[PRIOR, at], signs[SIZE, at], signs[BEST_WORD, at] = prior, size, word
    signs[BEST_FACT, at], signs[NEXT_FACT, at] = best, following
    signs[MEAN_RATE, at] = rates / weights if weights > 0 else prior
    signs[FACT_ODDS, at], signs[WORD_ODDS, at], signs[WORST_ODDS, at] = fact_odds, word_odds, worst
    signs[HALLMARK, at], signs[HALLMARKS, at] = hallmark, max(hallmarks, _TINY)
    signs[VOTE, at], signs[NEAREST_MEMBER, at] = scratch.vote[one], scratch.closest[one]
    signs[COMPANY, at], signs[SHARE, at], signs[NEAR_ODDS, at] = company, share, near_odds
