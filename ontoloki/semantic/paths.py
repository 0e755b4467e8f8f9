"""Measures that count the links between two classes and the depth at which they meet."""

from functools import cached_property

import numpy as np

from ontoloki.semantic.hierarchy import RootedHierarchy
from ontoloki.semantic.measure import Items, Scores
from ontoloki.semantic.overlap import Meet


def closeness(distance: Scores) -> Scores:
    """The one way that a distance becomes a similarity."""
    return 1 / (1 + distance)


class Paths:
    """Each public method takes two sides and is a formula or a part of one."""

    def __init__(self, hierarchy: RootedHierarchy, alpha: float = 1, beta: float = 1) -> None:
        self.hierarchy, self._powers = hierarchy, (alpha, beta)
        self.deepest = hierarchy.greatest_depth
        # No path is this long, so one number can rank ancestors by depth and then by path.
        self._depth_worth = 2.0 * self.deepest

    def edges(self, a: Items, b: Items) -> Scores:
        """The fewest links up from one class to a common ancestor and down to the other."""
        return -self._nearest(a, b)

    def subsumer(self, a: Items, b: Items) -> tuple[Scores, Scores]:
        """The depth of the deepest common ancestor, and the links from both classes to it."""
        worth = self._lowest(a, b)
        depth = np.ceil(worth / self._depth_worth)
        return depth, depth * self._depth_worth - worth

    def specificity(self, a: Items, b: Items) -> Scores:
        """Al-Mubaid's CSpec: the levels that the hierarchy has below the subsumer."""
        return self.deepest - self.subsumer(a, b)[0]

    def rada(self, a: Items, b: Items) -> Scores:
        return closeness(self.edges(a, b))

    def wu_palmer(self, a: Items, b: Items) -> Scores:
        depth, links = self.subsumer(a, b)
        return 2 * depth / (links + 2 * depth)

    def leacock_chodorow(self, a: Items, b: Items) -> Scores:
        return np.log(2 * self.deepest / (self.edges(a, b) + 1))

    def li(self, a: Items, b: Items) -> Scores:
        return np.exp(-0.2 * self.edges(a, b)) * np.tanh(0.6 * (self.subsumer(a, b)[0] - 1))

    def choi_kim(self, a: Items, b: Items) -> Scores:
        depth, longest = self.hierarchy.depth, max(2 * (self.deepest - 1), 1)
        return (1 - self.edges(a, b) / longest) * (1 - abs(depth[a] - depth[b]) / self.deepest)

    def al_mubaid_nguyen(self, a: Items, b: Items) -> Scores:
        alpha, beta = self._powers
        return closeness(np.log1p(self.edges(a, b) ** alpha * self.specificity(a, b) ** beta))

    def nguyen_al_mubaid(self, a: Items, b: Items) -> Scores:
        return closeness(np.log2(self.edges(a, b) * self.specificity(a, b) + 2))

    @cached_property
    def _nearest(self) -> Meet:
        return Meet(self.hierarchy, np.zeros(self.hierarchy.size), step=1.0)

    @cached_property
    def _lowest(self) -> Meet:
        return Meet(
            self.hierarchy, self.hierarchy.depth.astype(float) * self._depth_worth, step=1.0
        )
