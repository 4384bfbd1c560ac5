"""Tell the format from the content. File names lie: many an .xls is a web page."""

import re

from gridwright.core.content import Content
from gridwright.errors import FormatError

_SIGNATURES = {
    "pdf": rb"%PDF-",
    "office": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "scan": rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP|II[*+]\x00|MM\x00[*+]|GIF8[79]a|BM.{4}\x00{4}",
}
_SIGNATURE = re.compile(
    b"|".join(b"(?P<%b>%b)" % (name.encode(), start) for name, start in _SIGNATURES.items()), re.S
)
_OTHER_FORMAT = re.compile(
    rb"<(?:(?P<excel>(?:ss:)?Workbook\s+xmlns)|(?P<odf>office:document\s)"
    rb'|(?P<word>\?mso-application progid="Word))|\A(?P<rtf>\{\\rtf)'
    rb"|\A(?P<biff>\x09[\x00\x02\x04\x08][\x04-\x10]\x00)"
)
_OTHER_FORMATS = {
    "excel": ("an Excel 2003 XML file", ".xlsx"),
    "biff": ("an Excel file from before Excel 95", ".xlsx"),
    "odf": ("a flat OpenDocument file", ".ods, .odt or .odp"),
    "word": ("a Word XML file", ".docx"),
    "rtf": ("an RTF file", ".docx"),
}
_HEAD = 8192
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_PAGE_TAG = re.compile(r"^\s*<(?:!doctype html|html|body|table)\b", re.I | re.M)
# Behind a code fence or a comment it is no valid JSON, and saying so beats reading it as CSV.
_LATE_JSON = re.compile(r'(?:(?:```|//|/\*|#).*\s+){1,5}(?:\[\s*)?\{\s*"')
_CELLS_FORMAT = re.compile(rb'"format"\s*:\s*"gridwright\.cells"')


def reader_name(content: Content) -> str:
    data = content.data
    if signature := _SIGNATURE.match(data):
        return str(signature.lastgroup)
    if data[:9].lower() != b"<!doctype" and (other := _OTHER_FORMAT.search(data, 0, 1024)):
        kind, ending = _OTHER_FORMATS[str(other.lastgroup)]
        raise FormatError(
            f"{content.name or 'the input'} is {kind}; save it as {ending} and read that"
        )
    if data[:1] == b"<" and data[1:2] != b"\0":
        return "html"
    if re.search(rb"%PDF-\d\.\d\s+(?:%|\d+ \d+ obj)", data[:1024]):  # viewers allow a preamble
        return "pdf"
    return _text_reader(content._replace(data=data[:_HEAD]).text().lstrip(), content)


def _text_reader(head: str, content: Content) -> str:
    name = content.name or "the input"
    if not head and not content.data[_HEAD:].strip():
        raise FormatError(f"{name} is empty")
    if head[:1] in ("<", "") or _PAGE_TAG.search(head):
        return "html"
    if len(_BINARY.findall(head)) > len(head) / 100:
        raise FormatError(f"{name} is binary data, not a web page, PDF, Office file or image")
    if head[0] == "{" and _CELLS_FORMAT.search(content.data):
        return "text.cells"
    if re.match(r'\{\s*"|\[\s*[\[{\]]', head) or _LATE_JSON.match(head):
        return "text.json_records"
    if "html" in (content.content_type or "") or re.search(
        r"<table\b.*<t[dh]\b", head, re.I | re.S
    ):
        return "html"
    return "text.delimited"
