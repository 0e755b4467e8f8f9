"""Generate a control knowledge base with its answer key."""

from typing import Any

from ontoloki.base.files import StrPath
from ontoloki.synthetic.control import Control
from ontoloki.synthetic.output import write_control
from ontoloki.synthetic.recipe import Recipe


def synth(*, out: StrPath | None = None, **options: Any) -> Control:
    """Plant a rule in each class of a new hierarchy. The options are the fields of `Recipe`.

    With `out`, that folder gets `kb.ttl`, `key.json` and `scrambled.tsv`.
    """
    control = Control(Recipe.from_options(**options))
    if out is not None:
        write_control(control, out)
    return control
