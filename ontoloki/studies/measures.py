"""Compare results with the answer key."""

from collections.abc import Iterable
from statistics import fmean
from typing import SupportsFloat

import numpy as np
from numpy.typing import NDArray

from ontoloki.expressions.model import EVERYTHING, Named, all_of
from ontoloki.kb.extension import Extensions
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import pairs_of
from ontoloki.kb.taxonomy import row_of
from ontoloki.results.document import Results
from ontoloki.results.records import Confusion
from ontoloki.scoring.statistics import kappa
from ontoloki.synthetic.control import Control

Measures = dict[str, float | None]


def changed_memberships(clean: KnowledgeBase, spoiled: KnowledgeBase) -> set[tuple[str, str]]:
    """The IRIs of each instance and class whose membership holds in only one of the two."""
    classes, instances = pairs_of(
        (clean.members > spoiled.members) + (spoiled.members > clean.members)
    )
    return {
        (clean.nodes[instance], clean.taxonomy.iris[number])
        for instance, number in zip(instances.tolist(), classes.tolist(), strict=True)
    }


def detection(
    clean: KnowledgeBase, spoiled: KnowledgeBase, suspects: Iterable[tuple[str, str]]
) -> Measures:
    """How well a ranked list of instances, each with a class, finds those that were spoiled.

    An entry is right if that very membership was changed. An instance is found only once.
    """
    changed = changed_memberships(clean, spoiled)
    planted = len({instance for instance, _ in changed})
    found: set[str] = set()
    right = []
    for instance, iri in suspects:
        if (instance, iri) not in changed:
            right.append(False)
        elif instance not in found:
            right.append(True)
            found.add(instance)
    ranks = np.flatnonzero(right) + 1
    totals: dict[str, SupportsFloat] = {
        "caught": len(ranks),
        "precision_at_k": np.count_nonzero(ranks <= planted),
        "average_precision": np.sum(np.arange(1, len(ranks) + 1) / ranks),
    }
    shares = {name: float(total) / planted if planted else None for name, total in totals.items()}
    return {"planted": planted, **shares}


def recovery(control: Control, results: Results, fresh: KnowledgeBase, share: float) -> Measures:
    """Try the learned rules on fresh instances, as they truly are and with this share scrambled.

    A class that was not scored counts as not recovered, and is left out of the other measures.
    """
    holds, count = Extensions(fresh).of, fresh.instance_count
    membership = _Memberships(fresh, control.classes[0]).chance
    exact, true_scores, covered = 0, [], []
    for planted in control.rules:
        result = results.by_iri[planted.iri]
        if result.tree is None or result.interval is None:
            continue
        context = Named(result.context) if result.context else EVERYTHING
        matched = holds(result.tree)
        wanted = holds(all_of([Named(planted.parent), planted.tree]))
        exact += np.array_equal((matched & holds(context))[:count], wanted[:count])
        true, spoiled = (
            _score(matched[:count], membership(result.iri, at), membership(result.context, at))
            for at in (0, share)
        )
        true_scores.append(true)
        # Subclasses are not drawn from the same population as the fresh individuals.
        if results.summary.mode == "individuals":
            covered.append(result.interval[0] <= spoiled <= result.interval[1])
    return {
        "recovered": exact / len(control.rules),
        "fresh_score": fmean(true_scores) if true_scores else None,
        "interval_coverage": fmean(covered) if covered else None,
    }


class _Memberships:
    """What scrambling makes of a class on average.

    One scramble of a class of twenty is as uncertain as the score that it is to check, and an
    interval that holds the truth 95 times in 100 holds such a second draw only 83 times.
    """

    def __init__(self, kb: KnowledgeBase, root: str) -> None:
        self._kb, self._asserted = kb, kb.asserted.astype(np.int8)
        self._scrambled = self._assignments(root)

    def chance(self, iri: str | None, share: float) -> NDArray[np.float64]:
        """For each instance, that it is a member afterwards. None stands for all instances."""
        if iri is None:
            return np.ones(self._kb.instance_count)
        inside = self._assignments(iri)
        lands = inside.sum() / self._scrambled.sum()
        leaves, stays_out = share * (1 - lands), 1 - share * lands
        return 1 - leaves**inside * stays_out ** (self._scrambled - inside)

    def _assignments(self, iri: str) -> NDArray[np.int8]:
        """For each instance, how many of its stated classes are this one or below it."""
        taxonomy, is_below = self._kb.taxonomy, np.zeros(len(self._kb.taxonomy), np.int8)
        is_below[row_of(taxonomy.descendants, taxonomy.numbers[iri])] = 1
        return self._asserted @ is_below


def _score(matched: NDArray[np.bool_], member: NDArray, in_context: NDArray) -> float:
    """Kappa, from each instance's chance of being in the class and in its context."""
    other = in_context - member
    counts = Confusion(
        members_matched=member[matched].sum(),
        members_missed=member[~matched].sum(),
        others_matched=other[matched].sum(),
        others_rejected=other[~matched].sum(),
    )
    return round(float(kappa(counts)), 4)
