"""Files that hold other files: archives, compressed files, mail and saved pages."""

from collections.abc import Iterator

from gridwright import readers
from gridwright.core.content import Content
from gridwright.core.findings import Finding
from gridwright.core.items import FoundTable, Item, LooseText
from gridwright.errors import FormatError, GridwrightError, MissingExtraError, OptionError
from gridwright.options import Options
from gridwright.readers.containers.archives import (
    Budget,
    Member,
    count_office_parts,
    decompressed,
    tar_members,
    zip_members,
)
from gridwright.readers.containers.mail import mail_members
from gridwright.readers.detect import NoDocumentError, reader_name

_OPENERS = {
    "compressed": decompressed,
    "zip": zip_members,
    "tar": tar_members,
    "mail": mail_members,
}


def read(content: Content, options: Options) -> Iterator[Item]:
    """A member that cannot be read is a finding, unless none can be."""
    budget = Budget(options.limits, len(content.data))
    failures: list[tuple[str, GridwrightError]] = []
    has_read = False
    for member in _documents(Member("", content), options, budget):
        try:
            yield from _read_member(member, options)
            has_read = True
        except (FormatError, MissingExtraError, OptionError) as error:
            failures.append((member.path, error))
    failures.sort(key=lambda failure: isinstance(failure[1], NoDocumentError))
    if failures and not has_read:
        raise failures[0][1]
    for path, failure in failures:
        is_harmless = isinstance(failure, NoDocumentError | OptionError)
        message = f"{path or 'a part'} was not read: {failure}"
        yield Finding("member_not_read", "note" if is_harmless else "doubt", message)


def _documents(
    member: Member, options: Options, budget: Budget, depth: int = 1
) -> Iterator[Member]:
    """The member, or those inside it, however they are nested. All share one budget."""
    if isinstance(outer := member.content, FormatError):
        yield member
        return
    try:
        if (kind := reader_name(outer)) == "office":
            count_office_parts(outer, budget)
        if kind not in _OPENERS:
            yield member
            return
        options.limits.check("archive_depth", depth)
        for path, content in _OPENERS[kind](outer, budget, options.password):
            inner = Member("/".join(filter(None, (member.path, path))), content)
            yield from _documents(inner, options, budget, depth + 1)
    except FormatError as error:
        if depth == 1:
            raise
        yield Member(member.path, error)


def _read_member(member: Member, options: Options) -> Iterator[Item]:
    path, content = member
    if isinstance(content, FormatError):
        raise content
    if options.encoding and "charset" not in (content.content_type or ""):
        content = content.declared_as(options.encoding)
    for item in readers.read(content, options):
        if path and isinstance(item, FoundTable | LooseText):
            item = item._replace(member=path)
        elif path and isinstance(item, Finding):
            item = item._replace(message=f"{path}: {item.message}")
        yield item
