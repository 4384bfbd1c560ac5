"""Texts that were damaged on their way, in a column that showed no such damage before."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from gridwright.contracts.drift.events import Event, listed
from gridwright.contracts.drift.values.comparison import Comparison

_MARKUP = re.compile(
    r"&(?:amp|lt|gt|quot|nbsp|\w(?:uml|acute|grave)|#\d+|#x[\da-fA-F]+);|\\u[\da-fA-F]{4}"
    r"|</\w+>|<br ?/?>|\{\{ ?\w|\$\{\w|^[^/]*%(?:20|[C-E][\dA-F]%[89AB])"
)
# Bytes that were lost, and other scripts' bytes read as Western letters.
_LOST = re.compile(r"[\x80-\x9f\ufffd]|[À-ÿ]{4}|[a-z][ÂÃ]|(?<!\S)\?\?\?|^[^/?]*\?\??[a-z][^=]*$")
_TAKEN_FOR = ("cp1252", "cp1251", "cp1250", "mac_roman", "cp437")  # where UTF-8 is not declared
_TWO_BYTES = re.compile(r"[^\0-~]{2}")
_NOT_ASCII = re.compile(r"[^\0-~]|\?")
_AFTER_LABEL = re.compile(":|[A-Z][a-z]")
_ELLIPSES = ("…", "...")


def garbled_texts(both: Comparison) -> Iterator[Event]:
    for key in both.of_kind(both.changed, "text"):
        for what, texts in _damage(both, key) if both.words[key][1] else ():
            if texts:
                what = f"texts such as {listed([min(texts)])} {what}"
                yield both.event("text_garbled", [key], what, sorted(both.rows_with(key, texts)))
                break


def _damage(both: Comparison, key: str) -> Iterator[tuple[str, set[str]]]:
    """Each kind of damage, and the texts that show it."""
    known, fresh = both.words[key]
    present = set(both.whole[key][1]) - {None}

    def showing(sign: Callable[[str], object], least_share: float = 0) -> set[str]:
        texts = set(filter(sign, fresh))
        if (share := len(texts) / len(present)) <= least_share:
            return set()
        before = sum(1 for text in known if sign(text))
        return texts if not before or share > before / len(known) + 0.5 else set()

    def is_labelled(text: str) -> bool:
        label = both.labels[key]
        return text.startswith(label) and bool(_AFTER_LABEL.match(text, len(label)))

    yield "are in a wrong encoding", showing(_is_misread)
    yield "hold markup or escapes", showing(_MARKUP.search)
    yield "have lost letters", _without_letters(known - present, fresh)
    yield "are cut short", showing(_is_cut, 0.4) or _cut_short(known - present, fresh)
    yield "are written twice", showing(_is_doubled, 0.6)
    yield "start with the column's label", showing(is_labelled, 0.6)


def _is_misread(text: str) -> bool:
    if text.isascii():
        return "?" in text and bool(_LOST.search(text))
    if _LOST.search(text):
        return True
    return bool(_TWO_BYTES.search(text)) and any(_is_utf8(text, name) for name in _TAKEN_FOR)


def _is_utf8(text: str, encoding: str) -> bool:
    """Real words in these encodings are hardly ever valid UTF-8 as well."""
    try:
        text.encode(encoding).decode()
    except UnicodeError:
        return False
    return True


def _without_letters(gone: set[str], fresh: set[str]) -> set[str]:
    """Known texts that came back with nothing, or no Latin letter, for their accented ones."""
    letters = {_NOT_ASCII.sub("", text): _latin(text) for text in gone if not text.isascii()}
    letters.pop("", None)
    return {
        t for t in (fresh if letters else ()) if _latin(t) < letters.get(_NOT_ASCII.sub("", t), 0)
    }


def _latin(text: str) -> int:
    """How many Latin letters a text has."""
    return sum(char.isalpha() and char < "ɐ" for char in unicodedata.normalize("NFD", text))


def _is_cut(text: str) -> bool:
    return text.endswith(_ELLIPSES)


def _cut_short(gone: set[str], fresh: set[str]) -> set[str]:
    """Known texts of which only the start came back."""
    stems = {text.rstrip("…. "): text for text in filter(_is_cut, fresh)}
    starts = {text[:size] for size in set(map(len, stems)) for text in gone if text[size + 1 :]}
    return {stems[stem] for stem in starts & stems.keys() if stem}


def _is_doubled(text: str) -> bool:
    return len(text) > 5 and text[: len(text) // 2] == text[(len(text) + 1) // 2 :]
