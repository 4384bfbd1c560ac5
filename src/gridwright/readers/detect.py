"""Tell the format from the content. File names lie: many an .xls is a web page."""

import csv
import io
import re
from collections import Counter

from gridwright.core.content import Content
from gridwright.errors import FormatError

_HEAD = 16_384  # bytes that decide
_SIGNATURES = {
    "pdf": rb"%PDF-",
    "office": rb"\xd0\xcf\x11\xe0",
    "zip": rb"PK(?:\x03\x04|\x05\x06)",
    "scan": rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP|II[*+]\x00|MM\x00[*+]|GIF8[79]a|BM.{4}\x00{4}"
    rb"|\0\0..ftyp(?:avi[fs]|mif1(?:....){1,6}avif)",
    "heic": rb"\0\0..ftyp(?:he[iv][cxms]|m[is]f1)",
    "compressed": rb"\x1f\x8b\x08|BZh[1-9]1AY&SY|\xfd7zXZ\0",
    "tar": rb".{257}ustar(?:\0|  \0)",
    "archive": rb"7z\xbc\xaf|Rar!\x1a",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "interchange": rb"ID;P[^\r\n]*\r?\n[BCFOP];|TABLE\r?\n0,1\r?\n",
    "latex": rb"\s*(?:%[^\n]*\n\s*)*+\\(?:documentclass|begin\{(?:tab|longtable|document))",
    "biff": rb"\x09[\x00\x02\x04\x08][\x04-\x10]\x00",
}
_SIGNATURE = re.compile(
    b"|".join(b"(?P<%b>%b)" % (name.encode(), start) for name, start in _SIGNATURES.items()), re.S
)
_XML_OR_RTF = re.compile(
    r"<(?:(?P<excel>(?:\w+:)?Workbook\s[^>]*office:spreadsheet)|(?P<odf>office:document\s)"
    r'|(?P<word>\?mso-application progid="Word))|\A(?P<rtf>\{\\rtf)'
)
_NOT_READ = {  # what each is, and what to do
    "biff": "an Excel file from before Excel 95; save it as .xlsx and read that",
    "odf": "a flat OpenDocument file; save it as .ods, .odt or .odp and read that",
    "word": "a Word XML file; save it as .docx and read that",
    "rtf": "an RTF file; save it as .docx and read that",
    "interchange": "a SYLK or DIF file; save it as .xlsx and read that",
    "latex": "LaTeX source; typeset it and read the PDF",
    "zstd": "packed with Zstandard; unpack it and read the file inside",
    "heic": "a HEIC picture; export it as JPEG or PNG and read that",
    "archive": "a 7z or RAR archive; unpack it and read the files inside",
}
# What Office, OpenDocument and iWork files hold, and no archive of documents does.
_OFFICE_PART = re.compile(
    r"/?(?:\[content_types\]\.xml|content\.xml|_rels.\.rels|encrypted-package|index/document\.iwa"
    r"|word.document\.xml|ppt.presentation\.xml|xl.workbook\.(?:xml|bin))",
    re.I,
)
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_PAGE_START = re.compile(r"<(?:[!?]|(?:html|head|body|meta|title|style|script|link|table)\b)", re.I)
_PAGE_TAG = re.compile(r"^\s*<(?:!doctype html|html|body|table)\b", re.I | re.M)
_TABLE_TAG = re.compile(r"</?t(?:able|[rdh])\b", re.I)
_WHOLE_TABLE = re.compile(r"<table\b.*</table", re.I | re.S)
_MAIL_HEADERS = re.compile(r"(?:From \S.*\n)?(?:[\w.-]+:.*\n(?:[ \t].*\n)*)+")
_OF_MAIL = {"mime-version", "message-id", "received", "return-path"}
# The line under a pipe table's header, or a heading with a table in HTML below it.
_MARKDOWN = re.compile(
    r"^[ >]*+(?=\||.*(?:---|:-))(?=.*\|)\|? *+:?-++:? *+(?:\| *+:?-++:? *+)*+\|?[ \r]*$"
    r"|\A#{1,6} (?s:.*)^<table",
    re.M,
)
JIRA_HEADER = re.compile(r"^\|\|((?:[^|\n]++\|\|)++)[ \r]*$(?=\n\|[^|])", re.M)  # above a row
_DRAWN_RULE = re.compile(r"^ *[-=+|]*(?:[-=]{2}\+|\+[-=]{2})[-=+| \r]*$|[─═]{3}", re.M)
_GAP = re.compile(r"(?<=\S) {2,}(?=\S)")
# A comma inside a number or before a space is text.
_SEPARATOR = re.compile(r"[\t;|]|,(?! \S|(?<=\d,)\d{2,3}\b)")
# Behind a code fence or a comment it is no valid JSON, and saying so beats reading it as CSV.
_LATE_JSON = re.compile(r'(?:(?:```|//|/\*|#).*\s+){1,5}(?:\[\s*)?\{\s*"')
_CELLS_FORMAT = re.compile(rb'"format"\s*:\s*"gridwright\.cells"')

CONTAINERS = "compressed", "zip", "tar", "mail"


class NoDocumentError(FormatError):
    """The bytes are empty or of no known format, so no table is lost by passing them over."""


def reader_name(content: Content) -> str:
    """The module of `readers` that reads the content, or one of `CONTAINERS`."""
    kind = _by_signature(content.data) or _by_text(content)
    if kind in _NOT_READ:
        raise FormatError(f"{content.name or 'the input'} is {_NOT_READ[kind]}")
    return kind


def _by_signature(data: bytes) -> str:
    if not (signature := _SIGNATURE.match(data)):
        has_preamble = re.search(rb"%PDF-\d\.\d\s+(?:%|\d+ \d+ obj)", data[:1024])
        return "pdf" if has_preamble and data[:1] != b"<" else ""  # which viewers allow
    if signature.lastgroup == "zip" and _is_office_file(data):
        return "office"
    return "scan" if signature.lastgroup == "heic" and _opens_heic() else str(signature.lastgroup)


def _is_office_file(data: bytes) -> bool:
    """One that is cut off has no directory, but still begins with the name of a part."""
    import zipfile

    try:
        names = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return re.search(rb"\.xml|\.rels|mimetype|xl/", data[:100]) is not None
    return any(map(_OFFICE_PART.fullmatch, names))


def _opens_heic() -> bool:
    """Pillow does once the program has registered a plugin, such as pillow-heif."""
    from PIL import Image

    return "HEIF" in Image.OPEN


def _by_text(content: Content) -> str:
    data, name = content.data, content.name or "the input"
    if data[:14].lower() == b"<!doctype html":
        return "html"
    head = content._replace(data=data[:_HEAD]).text().lstrip()
    if not head and not data[_HEAD:].strip():
        raise NoDocumentError(f"{name} is empty")
    if head[:1] in "<{" and (other := _XML_OR_RTF.search(head, 0, 2048)):
        return "workbooks.files.spreadsheetml" if other["excel"] else str(other.lastgroup)
    is_page = "html" in (content.content_type or "") or head[:5].lower() in ("<!doc", "<html")
    if _is_called(content, "markdown", ".md", ".markdown") and not (is_page or "\0" in head):
        return "text.markdown"
    if head.startswith(("BEGIN:VCALENDAR", "BEGIN:VCARD")):
        raise NoDocumentError(f"{name} is a calendar entry or a contact card, which has no table")
    is_markdown = head.startswith("<!--") and not _PAGE_TAG.search(head) and _MARKDOWN.search(head)
    if not head or (_PAGE_START.match(head) and not is_markdown):
        return "html"
    if _is_mail(head.replace("\r\n", "\n").replace("\r", "\n")):
        return "mail"
    if head[0] != "<" and len(_BINARY.findall(head)) > len(head) / 100 and not _has_markup(head):
        raise NoDocumentError(f"{name} is binary data, not a web page, PDF, Office file or image")
    return _kind_of_text(head, content)


def _kind_of_text(head: str, content: Content) -> str:
    if head[0] == "{" and _CELLS_FORMAT.search(content.data):
        return "text.cells"
    if re.match(r'\{\s*"|\[\s*[\[{\]]', head) or _LATE_JSON.match(head):
        return "text.json_records"
    is_csv = _is_called(content, "csv", ".csv", ".tsv")
    if "html" in (content.content_type or ""):
        return "html"
    if not is_csv and "||" in head and JIRA_HEADER.search(head):
        return "text.markdown"
    if not is_csv and _MARKDOWN.search(head):
        return "text.fixed_width" if _DRAWN_RULE.search(head) else "text.markdown"
    if _has_markup(head):
        return "text.delimited" if _has_markup_in_fields(head) else "html"
    return "text.fixed_width" if _is_report(head, is_called_csv=is_csv) else "text.delimited"


def _is_called(content: Content, media_type: str, *endings: str) -> bool:
    return content.name.lower().endswith(endings) or media_type in (content.content_type or "")


def _is_mail(head: str) -> bool:
    """Or a saved page, which is a mail in form."""
    block = _MAIL_HEADERS.match(head)
    names = set(re.findall(r"(?m)^([\w-]+):(?![,;\t])", block[0].lower())) if block else set()
    return bool(names & _OF_MAIL) or names >= {"from", "subject"} or "dkim-signature" in names


def _has_markup(head: str) -> bool:
    has_cells = re.search(r"<t[dh]\b", head.lower().partition("<table")[2])
    return head[0] == "<" or bool(has_cells or _PAGE_TAG.search(head))


def _has_markup_in_fields(head: str) -> bool:
    """Whether most rows have one number of fields, and no field holds only part of a table."""
    for delimiter in ",;\t|":
        rows = list(filter(None, csv.reader(io.StringIO(head, newline=""), delimiter=delimiter)))
        rows = rows[:-1] if len(head) > _HEAD // 3 else rows  # the last may be cut off
        widths = Counter(len(row) for row in rows if len(row) > 1)
        fields = (field for row in rows for field in row if _TABLE_TAG.search(field))
        is_regular = any(n > max(len(rows) * 0.6, 1) for n in widths.values())
        if is_regular and all(map(_WHOLE_TABLE.search, fields)):
            return True
    return False


def _is_report(head: str, *, is_called_csv: bool) -> bool:
    """Whether columns are drawn, or lined up by spaces in more lines than have a separator."""
    lines = [line for line in head.splitlines() if line.strip()]
    separated = sum(bool(_SEPARATOR.search(line.replace("|", ""))) for line in lines)
    if not is_called_csv and _DRAWN_RULE.search(head) and separated < len(lines) / 2:
        return True
    spaced = (line for line in lines if not _SEPARATOR.search(line))
    blanks = Counter(
        at for line in spaced for gap in _GAP.finditer(line) for at in range(*gap.span())
    )
    aligned = max(blanks.values(), default=0)
    return aligned >= max(len(lines) if is_called_csv else 2 * separated, 3)
