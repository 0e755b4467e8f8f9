"""Options shared by every verb that loads a knowledge base."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from ontoloki.base.files import STANDARD_STREAM
from ontoloki.base.guard import OUTPUTS, will_read, will_write
from ontoloki.base.settings import InstanceMode
from ontoloki.cli.terminal import keep_stdout_for_output

_Command = TypeVar("_Command", bound=Callable[..., Any])


class _Path(click.Path):
    """A path that, unless it is for output, the command will not write over."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if param and param.name in OUTPUTS:
            will_write(value)
            if str(value) in (STANDARD_STREAM, "/dev/stdout"):
                keep_stdout_for_output()
        else:
            will_read(value)
        return super().convert(value, param, ctx)


PATH = _Path(path_type=Path, allow_dash=True)


class ChoiceList(click.Choice[Any]):
    """One of the choices, or several with commas between them."""

    def __init__(self, choices: Sequence[str]) -> None:
        super().__init__(choices, case_sensitive=False)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return [click.Choice.convert(self, name.strip(), param, ctx) for name in value.split(",")]


_LOADING = (
    click.option(
        "--instances",
        type=click.Choice(get_args(InstanceMode)),
        help="What counts as an instance. By default subclasses do, if individuals are lacking.",
    ),
    click.option("--catalog", type=PATH, help="The catalog-v001.xml that locates imports."),
    click.option("--language", metavar="TAG", help="The language of labels.  [default: en]"),
    click.option(
        "--prefix", "prefixes", multiple=True, metavar='"ex: IRI"', help="Add a CURIE prefix."
    ),
    click.option(
        "--columns",
        multiple=True,
        metavar='"FILE: COLUMN=ROLE, ..."',
        help="What a table's columns are for: instance, class, label, fact, not, ignore and more.",
    ),
    click.option(
        "--type-property",
        "type_properties",
        multiple=True,
        metavar="NAME",
        help="A property that states a membership, as rdf:type does.",
    ),
    click.option(
        "--subclass-property",
        "subclass_properties",
        multiple=True,
        metavar="NAME",
        help="A property that leads from a class to its parent.",
    ),
    click.option(
        "--evidence-code",
        "evidence_codes",
        multiple=True,
        metavar="CODE",
        help="Keep only annotations with these evidence codes.",
    ),
    click.option(
        "--exclude-evidence-code",
        "exclude_evidence_codes",
        multiple=True,
        metavar="CODE",
        help="Leave out annotations with this evidence code, such as IEA.",
    ),
    click.option(
        "--aspect", "aspects", multiple=True, metavar="P|F|C", help="Keep only these aspects."
    ),
    click.option(
        "--qualifier",
        "qualifiers",
        multiple=True,
        metavar="NAME",
        help="Count contributes_to, colocalizes_with or acts_upstream_of as a membership; or all.",
    ),
    click.option("--reason", is_flag=True, default=None, help="Run HermiT first. Needs Java."),
)


def loading_options(command: _Command) -> _Command:
    for option in reversed(_LOADING):
        command = option(command)
    return command


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that were typed, so that each default stands in one place, the settings."""
    return {key: value for key, value in options.items() if value is not None and value != ()}
