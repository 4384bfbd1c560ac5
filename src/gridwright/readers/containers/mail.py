"""The body and attachments of a mail, and a page that was saved as MHTML, which is one in form."""

import re
from collections.abc import Iterator
from email import errors, message_from_bytes, policy
from email.message import EmailMessage
from typing import Any

from gridwright.core.content import Content, is_url
from gridwright.errors import FormatError
from gridwright.readers.containers.archives import Budget, Member

_NEXT_MESSAGE = re.compile(rb"^From \S+ .*\d\d:\d\d.*\d{4}.*\n", re.M)  # in an mbox file
# Under a header, lines that begin so would be values, as in "> 10 kg".
_QUOTATION = re.compile(rb"(?:(?<=\n\n)|(?<=\n\r\n)|(?<=:\n)|(?<=:\r\n)|\A)(?:>.*\n){3,}")
_CUT_OFF = errors.CloseBoundaryNotFoundDefect, errors.StartBoundaryNotFoundDefect
_PREFERENCE = {"text/plain": 1, "text/html": 2, "multipart/related": 2, "multipart/mixed": 2}


def mail_members(content: Content, budget: Budget, password: str | None) -> Iterator[Member]:
    name, data = content.name or "the input", content.data.removeprefix(b"\xef\xbb\xbf").lstrip()
    data = data if b"\n" in data else data.replace(b"\r", b"\n")
    messages = _NEXT_MESSAGE.split(data)[1:] if _NEXT_MESSAGE.match(data) else [data]
    for number, written in enumerate(messages, 1):
        budget.spend(entries=1 + written.count(b"\nContent-Type:"))
        try:
            members = list(_members(message_from_bytes(written, policy=policy.default), name))
        except (RecursionError, ValueError, LookupError, AttributeError) as error:
            raise FormatError(f"{name} is a damaged mail ({str(error)[:80]})") from error
        for path, part in members:
            yield Member(f"message {number}/{path}".rstrip("/") if messages[1:] else path, part)


def _members(part: Any, name: str) -> Iterator[Member]:
    kind = part.get_content_type()
    if any(isinstance(defect, _CUT_OFF) for defect in part.defects):
        raise FormatError(f"{name} is a mail or a saved page that is cut off; get a new copy")
    if kind in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise FormatError(f"{name} is an encrypted or sealed mail; save its attachments first")
    if not part.is_multipart():
        yield from [] if _is_decoration(part) else [_member(part, name)]
        return
    parts = part.get_payload()
    if kind == "multipart/alternative":
        parts = sorted(parts, key=lambda each: _PREFERENCE.get(each.get_content_type(), 0))[-1:]
    elif kind == "multipart/related":
        yield from _page_members(parts, name)
        return
    folder = part.get_filename() or "" if kind == "message/rfc822" else ""
    for path, content in (member for each in parts for member in _members(each, name)):
        yield Member("/".join(filter(None, (folder, path))), content)


def _page_members(parts: list[Any], name: str) -> Iterator[Member]:
    """A page and its frames, without their pictures and fonts. Browsers save each `<style>` as a
    part of its own, so the sheets that a page links to are put back."""
    sheets = [_content(part, "") for part in parts if part.get_content_type() == "text/css"]
    addresses = [_address(part) for part in parts if part.get_content_type() == "text/css"]
    for part in parts:
        if part.get_content_type() in ("text/html", "application/xhtml+xml"):
            page = _content(part, _address(part) if is_url(_address(part)) else name)
            text = page.text()
            for address, sheet in zip(addresses, sheets, strict=True):
                text = _with_sheet(text, address, sheet)
            yield Member("", Content(text.encode(), page.name, "text/html; charset=utf-8"))
        elif part.is_multipart() or part.is_attachment() or part is parts[0]:
            yield from _members(part, name)


def _with_sheet(page: str, address: str, sheet: Content) -> str:
    href = re.escape(f'href="{address.replace("&", "&amp;")}"')
    if not (link := re.search(rf"<link(\s(?:[^<>]*\s)?{href}[^<>]*?)/?>", page)):
        return page
    css = sheet.text().replace("</", r"<\/")
    return f"{page[: link.start()]}<style{link[1]}>{css}</style>{page[link.end() :]}"


def _is_decoration(part: EmailMessage) -> bool:
    """A logo in the body, or a signature."""
    is_inline = part.get_content_maintype() == "image" and not part.is_attachment()
    return (is_inline and "Content-ID" in part) or part.get_content_subtype().endswith("signature")


def _member(part: EmailMessage, name: str) -> Member:
    path = part.get_filename() or ""
    content = _content(part, path or name)
    if part.get_content_type() == "text/plain" and not path:
        content = content._replace(data=_unquoted(content.data))
    return Member(path, content)


def _unquoted(text: bytes) -> bytes:
    """Without the marks that each reply puts before the lines of the mail that it answers."""
    return _QUOTATION.sub(lambda lines: _unquoted(re.sub(rb"(?m)^> ?", b"", lines[0])), text)


def _address(part: EmailMessage) -> str:
    return "".join(str(part.get("Content-Location", "")).split())


def _content(part: Any, name: str) -> Content:
    """Senders label any attachment as they please, and ASCII is their default."""
    charset = part.get_content_charset("us-ascii")
    if coding := str(part.get("Content-Transfer-Encoding", "")).strip().lower():
        part.replace_header("Content-Transfer-Encoding", coding)  # `email` minds a stray space
    if coding == "quoted-printable":  # spaces at a line's end were added on the way (RFC 2045)
        part.set_payload(re.sub(r"(?<==)[ \t]+(?=\r?\n)", "", part._payload))
    declared = "" if charset == "us-ascii" else f"; charset={charset}"
    return Content(part.get_payload(decode=True) or b"", name, part.get_content_type() + declared)
