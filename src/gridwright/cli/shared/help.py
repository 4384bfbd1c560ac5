"""Help that has examples, and flags in sections."""

from collections.abc import Callable
from inspect import cleandoc
from typing import Any

import click

Callback = Callable[..., Any]
Decorator = Callable[[Callback], Callback]

_FOR_A_FORMAT = {"--to", "--json", "--format", "--csv", "-f"}


class Flag(click.Option):
    """An option that `Command` shows under a heading."""

    def __init__(self, *args: Any, section: str = "Options", **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.section = section


class Command(click.Command):
    """Use as `@click.command(cls=Command, examples="…")`."""

    def __init__(self, *args: Any, examples: str = "", **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.examples = cleandoc(examples)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Answer the usual first guesses with the right way."""
        names = {spelling for param in self.params for spelling in param.opts}
        try:
            ctx.allow_extra_args = is_for_one = "source" in names
            extra = super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if error.option_name in _FOR_A_FORMAT and (right := names & _FOR_A_FORMAT):
                ctx.fail(f"No such option {error.option_name!r}. Did you mean {min(right)!r}?")
            raise
        if extra and is_for_one and not ctx.resilient_parsing:
            ctx.fail(f"One SOURCE at a time, but {extra[0]!r} follows; `batch` reads many.")
        return extra

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.examples:
            with formatter.section("Examples"):
                formatter.write("".join(f"  {line}\n" for line in self.examples.splitlines()))
        for heading, records in flags_by_section(self, ctx).items():
            with formatter.section(heading):
                formatter.write_dl(records, col_max=26)


def flags_by_section(
    command: click.Command, ctx: click.Context
) -> dict[str, list[tuple[str, str]]]:
    """Each flag's spelling and help, by heading."""
    sections: dict[str, list[tuple[str, str]]] = {}
    for param in command.get_params(ctx):
        if isinstance(param, click.Option) and (record := param.get_help_record(ctx)):
            sections.setdefault(getattr(param, "section", "Options"), []).append(record)
    return sections
