"""Show a verb's settings as ordinary keywords in `help`, in notebooks and to `inspect`."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast, get_args, get_type_hints

from msgspec.structs import asdict

from ontoloki.base.settings import Options

_Verb = TypeVar("_Verb", bound=Callable[..., object])


def spelled_out(*groups: type[Options], **own_defaults: object) -> Callable[[_Verb], _Verb]:
    """Put the keys of ``**options: Unpack[...]`` in the signature, with these groups' defaults.

    Editors read the `TypedDict` themselves. This is for whatever looks at the running function.
    """
    defaults = {name: value for group in groups for name, value in asdict(group()).items()}
    defaults |= own_defaults

    def spell_out(verb: _Verb) -> _Verb:
        signature = inspect.signature(verb, eval_str=True)
        *named, rest = signature.parameters.values()
        named += [
            inspect.Parameter(name, rest.KEYWORD_ONLY, default=defaults.get(name), annotation=kind)
            for name, kind in get_type_hints(*get_args(rest.annotation)).items()
        ]
        cast(Any, verb).__signature__ = signature.replace(parameters=named)
        return verb

    return spell_out
