"""The shape of a control's class tree. No class is an only child, with nothing to be told from."""

import numpy as np

from ontoloki.base.errors import SettingsError
from ontoloki.synthetic.recipe import MAX_CLASSES, Recipe

_USUAL_CLASSES = 25
_USUAL_BRANCHING = 5


def parents_of(recipe: Recipe) -> list[int]:
    """The parent of each class, level by level. The root comes first and is its own parent."""
    parents, level = [0], [0]
    for born in _level_sizes(recipe):
        fertile = level[: born // 2]
        level = list(range(len(parents), len(parents) + born))
        parents += sorted(fertile[child % len(fertile)] for child in range(born))
    return parents


def _level_sizes(recipe: Recipe) -> list[int]:
    classes, depth, branching = recipe.classes, recipe.depth, recipe.branching
    if depth is None:
        return _filled(classes or _USUAL_CLASSES, branching or _USUAL_BRANCHING)
    if branching is None:
        return _spread(classes or _USUAL_CLASSES, depth)
    room = sum(branching**level for level in range(depth + 1))
    shape = f"depth {depth} and branching {branching}"
    if classes is None and room > MAX_CLASSES:
        raise SettingsError(f"{shape} give more than {MAX_CLASSES:,} classes")
    sizes = _filled(classes or room, branching)
    if len(sizes) != depth:
        raise SettingsError(f"{classes} classes do not make a tree of {shape}; leave one out")
    return sizes


def _filled(classes: int, branching: int) -> list[int]:
    sizes, left = [1], classes - 1
    while left > 1:
        sizes.append(min(left, sizes[-1] * branching))
        left -= sizes[-1]
    sizes[-1] += left
    return sizes[1:]


def _spread(classes: int, depth: int) -> list[int]:
    """Two classes on each level, and the rest in numbers that grow by a steady factor."""
    spare = classes - 1 - 2 * depth
    if spare < 0:
        raise SettingsError(f"{classes} classes do not reach depth {depth}")
    growth = np.cumsum(np.geomspace(1, classes, depth + 1)[1:] - 1)
    return (2 + np.diff(np.rint(spare * growth / growth[-1]), prepend=0)).astype(int).tolist()
