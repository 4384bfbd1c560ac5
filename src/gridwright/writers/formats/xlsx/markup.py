"""What every part of a workbook has in common: namespaces, limits and escapes."""

import re

DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384
LONGEST_TEXT = 32_767  # UTF-16 units, so an emoji counts twice

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
# A workbook spells what XML cannot hold as _x001B_, so text that looks like that is spelled too.
_NOT_IN_XML = r"[\x00-\x08\x0b-\x1f\ufffe\uffff]"
_LIKE_SPELLING = re.compile(rf"_(?=x[0-9A-Fa-f]{{4}}(?:_|{_NOT_IN_XML}))")


def root(tag: str) -> str:
    return f'{DECLARATION}<{tag} xmlns="{_MAIN}" xmlns:r="{RELATIONS}">'


def escape(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    text = _LIKE_SPELLING.sub("_x005F_", text.replace('"', "&quot;"))
    if text.isprintable():
        return text
    return re.sub(_NOT_IN_XML, lambda match: f"_x{ord(match[0]):04X}_", text)
