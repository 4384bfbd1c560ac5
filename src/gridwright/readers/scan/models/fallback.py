"""Where the user has asked for models: their rival grids, and the tables that only they find."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse

from gridwright.core.findings import Finding, Position
from gridwright.core.grid import Box
from gridwright.core.items import FoundTable, Item, found_tables, is_near_miss
from gridwright.layout.page import holds_centre
from gridwright.options import Options
from gridwright.readers.scan.image.coordinates import outline
from gridwright.readers.scan.models.page_image import PageImage
from gridwright.readers.scan.models.vision import client, grounding, replies
from gridwright.readers.scan.ocr.doubts import with_doubts

_CAPTION_ROOM, _MARGIN = 4, 1  # around a table that is sent to the vision model, in text sizes
# The model is shown the table's own area, so it settles no doubt about where that ends.
_OF_THE_GRID = {"uncertain_rows", "uncertain_columns", "uncertain_spans", "uncertain_header"}


def consult_models(items: list[Item], image: PageImage, options: Options) -> list[Item]:
    options = options.updated(progress=None, rules=())  # opinions have to pickle
    if options.vision_url:
        client.endpoint(options)
    items = [_with_opinions(i, image, options) if isinstance(i, FoundTable) else i for i in items]
    if options.table_model and not options.area:
        items = _with_found(items, list(_detected(items, image, options)))
    may_have = any(map(is_near_miss, items)) or not image.has_own_text or not image.page.words
    if options.vision_url and may_have and not found_tables(items):
        items = _with_found(items, _vision_tables(image, options.area or image.area, options))
    return items


def _with_found(items: list[Item], found: Sequence[Item]) -> list[Item]:
    return [*(filterfalse(is_near_miss, items) if found_tables(found) else items), *found]


def _with_opinions(table: FoundTable, image: PageImage, options: Options) -> FoundTable:
    kinds = ((options.table_model, _ModelGrid), (options.vision_url, _VisionReading))
    opinions = [
        kind(image, outline(table.grid, image.page), options) for wanted, kind in kinds if wanted
    ]
    return table._replace(second_opinions=(*table.second_opinions, *opinions))


def _detected(items: list[Item], image: PageImage, options: Options) -> Iterator[FoundTable]:
    from gridwright.readers.scan.models.transformer.grids import find_areas, model_grid

    taken = [outline(table.grid, image.page) for table in found_tables(items)]
    for area in find_areas(image, options):
        is_new = not any(holds_centre(area, other) or holds_centre(other, area) for other in taken)
        if is_new and (table := model_grid(image, area, options)):
            taken.append(area)
            message = "only Table Transformer takes this for a table"
            yield with_doubts(table._replace(findings=(Finding("model_table", "doubt", message),)))


def _vision_tables(image: PageImage, area: Box, options: Options) -> list[Item]:
    """The vision model's tables in an area, or the finding that says why there are none."""
    picture, area = image.crop(area)
    try:
        tables = replies.tables_in(client.ask(replies.QUESTION, picture, options), options)
    except client.NoAnswer as reason:
        message = f"page {image.page.number}: no reading from the vision model, as {reason}"
        return [Finding("vision_failed", "doubt", message)]
    words = image.words_in(area)
    return [grounding.grounded(table, words, image.page) for table in tables]


def _in_place_of(found: FoundTable, rival: FoundTable) -> FoundTable:
    caption = found.caption or rival.caption
    return found._replace(
        grid=rival.grid, findings=rival.findings, caption=caption, confidence=None
    )


def _shape(table: FoundTable) -> list[tuple[object, ...]]:
    return [(*cell[:4], "".join(cell.text.split())) for cell in table.grid.cells() if cell.text]


@dataclass(frozen=True)
class _ModelGrid:
    image: PageImage
    area: Box
    options: Options

    def __call__(self, found: FoundTable, doubted: Sequence[Position]) -> FoundTable | None:
        from gridwright.readers.scan.models.transformer.grids import model_grid

        options = self.options
        is_given = options.column_lines or options.row_lines
        unread = {cell for f in found.findings if f.kind == "hard_to_read" for cell in f.cells}
        if is_given or len(found.pages) > 1 or (doubted and unread.issuperset(doubted)):
            return None
        if not (rival := model_grid(self.image, self.area, options)):
            return None
        others = tuple(finding for finding in found.findings if finding.kind not in _OF_THE_GRID)
        if _shape(rival) == _shape(found):  # two ways to the same grid settle it
            return found._replace(findings=others)
        message = "the rows and columns are Table Transformer's; geometry gave others"
        findings = [Finding("model_grid", "doubt", message)]
        findings += [finding for finding in others if not finding.cells]
        return _in_place_of(found, with_doubts(rival._replace(findings=tuple(findings))))


@dataclass(frozen=True)
class _VisionReading:
    image: PageImage
    area: Box
    options: Options

    def __call__(self, found: FoundTable, doubted: Sequence[Position]) -> FoundTable | None:
        words = self.image.words_in(self.area)
        if len(found.pages) > 1 or not words:
            return None
        (left, top, right, bottom), size = self.area, words[len(words) // 2].size
        margin = _MARGIN * size
        around = left - margin, top - _CAPTION_ROOM * size, right + margin, bottom + margin
        match _vision_tables(self.image, around, self.options):
            case [Finding() as failure]:
                return found._replace(findings=(*found.findings, failure))
            case [FoundTable() as rival]:
                if self.image.has_own_text and not grounding.keeps_text(rival, words):
                    return None
                findings = rival.findings + grounding.omissions(rival, found.grid.texts)
                return _in_place_of(found, rival._replace(findings=findings))
        return None
