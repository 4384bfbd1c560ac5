"""One part of a Word document, such as its body or a header, rewritten as Word shows it.

Tracked changes are accepted, and whatever shows a character becomes a `w:t`. After that, the text
of any element is that of its `w:t` elements.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import dropwhile, takewhile

from lxml import etree

from gridwright.readers.office.package import (
    Element,
    Package,
    local_name,
    may_hold,
    parse_count,
    parse_xml,
)
from gridwright.readers.office.runs import displayed_text, equation, joined
from gridwright.readers.text_marks import END, LEVEL, mark_raised
from gridwright.readers.word.lists import roman
from gridwright.readers.word.styles import (
    WordStyles,
    attribute,
    is_moved,
    is_on,
    properties,
    value,
)
from gridwright.text.symbol_fonts import SYMBOL_FONTS

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_FORMER = [f"{name}PrChange" for name in ("r", "p", "tc", "tr", "tbl")]
_NOT_SHOWN = "del", "moveFrom", "rt", "Fallback", *_FORMER
_EFFECTS = "vertAlign", "position", "strike", "dstrike", "vanish"
_USUAL_SIZE = 20  # half points


class Story:
    def __init__(self, package: Package, part: str, styles: WordStyles) -> None:
        data = package.read(part)
        self.root, self.links, self.styles = parse_xml(data), package.links(part), styles
        self.w = self.root.tag.partition("}")[0] + "}"  # the namespace, which Strict files change
        self.paragraph_tag, self.table_tag, self.text_tag = (self.w + n for n in ("p", "tbl", "t"))
        self.nested: dict[Element, list[Element]] = defaultdict(list)  # the tables in each table
        # By the table that refers to them, or None: each note's kind, name and mark.
        self.references: dict[Element | None, list[tuple[str, str, str]]] = defaultdict(list)
        self.list_items: list[Element] = []  # the paragraphs that may be numbered
        self.list_items_by_cell: dict[Element | None, Element] = {}  # the first in each
        self.roles: dict[Element, tuple[int, bool]] = {}  # of headings and captions
        self.hiding: set[Element] = set()  # the cells that lost hidden text
        self.embedded: Counter[str] = Counter()  # the other files in it, by their kind
        self._styled_runs: dict[Element, None] = {}  # in order
        self._references: list[Element] = []
        self._open_fields: list[_Field] = []
        self._rewrite(has_symbol_fonts=may_hold(data, b"dings", b"Symbol", b"Marlett"))

    def text(self, paragraph: Element) -> str:
        """With raised text between marks, and white space not yet folded."""
        return joined([piece.text or "" for piece in paragraph.iter(self.text_tag)])

    def paragraphs_text(self, holder: Element) -> str:
        return "\n".join(map(self.text, holder.iter(self.paragraph_tag)))

    def around(self, element: Element, name: str) -> Element | None:
        return next(element.iterancestors(self.w + name), None)

    def replace_by_paragraph(self, element: Element, text: str) -> Element:
        paragraph = element.makeelement(self.paragraph_tag)
        etree.SubElement(paragraph, self.text_tag).text = text
        element.getparent().replace(element, paragraph)
        return paragraph

    def _rewrite(self, *, has_symbol_fonts: bool) -> None:
        steps = {
            **dict.fromkeys(_CHARACTERS, self._character),
            **dict.fromkeys(("sym", "symEx"), self._symbol),  # the second is an emoji
            **dict.fromkeys(_EFFECTS, self._effect),
            **dict.fromkeys(("pStyle", "rStyle"), self._style),
            **dict.fromkeys(("footnoteReference", "endnoteReference"), self._references.append),
            **dict.fromkeys(("altChunk", "OLEObject"), self._embedded),
            **({"rFonts": self._font} if has_symbol_fonts else {}),  # nearly every run has one
            "numId": self._list_item,
            "outlineLvl": self._heading,
            "oMath": self._equation,
            "fldChar": self._field,
            "txbxContent": self._text_box,
            "tbl": self._table,
        }
        found = self._find(*steps, *_NOT_SHOWN)
        if not_shown := [element for name, element in found if name not in steps]:
            for element in not_shown:
                self._remove(element)
            found = self._find(*steps)
        for name, element in found:
            steps[name](element)
        for run in self._styled_runs:
            self._apply_effects(run)
        self._number_references()

    def _find(self, *names: str) -> list[tuple[str, Element]]:
        found = self.root.iter(["{*}" + name for name in names])
        return [(element.tag.rpartition("}")[2], element) for element in found]

    def _remove(self, element: Element) -> None:
        """Among the properties of a row, `w:del` deletes the row; of a paragraph, its end."""
        parent = element.getparent()
        parent.remove(element)
        if local_name(element) not in ("del", "moveFrom") or (owner := parent.getparent()) is None:
            return
        if local_name(parent) == "trPr":
            owner.clear()
            owner.tag = "deleted"
        elif local_name(parent) == "rPr" and local_name(owner) == "pPr":
            self._join_next(owner.getparent())

    def _join_next(self, paragraph: Element) -> None:
        """The two are one, with the properties of the second."""
        following = next(paragraph.itersiblings(self.paragraph_tag, self.table_tag), None)
        if following is not None and following.tag == self.paragraph_tag:
            etree.strip_elements(paragraph, self.w + "pPr")
            following[:0] = list(paragraph)

    def _write(self, element: Element, text: str) -> None:
        element.tag, element.text = self.text_tag, text

    def _character(self, element: Element) -> None:
        if element.getparent().tag == self.w + "r":  # and not a paragraph's tab stop
            self._write(element, _CHARACTERS[local_name(element)])

    def _symbol(self, element: Element) -> None:
        given = {name.rpartition("}")[2]: text for name, text in element.items()}
        code = max(int(given.get("char", "20"), 16), 0x20)
        self._write(element, displayed_text(chr(code), given.get("font", "")))

    def _equation(self, element: Element) -> None:
        text = equation(element)
        element.clear()
        element.tag = self.w + "r"
        etree.SubElement(element, self.text_tag).text = text

    def _field(self, element: Element) -> None:
        """A field's code may hold the results of other fields, which are not shown."""
        step, fields = attribute(element, "fldCharType"), self._open_fields
        if step == "begin":
            if fields:
                fields[-1].holds_others = True
            fields.append(_Field(element))
            self._write(element, _form_value(element))
        elif fields:
            field = fields[-1] if step == "separate" else fields.pop()
            for piece in self._between(field.start, element) if field.hides_results else ():
                piece.text = ""
            field.is_code = False

    def _between(self, start: Element, end: Element) -> Iterator[Element]:
        """The texts after one element and before another, within their cell or paragraph."""
        shared = set(start.iterancestors(self.w + "tc", self.paragraph_tag))
        for holder in [each for each in end.iterancestors() if each in shared][:1]:
            pieces = dropwhile(lambda each: each is not start, holder.iter(self.text_tag, end.tag))
            yield from list(takewhile(lambda each: each is not end, pieces))[1:]

    def _effect(self, setting: Element) -> None:
        if (run := setting.getparent().getparent()) is not None and run.tag == self.w + "r":
            self._styled_runs[run] = None

    def _font(self, setting: Element) -> None:
        if setting.get(self.w + "ascii") in SYMBOL_FONTS:
            self._effect(setting)

    def _style(self, setting: Element) -> None:
        has_role, is_numbered, has_effects = self.styles.traits(setting.get(self.w + "val", ""))
        if has_role:
            self._heading(setting)
        if is_numbered:
            self._list_item(setting)
        if has_effects and (owner := setting.getparent().getparent()) is not None:
            self._styled_runs.update(dict.fromkeys(owner.iter(self.w + "r")))

    def _heading(self, setting: Element) -> None:
        if (paragraph := self.around(setting, "p")) is not None:
            self.roles[paragraph] = self.styles.role(paragraph)

    def _list_item(self, setting: Element) -> None:
        paragraph = self.around(setting, "p")
        if paragraph is not None and paragraph not in self.list_items[-1:]:
            self.list_items.append(paragraph)
            self.list_items_by_cell.setdefault(self.around(paragraph, "tc"), paragraph)

    def _apply_effects(self, run: Element) -> None:
        settings = self.styles.of_run(run)
        effects = self.styles.effects(settings)
        if is_moved(settings) and self._looks_like_script(run):
            is_down = value(settings, "position").startswith("-")
            effects = effects._replace(is_raised=not is_down, is_lowered=is_down)
        for piece in run.iter(self.text_tag):
            text = piece.text or ""
            piece.text = effects.show(text)
            if effects.is_hidden and text.strip():
                self.hiding.add(self.around(run, "tc"))

    def _looks_like_script(self, run: Element) -> bool:
        """Text as large as that before it is only moved to sit better."""
        for before in run.itersiblings(run.tag, preceding=True):
            if text := "".join(before.itertext(self.text_tag)):
                return self._size(run) < self._size(before) or text.endswith((END, LEVEL))
        return False

    def _size(self, run: Element) -> int:
        return parse_count(value(self.styles.of_run(run), "sz"), 0) or _USUAL_SIZE

    def _number_references(self) -> None:
        numbers: Counter[str] = Counter()
        for element in self._references:
            kind, mark = local_name(element).removesuffix("Reference"), ""
            name = attribute(element, "id")
            if not is_on(attribute(element, "customMarkFollows")):
                numbers[kind] += 1
                mark = (str if kind == "footnote" else roman)(numbers[kind])
                self._write(element, mark_raised(mark, is_reference=True))
            self.references[self.around(element, "tbl")].append((kind, name, mark))

    def _embedded(self, element: Element) -> None:
        if local_name(element) == "altChunk":
            self.embedded["embedded document"] += 1
        elif element.get("ProgID", "").startswith("Excel.Sheet"):
            self.embedded["embedded workbook"] += 1

    def _text_box(self, box: Element) -> None:
        """It is no part of a cell or a paragraph, and follows the one that it is anchored in."""
        outward = box.iterancestors(self.paragraph_tag, self.table_tag, box.tag)
        for anchor in list(takewhile(lambda each: each.tag != box.tag, outward))[-1:]:
            *_, last = anchor, *takewhile(lambda each: each.tag == box.tag, anchor.itersiblings())
            last.addnext(box)

    def _table(self, table: Element) -> None:
        """Some programs put one inside a paragraph, which it then follows."""
        if (outer := self.around(table, "tbl")) is not None:
            self.nested[outer].append(table)
        elif self.around(table, "p") is not None:
            table.addprevious(box := table.makeelement(self.w + "txbxContent"))
            box.append(table)
            self._text_box(box)


class _Field:
    def __init__(self, start: Element) -> None:
        self.start, self.is_code, self.holds_others = start, True, False

    @property
    def hides_results(self) -> bool:
        return self.is_code and self.holds_others


def _form_value(field: Element) -> str:
    """What a check box or a drop-down list shows."""
    own = properties(field)
    if "checkBox" in own:
        return "☒" if is_on(value(own, "checked") or value(own, "default")) else "☐"
    if "listEntry" not in own:
        return ""
    entries = [attribute(entry, "val") for entry in field.iter("{*}listEntry")]
    return "".join(entries[parse_count(value(own, "result") or value(own, "default"), 0) :][:1])
