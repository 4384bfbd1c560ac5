"""Write what follows from the commands' help and the options: `python docs/make_commands.py`.

That is commands.md, and the typed keywords in src/gridwright/keywords.py.
"""

import re
from dataclasses import fields
from pathlib import Path

import click

from gridwright.cli import main
from gridwright.cli.shared.help import flags_by_section
from gridwright.options import Options, Settings

PAGE = Path(__file__).with_name("commands.md")
KEYWORDS = Path(__file__).parents[1] / "src" / "gridwright" / "keywords.py"
OWN_PARAMETERS = {"contract", "workers", "progress"}  # of `Watches.add` or `run_batch`
INTRODUCTION = """\
# Commands

<!-- Written by docs/make_commands.py from the commands' help. Edit that help, not this page. -->

Data goes to standard output; messages and progress go to standard error. Tables, pages, rows and
columns are numbered from 1, so `R2C3` is the third cell of the grid's second row.

| Exit code | Meaning |
|---|---|
| 0 | Done |
| 1 | The document could not be read or has no table, or the result could not be written |
| 2 | A flag is wrong, or does not fit the document |
| 3 | Needs review or quarantined: `check`, `watch run`, `--contract`, `--strict`, an unread part |
"""
SHARED = """\
## Reading flags

These mirror the keywords of `gridwright.read`. A list is separated by commas, or given by repeating
the flag; put a name that holds a comma in double quotes: `--keep 'Name,"May 1, 2026"'`.
"""


def contexts(ctx):
    for name in ctx.command.list_commands(ctx):
        command = ctx.command.get_command(ctx, name)
        inner = click.Context(command, ctx, name)
        yield inner
        if isinstance(command, click.Group):
            yield from contexts(inner)


def table(heading, records):
    def escaped(text):
        return " ".join(text.split()).replace("|", r"\|")

    rows = (f"| `{escaped(flag)}` | {escaped(text)} |\n" for flag, text in records)
    return f"| {heading} | |\n|---|---|\n{''.join(rows)}"


def description(command):
    formatter = click.HelpFormatter(width=100)
    command.format_help_text(click.Context(command), formatter)
    return "".join(f"{line.removeprefix('  ')}\n" for line in formatter.getvalue().splitlines())


def section(ctx, shared):
    command, flags = ctx.command, flags_by_section(ctx.command, ctx)
    yield f"## {ctx.command_path}\n"
    yield f"`{ctx.command_path} {' '.join(command.collect_usage_pieces(ctx))}`\n"
    yield description(command)
    if examples := getattr(command, "examples", ""):
        yield f"```sh\n{examples}\n```\n"
    for heading, records in flags.items():
        own = [record for record in records if not record[0].endswith("--help")]
        if own and heading not in shared:
            yield table(heading, own)
    if flags.keys() & shared.keys():
        yield reading_flags(long_names(flags), long_names(shared))


def long_names(sections):
    flags = (flag for records in sections.values() for flag, _ in records)
    return [f"`{re.search(r'--[a-z-]+', flag)[0]}`" for flag in flags]


def reading_flags(own, shared):
    link = "[reading flags](#reading-flags)"
    taken, absent = [f for f in shared if f in own], [f for f in shared if f not in own]
    if len(taken) < len(absent):
        return f"It also takes these {link}: {', '.join(taken)}.\n"
    return f"It also takes the {link}{', except ' * bool(absent)}{', '.join(absent)}.\n"


def page():
    commands = list(contexts(click.Context(main, info_name="gridwright")))
    shared = flags_by_section(commands[0].command, commands[0])
    del shared["Options"]
    parts = [INTRODUCTION, *(part for ctx in commands for part in section(ctx, shared)), SHARED]
    return "\n".join([*parts, *(table(*flags) for flags in shared.items())])


def typed_dict(name, base, about, declared):
    yield f'\n\nclass {name}({base}, total=False):\n    """The keywords of {about}."""\n\n'
    for field in declared:
        parse = field.metadata.get("parse")
        accepts = (parse.__annotations__["given"] if parse else field.type).removesuffix(" | None")
        text = field.metadata["help"]
        if field.default is True and "flag" not in field.metadata:  # the help of --no-name
            text = f"If false: {text[0].lower()}{text[1:]}"
        accepts = accepts.replace("'", '"') + " | None" * (field.default is None)
        yield f'    {field.name}: {accepts}\n    """{text}"""\n'


def keywords():
    own = re.match(r".*?make_commands.*?\n", KEYWORDS.read_text(encoding="utf-8"), re.S)[0]
    apart = [field for field in fields(Options) if field.name in OWN_PARAMETERS]
    common = [field for field in fields(Options) if field not in apart]
    classes = [
        typed_dict("CommonOptions", "TypedDict", "every function that reads", common),
        typed_dict("ReadOptions", "CommonOptions", "`gridwright.read`", apart),
        typed_dict("WriteSettings", "TypedDict", "`gridwright.write`", fields(Settings)),
    ]
    return own + "".join(map("".join, classes))


if __name__ == "__main__":
    KEYWORDS.write_text(keywords(), encoding="utf-8", newline="\n")
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
