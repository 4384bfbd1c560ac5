"""The words that mark a line as a caption, a note, a page number or an item of a list."""

import re

from gridwright.text.units import names_scale

BULLET = r"[•●○◦▪■□◆♦‣⁃➢➤►▶·\ue000-\uf8ff]"  # symbol fonts put theirs in the private use area
_LIST_MARKER = re.compile(
    rf"{BULLET}|[-–—*∗†‡§o✓\ufffd]+|[(\[]?(?:\d{{1,3}}|[a-zA-Z]|[ivxIVX]{{1,4}})[.)\]]"
    r"|\d{1,2}(?:\.\d{1,2})+\.?"
)
_CAPTION_NUMBER = r"(?:\s*[-.]?\d+|\s*[A-Za-z]{1,3}[-.–]?\d+|\s[A-Z]{1,3} \d+|\s(?:[IVX]+|[A-Z])\b)"
_TABLE_CAPTION = re.compile(
    r"(?i:(?:appendix |supplementary |annex )?"
    r"(?:tab(?:leau|elle|ella|ela|le|la|el|\.)|exhibit|schedule|cuadro|таблица|表)(?![a-z]{2}))"
    + _CAPTION_NUMBER
)
_FIGURE_WORD = (
    r"(?i:fig(?:ure|ura|\.)|abb(?:ildung|\.)|illustration|image|chart|graph|algorithm|图|図)"
)
_FIGURE_CAPTION = re.compile(_FIGURE_WORD + _CAPTION_NUMBER)
_NOTE_WORDS = re.compile(
    r"(?:foot)?notes?\s*(?:[:：.(\d–-]|$)|n\.?b\b|(?:data )?sources?\s*\d?\s*(?:[:：.(-]|$)"
    r"|(?:quellen?|fuentes?|fonte|bron|notas?|anmerkung\w*|hinweis|key|legend|abbreviations?"
    r"|источник|примечани[ея]) ?\d? ?[:：]"
    r"|(?:data )?(?:prepared|extracted|generated|printed|exported|created|approved|updated)"
    r" (?:by|on|at|\d)"
    r"|last (?:updated|revised)|end of (?:report|file|data)|©|注[:：\d]|备注|資料|资料|出典",
    re.I,
)
_NOTE_MARK = re.compile(r"[*∗†‡§¹²³]|[(\[]?(?:\d{1,2}|[a-z])[)\]/]\D|https?:|www\.", re.I)
_CONTINUED = re.compile(r"\b(?:continued|cont'?d|cont\.|fortsetzung|suite|continuación)", re.I)
_CONTINUED_REMARK = re.compile(rf"[-–,(]? ?{_CONTINUED.pattern}(?:[^()]*\)|\.?$)", re.I)
PAGE_WORD = r"page|seite|p[áa]gina|p\."
PAGE_NUMBER = rf"(?i:\b(?:{PAGE_WORD})\s*\d+(?:\s*\w{{0,3}}/?\s*\d+)?)"
_PAGE_OF_PAGES = re.compile(rf"(?:{PAGE_WORD}|sheet) \d+ ?(?:of|von|sur|d[ei]|/) ?\d+", re.I)
_PAGE_LINE = re.compile(rf"[-–] ?\d+ ?[-–]|{PAGE_NUMBER}.*")
_PAGE_REFERENCE = re.compile(rf"{PAGE_NUMBER}|^\W*\d+(?:\s*(?:of|/)\s*\d+)?\W*$")
_OPEN_ENDS = frozenset(
    "a an and as at by for from in of on or per the to with der die und von für de du des et la "
    "y".split()
)


def is_table_caption(text: str) -> bool:
    """Whether a text begins as "Table 3" or "Exhibit A-1" does."""
    return _TABLE_CAPTION.match(text) is not None


def caption_number(text: str) -> str:
    """The "table 3.1" that a caption begins with; nothing, if it is none."""
    start = re.match(rf"{_TABLE_CAPTION.pattern}(?:[.-]\d+)*(?:[a-z]\b)?", text)
    return start[0].casefold() if start else ""


def is_figure_caption(text: str) -> bool:
    return _FIGURE_CAPTION.match(text) is not None


def is_caption(text: str) -> bool:
    return is_table_caption(text) or is_figure_caption(text)


def says_note(text: str) -> bool:
    """Whether a text begins with words such as "Source:", "Notes" or "Prepared by"."""
    return _NOTE_WORDS.match(text) is not None


def may_be_note(text: str) -> bool:
    """Also where it begins with a mark, such as "*" or "(a)", as a row's label may too."""
    return says_note(text) or bool(_NOTE_MARK.match(text) or re.match(PAGE_NUMBER, text))


def is_note(text: str) -> bool:
    """By its words, or by a mark that a sentence follows."""
    return says_note(text) or (text.count(" ") > 3 and _NOTE_MARK.match(text) is not None)


def is_aside(text: str) -> bool:
    """Such as "(In millions)" or "(Unaudited)", which speak of the figures around them."""
    is_bracketed = text.startswith("(") and text.endswith(")")
    return is_bracketed and (names_scale(text) or "unaudited" in text.lower())


def says_continued(text: str) -> bool:
    return _CONTINUED.search(text) is not None


def without_continued(text: str) -> str:
    """A heading without its remark "(continued from page 3)"."""
    return _CONTINUED_REMARK.sub("", text)


def is_page_number(text: str) -> bool:
    """Whether a line is "Page 3 of 9" or "- 3 -". A number alone may as well be a value."""
    return _PAGE_LINE.fullmatch(text) is not None


def is_page_of_pages(text: str) -> bool:
    """Whether a text is "Page 3 of 9". In a cell, "Page 3" may as well be a value."""
    return _PAGE_OF_PAGES.fullmatch(text) is not None


def without_page_number(text: str) -> str:
    """What stays of a running head or foot from page to page. Nothing, of a number alone."""
    return _PAGE_REFERENCE.sub("", text).strip()


def is_bullet(text: str) -> bool:
    return re.fullmatch(BULLET, text) is not None


def is_list_marker(text: str) -> bool:
    """A bullet, a dash, "1.", "(a)" or "2.3"."""
    return _LIST_MARKER.fullmatch(text) is not None


def ends_open(text: str) -> bool:
    """Whether a text breaks off where no label ends: after "and", "of" or a comma."""
    return text.endswith((",", "&", "/", "-")) or text.rpartition(" ")[2] in _OPEN_ENDS
