"""The command line: one module a verb. Each imports its machinery only when it runs."""

import importlib
from typing import Any

import click

from ontoloki.base.garbage import seldom_collecting
from ontoloki.base.guard import guarding
from ontoloki.cli.process import as_a_process, explaining_failure
from ontoloki.cli.terminal import safe_screen
from ontoloki.version import __version__

VERBS = (
    *("evaluate", "explain", "check", "baseline", "diff", "trend", "export", "classify"),
    *("synth", "study", "similarity", "scale", "embed"),
)


class _Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in VERBS:
            return None
        return importlib.import_module(f"{__name__}.{cmd_name}").command

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        with as_a_process():
            return super().__call__(*arguments, **options)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with explaining_failure():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with explaining_failure(), seldom_collecting(until_exit=True), guarding(), safe_screen():
            return super().invoke(ctx)


@click.group(cls=_Verbs, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ontoloki")
def main() -> None:
    """Find out from the instances whether an ontology's classes are applied consistently.

    Exit status: 0 done, 1 a check failed, 2 could not run.
    """
