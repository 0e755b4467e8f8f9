"""What tells a missing link from a sound exception to its pattern, in log odds.

A hierarchy shows neither, so these weights cannot be learnt from it. They were chosen on a
model's reading of the links that GO lacked in 2019 and on those that its curators then added.
"""

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.cells import Cells
from ontoloki.kb.relations import Flags, gather
from ontoloki.prediction.logistic import Floats
from ontoloki.suspects.links.analogies import Analogies, Source
from ontoloki.suspects.links.gaps import Gaps
from ontoloki.suspects.links.terms import Terms, least_large

_LARGE_BRANCH, _SMALLEST_BRANCH = 100, 30
_FEW, _MANY = 3, 10


def circumstances(terms: Terms, analogies: dict[Source, Analogies], gaps: Gaps) -> Floats:
    children, parents = gaps[:2]
    pairs, present = gather(terms.kb.taxonomy.is_a, children)
    refines = np.bincount(pairs, terms.is_under(parents[pairs], present), len(children)) > 0
    pairs, above = gather(terms.ancestors, parents)
    new_ancestors = np.bincount(pairs, ~terms.is_under(children[pairs], above), len(children))
    return (
        refines * (0.5 + 0.5 * gaps.log_odds).clip(1, 3)
        + 0.5 * (new_ancestors == 1)
        + 1.0 * terms.share_named(children, parents)
        - 0.5 * np.log(terms.sizes[children]).clip(max=3)
        - 2.0 * _joins_strangers(terms, children, parents)
        + _by_evidence(terms, analogies, gaps, new_ancestors)
    )


def _by_evidence(
    terms: Terms, analogies: dict[Source, Analogies], gaps: Gaps, new_ancestors: NDArray
) -> Floats:
    """A parent's own name counts most, then a swap, and a synonym least."""
    swaps, named = analogies[Source.SWAP], analogies[Source.NAME]
    by_swap, by_name = gaps.matches[:, Source.SWAP], gaps.matches[:, Source.NAME]
    is_in_name, is_cut = _at(named.is_label, by_name), _at(swaps.is_label, by_swap)
    is_said = is_in_name | (gaps.matches[:, Source.DEFINITION] >= 0)
    linked, unlinked = (_at(side, by_name) for side in named.by_core[:2])
    precedents = _at(swaps.by_core.linked, by_swap)

    starts, ends = (_at(side, by_swap) for side in swaps.matches[3:])
    shortens = terms.names.lengths[gaps.children] > terms.names.lengths[gaps.parents]
    # "Secondary alcohol synthesis" is not "secondary metabolism": the swap cut a phrase in two.
    straddles = (starts > 0) & (ends > starts + 1) & shortens & ~_at(swaps.is_at_home, by_swap)
    # What holds for some of a term's own subclasses need not hold for the term.
    example = _at(swaps.matches.children[swaps.by_core.example], by_swap)
    is_converse = terms.is_under(example, gaps.children) & (precedents <= _FEW)
    thinness = 3.0 / precedents.clip(1) ** 2 + 1.5 * straddles + 1.5 * is_converse
    return np.select(
        [is_said, is_cut, by_swap >= 0],
        [
            is_in_name * (0.75 * ((linked >= _MANY) & (linked >= 5 * unlinked)) - (linked == 0)),
            -1.5 * (precedents == 0),
            -0.3 - 0.5 * np.log(new_ancestors) - thinness,
        ],
        -2.5,
    )


def _at(values: NDArray, rows: NDArray) -> NDArray:
    """Row -1 gives 0."""
    return np.append(values, values.dtype.type(0))[rows]


def _joins_strangers(terms: Terms, children: NDArray, parents: NDArray) -> Flags:
    """Whether a link would put a term in two large branches that have no term in common.

    Words that are alike across such a divide are often used in two senses.
    """
    own, new = _branch_apart(terms, children, parents), _branch_apart(terms, parents, children)
    tops, places = np.unique(np.stack((own, new)), return_inverse=True)
    joins = np.flatnonzero(np.diff(terms.kb.taxonomy.is_a.indptr) > 1)
    within = terms.ancestors[joins][:, tops]
    meet = Cells(within.T.tocsr() @ within)(*places.reshape(2, -1))
    return ~meet & (np.minimum(terms.sizes[own], terms.sizes[new]) >= _SMALLEST_BRANCH)


def _branch_apart(terms: Terms, ones: NDArray, others: NDArray) -> NDArray:
    pairs, above = gather(terms.ancestors, ones)
    sizes = terms.sizes[above] * ~terms.is_under(others[pairs], above)
    return least_large(pairs, above, sizes, _LARGE_BRANCH, len(terms))
