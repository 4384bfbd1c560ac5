"""The text of a CSV file, which has no way to declare its encoding."""

import io
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from itertools import filterfalse, islice

from gridwright.core.content import Content
from gridwright.core.findings import Finding

_SAMPLE_LINES = 200
_IN_WORD = rb"[A-Za-z\x80-\xff][\x81-\xff]|[\x81-\xff][A-Za-z]"
# What Excel saves "CSV" in, by the region of Windows.
_CODE_PAGES = [f"cp{page}" for page in (*range(1250, 1258), 874, 932, 949, 950)] + ["gb18030"]


def decoded(content: Content) -> tuple[str, list[Finding]]:
    data = content.data
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) or "charset" in (content.content_type or ""):
        return content.text(), []
    try:
        return data.decode("utf-8-sig"), []
    except UnicodeDecodeError:
        encoding = _code_page(data)
    text = content.declared_as(encoding).text()
    message = f"the file is not UTF-8 and was read as {encoding}; the encoding option names another"
    is_mixed = "\ufffd" in text or re.search("Ã[\xa0-\xbf]|â€", text)  # part of it was UTF-8
    return text, [Finding("encoding_guessed", "doubt" if is_mixed else "note", message)]


def _code_page(data: bytes) -> str:
    """Detectors go by words, and read the £ of `£3` as Ł. So signs alone decide nothing."""
    import chardet

    lines = islice(filterfalse(bytes.isascii, io.BytesIO(data)), _SAMPLE_LINES)
    if not re.search(_IN_WORD, sample := b"".join(lines)):
        return "cp1252"
    return chardet.detect(sample, include_encodings=_CODE_PAGES)["encoding"] or "cp1252"
