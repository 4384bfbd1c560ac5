"""Format codes, split into sections and tokens (ECMA-376 part 1, 18.8.30 and 18.8.31)."""

import operator
import re
from functools import lru_cache
from typing import Any, NamedTuple

# Those that follow the reader's region are given as in the United States.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    5: "$#,##0_);($#,##0)",
    6: "$#,##0_);[Red]($#,##0)",
    7: "$#,##0.00_);($#,##0.00)",
    8: "$#,##0.00_);[Red]($#,##0.00)",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    14: "m/d/yyyy",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "m/d/yyyy h:mm",
    **dict.fromkeys([*range(27, 32), 36, *range(50, 59)], "yyyy/m/d"),  # East Asian
    **dict.fromkeys((32, 33), "h:mm:ss"),
    # Times in Chinese, and dates in Japanese and Korean. The file does not say which.
    **dict.fromkeys((34, 35, 55, 56), "[<1]h:mm:ss;yyyy/m/d"),
    37: "#,##0_);(#,##0)",
    38: "#,##0_);[Red](#,##0)",
    39: "#,##0.00_);(#,##0.00)",
    40: "#,##0.00_);[Red](#,##0.00)",
    41: '_(* #,##0_);_(* (#,##0);_(* "-"_);_(@_)',
    42: '_($* #,##0_);_($* (#,##0);_($* "-"_);_(@_)',
    43: '_(* #,##0.00_);_(* (#,##0.00);_(* "-"??_);_(@_)',
    44: '_($* #,##0.00_);_($* (#,##0.00);_($* "-"??_);_(@_)',
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    49: "@",
}
_THAI = {59: 1, 60: 2, 61: 3, 62: 4, 67: 9, 68: 10, 69: 12, 70: 13, 72: 15, 73: 16, 74: 17}
_THAI |= {75: 20, 76: 21, 78: 45, 79: 46, 80: 47}  # each differs from that one only in its script
BUILT_IN |= {thai: BUILT_IN[usual] for thai, usual in _THAI.items()}
BUILT_IN |= {71: "d/m/yyyy", 77: "d/m/yyyy h:mm", 81: "d/m/bb"}
_SYSTEM = {0xF800: "dddd, mmmm d, yyyy", 0xF400: "h:mm:ss AM/PM"}  # the reader's long date, time
_KIND = operator.attrgetter("kind")
_LONGEST = 255  # characters that Excel allows
_SECTION = re.compile(r'(?:"[^"]*"?|[\\_*].?|\[[^\]]*\]?|[^;])*', re.S)
_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"?|\\(?P<escaped>.?)|(?P<space>_.?)|(?P<fill>\*.?)'
    r"|\[(?P<elapsed>h+|m+|s+)\]|\[(?P<bracket>[^\]]*)\]?|(?P<general>general|standard|G/標準)"
    r"|(?P<exponent>e[+-])|(?P<noon>am/pm|a/p|上午/下午)|(?P<date>y+|m+|d+|h+|s+|e+|a{3,})"
    r"|(?P<era>g+|b{2,})|(?P<digit>[0#?])|(?P<sign>[.,%/@])|(?P<literal>.)",
    re.I | re.S,
)
_CONDITION = re.compile(r"(<=|>=|<>|<|>|=)\s*(-?\d+(?:\.\d+)?)")
_LOCALE = re.compile(r"\$([^-]*)(?:-([0-9A-Fa-f]+$)?(ja-JP|zh-TW)?.*)?")
_BY_TAG = {"ja-JP": "411", "zh-TW": "404"}
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}


class Token(NamedTuple):
    kind: str  # a group of _TOKEN, or the sign itself
    text: str


class Section(NamedTuple):
    tokens: tuple[Token, ...]
    condition: tuple[str, float] | None = None
    language: int = 0  # a Windows locale identifier
    calendar: int = 0  # a Windows calendar identifier
    shows_minus: bool = True

    @property
    def is_date(self) -> bool:
        return self.has("date") or self.has("noon") or self.is_elapsed

    @property
    def is_elapsed(self) -> bool:
        return self.has("elapsed")

    @property
    def shows_value(self) -> bool:
        """Or a word for it. An empty section hides it."""
        return any(token.text.strip() or token.kind == "general" for token in self.tokens)

    def has(self, kind: str) -> bool:
        return kind in map(_KIND, self.tokens)

    def applies(self, numbers: Any) -> Any:
        return not self.condition or _COMPARE[self.condition[0]](numbers, self.condition[1])


class NumberFormat(NamedTuple):
    numbers: tuple[Section, ...]  # the first that applies is used
    text: Section | None = None  # where it adds something to the text


GENERAL = Section((Token("general", ""),))


@lru_cache(maxsize=1024)
def parse(code: str) -> NumberFormat:
    sections = [_section(part) for part in _parts(code[:_LONGEST] or "General")]
    text = sections.pop() if len(sections) > 3 or sections[-1].has("@") else None
    if text and "".join(token.text for token in text.tokens).strip().lower() in ("@", "general"):
        text = None
    return NumberFormat(_with_conditions(sections[:3]), text)


def _parts(code: str) -> list[str]:
    parts, start = [], 0
    while start <= len(code) and (part := _SECTION.match(code, start)):
        parts.append(part[0])
        start = part.end() + 1
    return parts


def _with_conditions(sections: list[Section]) -> tuple[Section, ...]:
    """Without conditions of their own, sections are for positive, negative and zero."""
    if len(sections) > 1:
        first, second, *rest = sections
        positive = (">", 0.0) if rest else (">=", 0.0)
        negative = ("<", 0.0) if rest or first.condition in (None, (">=", 0)) else None
        sections = [
            first._replace(condition=first.condition or positive),
            second._replace(condition=second.condition or negative),
            *rest,
        ]
    return tuple(part._replace(shows_minus=not _only_negative(part)) for part in sections)


def _only_negative(section: Section) -> bool:
    comparison, bound = section.condition or ("", 0)
    return (comparison == "<" and bound <= 0) or (comparison in ("<=", "=") and bound < 0)


def _section(code: str) -> Section:
    tokens, condition, language, calendar = [], None, 0, 0
    for match in _TOKEN.finditer(code):
        kind = str(match.lastgroup)
        text = match[kind]
        if kind == "bracket":
            if comparison := _CONDITION.fullmatch(text):
                condition = comparison[1], float(comparison[2])
            elif region := _LOCALE.fullmatch(text):
                tokens.append(Token("literal", region[1]))
                identifier = int(region[2] or _BY_TAG.get(region[3], "0"), 16)
                calendar, language = identifier >> 16 & 0xFF, identifier & 0xFFFF
        elif kind in ("quoted", "escaped", "space"):
            tokens.append(Token("literal", " " if kind == "space" else text))
        elif kind != "fill":
            tokens.append(Token(text if kind == "sign" else kind, text))
    if language in _SYSTEM:
        return _section(_SYSTEM[language])
    return Section(tuple(tokens), condition, language, calendar)
