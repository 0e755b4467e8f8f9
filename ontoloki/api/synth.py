"""Generate a control knowledge base with its answer key."""

from typing import Unpack

from ontoloki.api.keywords import spelled_out
from ontoloki.base.files import StrPath
from ontoloki.synthetic.control import Control
from ontoloki.synthetic.output import write_control
from ontoloki.synthetic.recipe import Recipe, RecipeKeywords


@spelled_out(Recipe)
def synth(*, out: StrPath | None = None, **options: Unpack[RecipeKeywords]) -> Control:
    """Plant a rule in each class of a new hierarchy.

    Args:
        out: A folder for kb.ttl, key.json and scrambled.tsv.
        instances: How many to make.
        classes, depth, branching: The hierarchy. Any two fix the third; by default 25 classes.
        rules: The kinds of rule to plant.
        imbalance: How many times more instances the largest class gets than the smallest.
        outside: The share of instances kept for the root alone, which makes other classes rare.
        multiple: The share of instances that draw a second class.
        noise_features: Facts on each instance that have nothing to do with its class.
        missing: The share of facts left out.
        scrambled: The share of assignments that are dealt out again at random.
        dependence, group_size: How rows depend on each other, and in groups of how many.
        seed, draw: Another seed gives other rules; another draw, other instances of the same.

    Example:
        >>> control = ontoloki.synth(classes=7, instances=210, rules="conjunction")
        >>> ontoloki.evaluate(control.knowledge_base()).summary.score
        1.0
    """
    control = Control(Recipe.from_options(**options))
    if out is not None:
        write_control(control, out)
    return control
