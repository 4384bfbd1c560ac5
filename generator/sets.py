"""Folders of one-page documents, each beside its truth."""

import json
from collections.abc import Iterator
from importlib import import_module
from io import BytesIO
from pathlib import Path
from random import Random
from typing import NamedTuple

import pypdfium2 as pdfium

from generator import engines, measure, styles
from generator.model import Page
from generator.pages import HARD, LAYOUTS, compose
from generator.publisher import Source
from generator.scans import scanned
from generator.truth import truth_of

SETS = {
    "tuning": (styles.TUNING, engines.TUNING),
    "hard": (styles.TUNING, engines.TUNING),
    "held-out-styles": (styles.HELD_OUT, engines.TUNING),
    "held-out-engine": (styles.TUNING, engines.HELD_OUT),
}
BATCH = 50  # pages for one start of an engine


class Plan(NamedTuple):
    name: str
    style: str
    engine: str
    layout: str
    page: Page


def plan(
    set_name: str,
    seed: int,
    number: int,
    engine: str = "",
    layout: str = "",
    source: Source | None = None,
) -> Plan:
    """A page depends on nothing but these arguments and the installed fonts.

    `source` gives the tables' content, in place of the made-up kinds.
    """
    rng, (own_styles, own_engines) = Random(f"{set_name}/{seed}/{number}"), SETS[set_name]
    layouts = HARD if set_name == "hard" else LAYOUTS
    layout = layout or rng.choices(list(layouts), [each.weight for each in layouts.values()])[0]
    engine = engine or rng.choices(own_engines, [engines.WEIGHTS[each] for each in own_engines])[0]
    is_freehand = engine == engines.FREEHAND
    possible = [style for style in own_styles if is_freehand or style != "typed"]
    usual = [style for style in (LAYOUTS | HARD)[layout].styles.split() if style in possible]
    keeps_to_usual = rng.random() < (0.95 if layout in ("paper", "menu", *HARD) else 0.55)
    style = rng.choice(usual if usual and keeps_to_usual else possible)
    page = compose(rng, layout, style, _fonts(engine), is_freehand, source)
    return Plan(f"{seed}-{number:05}-{layout}-{engine}", style, engine, layout, page)


def _fonts(engine: str) -> set[str]:
    fonts = measure.installed() & {*styles.PAPER, *styles.SERIF, *styles.SANS, *styles.MONO}
    if engine == "reportlab":  # it embeds TrueType outlines only
        return {family for family in fonts if measure.font_file(family).endswith(".ttf")}
    return fonts


def write_set(folder: Path, plans: list[Plan], *, scan: bool = False) -> int:
    """Write the pages that came out whole, and return how many did."""
    folder.mkdir(parents=True, exist_ok=True)
    written = 0
    for engine in sorted({plan.engine for plan in plans}):
        own = [plan for plan in plans if plan.engine == engine]
        for start in range(0, len(own), BATCH):
            for plan, document in _printed(engine, own[start : start + BATCH]):
                if (truth := truth_of(plan.page, document[0])) is None:
                    continue
                facts = {"source": "generated", "style": plan.style, "engine": engine}
                text = json.dumps(facts | {"layout": plan.layout} | truth, ensure_ascii=False)
                content = scanned(Random(plan.name), document[0]) if scan else _saved(document)
                (folder / f"{plan.name}.pdf").write_bytes(content)
                (folder / f"{plan.name}.truth.json").write_text(text, encoding="utf-8")
                written += 1
    return written


def _printed(engine: str, plans: list[Plan]) -> Iterator[tuple[Plan, pdfium.PdfDocument]]:
    typeset = import_module(f"generator.engines.{engine}").typeset
    batch = pdfium.PdfDocument(typeset([plan.page for plan in plans]))
    if len(batch) == len(plans):
        for index, plan in enumerate(plans):
            document = pdfium.PdfDocument.new()  # this also leaves the structure tree behind
            document.import_pages(batch, [index])
            yield plan, document
    elif len(plans) > 1:  # some page ran over
        yield from _printed(engine, plans[: len(plans) // 2])
        yield from _printed(engine, plans[len(plans) // 2 :])


def _saved(document: pdfium.PdfDocument) -> bytes:
    output = BytesIO()
    document.save(output)
    return output.getvalue()
