"""Markdown, as GitHub shows it: pipe tables and tables in HTML, read as the page it makes."""

import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from gridwright.core.content import Content
from gridwright.core.findings import Finding, counted
from gridwright.core.items import Item
from gridwright.options import Options
from gridwright.readers import html
from gridwright.readers.detect import JIRA_HEADER
from gridwright.readers.text.delimited.decoding import decoded

_FRONT_MATTER = re.compile(r"\A---\r?\n(?=\w[^\n]*:)(?s:.*?)\n---\r?\n")
_PIPE = re.compile(r"(?<!\\)\|")


def read(content: Content, options: Options) -> Iterator[Item]:
    text, findings = decoded(content)
    text = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), text)
    text = JIRA_HEADER.sub(_as_pipe_header, text)
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(text)
    page = parser.renderer.render(tokens, parser.options, {})
    yield from html.read(Content(page.encode(), content.name, "text/html; charset=utf-8"), options)
    yield from findings
    if long := _long_rows(tokens, re.split(r"\r\n?|\n", text)):
        message = (
            f"{counted(len(long), 'row')} with more cells than the header, first on line "
            rf"{long[0]}; Markdown drops the rest, so write a | inside a cell as \|"
        )
        yield Finding("long_row", "doubt", message)


def _as_pipe_header(header: re.Match[str]) -> str:
    """Jira and Confluence double the pipes of a header, and draw no line under it."""
    return f"|{header[1].replace('||', '|')}\n|{'-|' * header[1].count('||')}"


def _long_rows(tokens: Sequence[Token], lines: list[str]) -> list[int]:
    long, width = [], 0
    for token in tokens:
        width = 0 if token.type == "table_open" else width + (token.type == "th_open")
        if token.type == "tr_open" and token.map and width:
            cells = _PIPE.split(lines[token.map[0]].lstrip("> \t").removeprefix("|"))
            long += [token.map[0] + 1] if "".join(cells[width:]).strip() else []
    return long
