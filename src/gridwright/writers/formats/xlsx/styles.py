"""How cells look: above all the number formats that show values as the source did."""

import re
from typing import NamedTuple

from gridwright.writers.formats.xlsx.markup import escape, root

TIME_FORMATS = {"date": "yyyy-mm-dd", "datetime": "yyyy-mm-dd hh:mm:ss", "time": "hh:mm:ss"}

# Lower numbers are Excel's own, and it holds only 200 more. Any further format is General.
_FORMAT_IDS = range(164, 364)
_MOST_PLACES = 8
_NUMBER = re.compile(r"(\D*)(\d(?:.*\d)?)(\D*)", re.DOTALL)
_GROUPED = re.compile(r"\d\D\d{3}(?:\D|$)")
_FONT = '<sz val="11"/><name val="Calibri"/><family val="2"/>'
_BASICS = (
    f'<fonts count="2"><font>{_FONT}</font><font><b/>{_FONT}</font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
)
_NORMAL = '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'


class Style(NamedTuple):
    code: str = ""  # the number format, if it is not General
    bold: bool = False
    alignment: str = ""  # as XML attributes


class Styles:
    """Numbers the styles of a workbook as they are asked for."""

    def __init__(self) -> None:
        self.numbers = {Style(): 0}

    def number(self, style: Style) -> int:
        return self.numbers.setdefault(style, len(self.numbers))

    def xml(self) -> str:
        codes = dict.fromkeys([*TIME_FORMATS.values(), *(style.code for style in self.numbers)])
        ids = dict(zip(filter(None, codes), _FORMAT_IDS, strict=False))
        formats = "".join(f'<numFmt numFmtId="{ids[c]}" formatCode="{escape(c)}"/>' for c in ids)
        cells = "".join(_cell_format(style, ids.get(style.code, 0)) for style in self.numbers)
        return (
            f'{root("styleSheet")}<numFmts count="{len(ids)}">{formats}</numFmts>{_BASICS}'
            f'<cellXfs count="{len(self.numbers)}">{cells}</cellXfs>{_NORMAL}</styleSheet>'
        )


def _cell_format(style: Style, format_id: int) -> str:
    return (
        f'<xf numFmtId="{format_id}" fontId="{style.bold:d}" fillId="0" borderId="0" xfId="0" '
        'applyNumberFormat="1" applyFont="1" applyAlignment="1">'
        + (style.alignment and f"<alignment {style.alignment}/>")
        + "</xf>"
    )


def number_format(shown: str, digits: str, unit: str) -> str:
    """Grouped or not, with its places and its sign or unit; nothing for General.

    `shown` is the shape of the cell's text, and `digits` that of its value.
    """
    parts = _NUMBER.fullmatch(shown)
    if not parts or "e" in (parts[2] + digits).lower():
        return ""
    before, number, after = parts.groups()
    places = len(digits.partition(".")[2])
    last_group = re.split(r"\D", number)
    if last_group[1:] and 0 < len(last_group[-1]) < min(places, 3):
        places = len(last_group[-1])  # a workbook's value has more places than it shows
    if places > _MOST_PLACES:
        return ""
    whole = number[: -places - 1] if places else number
    code = ("#,##0" if _GROUPED.search(whole) else "0") + ("." + "0" * places if places else "")
    code = _literal(before, unit) + code + _literal(after, unit)
    return f"{code};({code})" if "(" in before else code


def _literal(affix: str, unit: str) -> str:
    affix = re.sub(r'[-+−–()"\\]', "", affix)
    return f'"{affix}"' if affix.strip() in unit.split() and affix.isprintable() else ""
