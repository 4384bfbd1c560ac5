"""Word, PowerPoint, Excel and OpenDocument files, told apart by what they hold."""

from collections.abc import Iterator

from gridwright.core.content import Content
from gridwright.core.items import Item
from gridwright.errors import FormatError, PasswordError
from gridwright.options import Options
from gridwright.readers import reader_named
from gridwright.readers.office.encryption import EncryptedError, decrypted
from gridwright.readers.office.package import Package, refusing_damage

_MAIN_PARTS = {
    "word/document.xml": "word",
    "ppt/presentation.xml": "slides",
    "xl/workbook.xml": "workbooks.files.xlsx",
    "xl/workbook.bin": "workbooks.files.xlsb",
}


def read(content: Content, options: Options) -> Iterator[Item]:
    name = content.name or "the input"
    with refusing_damage(name):
        try:
            items = _opened(content.data, name, options)
        except EncryptedError:
            items = _opened(decrypted(content.data, name, options.password), name, options)
        yield from items


def _opened(data: bytes, name: str, options: Options) -> Iterator[Item]:
    if data.startswith(b"PK"):
        module, part = _main_part(package := Package(data, options.limits), name)
        items: Iterator[Item] = reader_named(module).read(package, part, options)
        return items
    from gridwright.readers.workbooks.files.xls import read_compound

    return read_compound(data, name, options)


def reader_name(content: Content, options: Options) -> str:
    """The module of `readers` that `read` hands an undamaged file to."""
    if not content.data.startswith(b"PK"):
        return "workbooks.files.xls"
    return _main_part(Package(content.data, options.limits), content.name)[0]


def _main_part(package: Package, name: str) -> tuple[str, str]:
    """The module that reads the file, and the part that it starts from."""
    if "content.xml" in package:
        manifest = "META-INF/manifest.xml"
        if manifest in package and b"encryption-data" in package.read(manifest):
            raise _protected(name)
        is_sheets = "mimetype" in package and b"spreadsheet" in package.read("mimetype")
        return "workbooks.files.ods" if is_sheets else "opendocument", "content.xml"
    if "encrypted-package" in package:
        raise _protected(name)
    for part in [*package.related("", "officeDocument"), *_MAIN_PARTS]:
        for usual, module in _MAIN_PARTS.items():
            if part in package and _is_like(part.lower(), usual):
                return module, part
    raise FormatError(
        f"{name} is a document of a program such as Numbers or Visio, not of Word, PowerPoint or "
        "Excel; export it as .xlsx, .docx or PDF and read that"
    )


def _is_like(part: str, usual: str) -> bool:
    """Some programs write word/document2.xml, or leave out the folder."""
    folder, file = usual.split("/")
    return part[-4:] == usual[-4:] and (part.startswith(f"{folder}/") or part.endswith(file))


def _protected(name: str) -> PasswordError:
    return PasswordError(
        f"{name} is a password-protected OpenDocument file; open it in its program and save a copy "
        "without the password"
    )
