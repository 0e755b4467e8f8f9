"""The links that wording calls for and the hierarchy lacks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.expressions.model import Named
from ontoloki.kb.relations import components, distinct, gather, relation
from ontoloki.kb.vetting import Vetting
from ontoloki.prediction.logistic import chance
from ontoloki.reasoning.axioms import Axiom
from ontoloki.suspects.links.analogies import Analogies, Source, log_odds_linked
from ontoloki.suspects.links.terms import Cells, Flags, Floats, Terms
from ontoloki.suspects.links.wording import is_sound

_HOPELESS = -3.0
_FEW, _FEW_FRAMED = 3, 20
_LEAST_LISTED = 0.2

# In log odds. The regression cannot learn these, as they are defined for unlinked pairs only.
_FOR_BEING_MORE_SPECIFIC = 1.5
_FOR_PARENTS_IN_COMMON = 0.5
_AGAINST_THIN_EVIDENCE = 2.0
_AGAINST_OTHER_FILLER = 1.0
_EVEN = 3.0
_SLOPE = 0.7
_SUREST = 0.98


class Gaps(NamedTuple):
    children: NDArray
    parents: NDArray
    log_odds: Floats
    matches: NDArray
    """Gaps by sources: the best match of each source, or -1."""

    def where(self, chosen: NDArray) -> "Gaps":
        return Gaps(*(column[chosen] for column in self))

    @property
    def confidence(self) -> Floats:
        return _SUREST * chance(_SLOPE * (self.log_odds - _EVEN))

    def follow_from(self, terms: Terms, others: "Gaps") -> Flags:
        implied, _ = _implying(terms, others, self.children, self.parents)
        return np.isin(np.arange(len(self.children)), implied)


def find_gaps(terms: Terms, analogies: dict[Source, Analogies], is_examined: Flags) -> Gaps:
    """The surest first. None is entailed, contradicted, or a consequence of another."""
    gaps = _unlinked(terms, analogies)
    trees = terms.kb.taxonomy.trees
    gaps = gaps.where(is_examined[gaps.children] & (trees[gaps.children] == trees[gaps.parents]))
    is_derived, is_unmet = _by_fillers(terms, gaps)
    shift = (
        _by_place(terms, gaps) - _by_thinness(analogies, gaps) - _AGAINST_OTHER_FILLER * is_unmet
    )
    gaps = gaps._replace(log_odds=gaps.log_odds + shift).where(~is_derived)
    gaps = gaps.where(gaps.confidence >= _LEAST_LISTED)
    gaps = gaps.where((-gaps.log_odds).argsort(kind="stable"))
    gaps = gaps.where(~_closes_cycle(terms, gaps))
    gaps = gaps.where(~_follows_from_another(terms, gaps))
    return gaps.where(_is_harmless_and_new(terms, gaps))


def _unlinked(terms: Terms, analogies: dict[Source, Analogies]) -> Gaps:
    """The unlinked pairs, with the log odds that pairs with such evidence are linked."""
    size = np.int64(len(terms))
    keys = {
        s: found.matches.children * size + found.matches.parents for s, found in analogies.items()
    }
    pairs = distinct(np.concatenate(list(keys.values())))
    shape = len(pairs), len(Source)
    rows, best = np.full(shape, -1), np.full(shape, -np.inf)
    for source, found in analogies.items():
        order = found.log_odds.argsort(kind="stable")
        places = pairs.searchsorted(keys[source][order])
        rows[places, source], best[places, source] = order, found.log_odds[order]
    children, parents = np.divmod(pairs, size)
    kept = (best.max(1) > _HOPELESS) & ~terms.is_under(parents, children)
    children, parents, best, rows = children[kept], parents[kept], best[kept], rows[kept]

    is_linked = terms.is_under(children, parents)
    # A part of something, or what develops from it, is named after it without being one.
    is_related = Cells(terms.fillers)(children, parents) | Cells(terms.fillers)(parents, children)
    is_open = ~is_linked & ~is_related
    for source, found in analogies.items():
        doubted = np.flatnonzero(is_open & (best[:, source] > 0))
        misread = [
            not is_sound(terms, source, found, row) for row in rows[doubted, source].tolist()
        ]
        best[doubted[np.array(misread, dtype=bool)], source] = 0

    has = np.isfinite(best)
    odds = np.where(has, best, 0)
    signs = [*has.T, *odds.clip(0).T, *odds.clip(max=0).T, best.max(1)]
    signs += [_points_into(terms, children, parents), _points_into(terms, parents, children)]
    log_odds = log_odds_linked([*signs, terms.share_named(children, parents)], is_linked)
    gaps = Gaps(children, parents, log_odds, np.where(best > 0, rows, -1))
    return gaps.where(is_open & (best.max(1) > 0))


def _by_thinness(analogies: dict[Source, Analogies], gaps: Gaps) -> Floats:
    """Synonyms are loose, and a swap that few pairs have may hold for those by accident."""
    has = gaps.matches >= 0
    swaps, rows = analogies[Source.SWAP], gaps.matches[:, Source.SWAP]
    precedents, framed = (np.append(t.linked, 0)[rows] for t in (swaps.by_core, swaps.by_frame))
    is_thin = (precedents > 0) & (precedents < _FEW) & (framed < _FEW_FRAMED)
    is_said = has[:, Source.NAME] | has[:, Source.DEFINITION]
    return _AGAINST_THIN_EVIDENCE * (~is_said & (is_thin | ~has[:, Source.SWAP]))


def _points_into(terms: Terms, ones: NDArray, others: NDArray) -> Flags:
    pairs, fillers = gather(terms.fillers, ones)
    return np.bincount(pairs, terms.is_under(fillers, others[pairs]), len(ones)) > 0


def _by_place(terms: Terms, gaps: Gaps) -> Floats:
    """A link is likelier if the term stands close to its new place already."""
    is_a, count = terms.kb.taxonomy.is_a, len(gaps.children)
    pairs, present = gather(is_a, gaps.children)
    refines = np.bincount(pairs, terms.is_under(gaps.parents[pairs], present), count) > 0
    pairs, above = gather(is_a, gaps.parents)
    lacks = np.bincount(pairs, ~terms.is_under(gaps.children[pairs], above), count) > 0
    return _FOR_BEING_MORE_SPECIFIC * refines + _FOR_PARENTS_IN_COMMON * ~lacks


def _by_fillers(terms: Terms, gaps: Gaps) -> tuple[Flags, Flags]:
    """Whether the fillers of two terms are themselves a gap, and whether they are unlinked at all.

    "Regulation of A" is under "regulation of B" once A is under B, and that is one mistake.
    """
    stated = terms.restrictions
    pairs, asked = stated.of(gaps.parents)
    both, held = stated.of(gaps.children[pairs])
    is_alike = stated.properties[held] == stated.properties[asked[both]]
    both, held = both[is_alike], held[is_alike]
    one, other = stated.fillers[held], stated.fillers[asked[both]]
    is_met = np.bincount(both, terms.is_under(one, other), len(asked)) > 0
    open_rows = np.flatnonzero(~is_met[both])
    rows, _ = _implying(terms, gaps, one[open_rows], other[open_rows])
    every = np.arange(len(gaps.parents))
    return np.isin(every, pairs[both[open_rows[rows]]]), np.isin(every, pairs[both[open_rows]])


def _implying(
    terms: Terms, gaps: Gaps, children: NDArray, parents: NDArray
) -> tuple[NDArray, NDArray]:
    """Which of these links would follow from a gap, and from which."""
    count = len(gaps.children)
    by_child = relation(gaps.children, np.arange(count), (len(terms), count))
    links, above = gather(terms.ancestors, children)
    rows, found = gather(by_child, above)
    kept = terms.is_under(gaps.parents[found], parents[links[rows]])
    return links[rows[kept]], found[kept]


def _follows_from_another(terms: Terms, gaps: Gaps) -> Flags:
    """Only a gap that is itself likely, or the likelier of the two, can stand for another."""
    implied, by = _implying(terms, gaps, gaps.children, gaps.parents)
    stands_in = (implied != by) & (gaps.log_odds[by] >= gaps.log_odds[implied].clip(max=_EVEN + 1))
    return np.isin(np.arange(len(gaps.children)), implied[stands_in])


def _is_harmless_and_new(terms: Terms, gaps: Gaps) -> Flags:
    """What the reasoner says of each, once it holds those before it."""
    kb, iris = terms.kb, terms.kb.taxonomy.iris
    if not kb.reasoner.can_infer:
        return np.ones(len(gaps.children), dtype=bool)
    links = zip(gaps.children, gaps.parents, strict=True)
    with Vetting(kb) as vetting:
        outcomes = [vetting.accept(Axiom(Named(iris[c]), Named(iris[p]))) for c, p in links]
    return np.array([not (outcome.harm or outcome.is_known) for outcome in outcomes], dtype=bool)


def _closes_cycle(terms: Terms, gaps: Gaps) -> Flags:
    """Of the gaps that would together make a cycle, all but the first."""
    is_a = terms.kb.taxonomy.is_a
    cycles = components(is_a + relation(gaps.children, gaps.parents, is_a.shape), strong=True)
    closes = cycles[gaps.children] == cycles[gaps.parents]
    _, firsts = np.unique(cycles[gaps.children[closes]], return_index=True)
    closes[np.flatnonzero(closes)[firsts]] = False
    return closes
