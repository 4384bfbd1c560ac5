"""The pages that can be drawn on: those of a PDF or an image."""

from gridwright.core.content import Content
from gridwright.options import Options
from gridwright.readers.detect import reader_name
from gridwright.writers.overlay import page_picture

_GLANCE_DPI = 9


def page_count(content: Content, options: Options) -> int:
    reader = reader_name(content)
    if reader == "pdf":
        from gridwright.readers import pdf

        return pdf.page_count(content, options)
    if reader == "scan":
        from gridwright.readers.scan.image import files

        return files.page_count(content)
    return 0


def page_height(content: Content, page: int, options: Options) -> float:
    picture, scale = page_picture(content, page, options, _GLANCE_DPI)
    return picture.height / scale
