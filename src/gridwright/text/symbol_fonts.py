"""The signs that Symbol and the picture fonts show in place of letters."""

from collections.abc import Iterable


def _signs(codes: Iterable[int], signs: str) -> dict[int, str]:
    return dict(zip(codes, signs, strict=True))


# The letters of the Symbol font, and those signs of it and of the picture fonts that tables use.
_SYMBOL = (
    _signs(range(0x41, 0x5B), "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ")
    | _signs(range(0x61, 0x7B), "αβχδεφγηιϕκλμνοπθρστυϖωξψζ")
    | _signs(b"\x2d\xa2\xa3\xa5\xac\xad\xae\xaf", "−′≤∞←↑→↓")
    | _signs(b"\xb0\xb1\xb3\xb4\xb7\xb8\xb9\xbb\xd6", "°±≥×•÷≠≈√")
    | {code: chr(code) for code in b" !#%&()+,./0123456789:;<=>?[]"}
)
_SIGNS = {
    "Symbol": _SYMBOL,
    "Wingdings": _signs(b"JKLlnoqx\xa7\xa8\xfb\xfc\xfd\xfe", "☺😐☹●■☐☐☒▪☐✗✓☒☑")
    | _signs(b"\xdf\xe0\xe1\xe2\xe7\xe8\xe9\xea", "←→↑↓←→↑↓"),
    "Wingdings 2": _signs(b"OPQRST\xa3", "✗✓☒☑☒☒☐"),
    "Wingdings 3": _signs(b"pq", "▲▼"),
    "Webdings": _signs(b"ar56", "✓✗▲▼"),
    "Marlett": _signs(b"ar56", "✓✗▲▼"),
}
_PRIVATE = 0xF000  # files also keep such a font's codes from here on
SYMBOL_FONTS = {
    font: signs | {_PRIVATE + code: sign for code, sign in signs.items()}
    for font, signs in _SIGNS.items()
}
