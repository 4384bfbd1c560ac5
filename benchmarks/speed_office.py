"""Word, PowerPoint and OpenDocument tables beside python-docx, python-pptx and odfpy."""

import io
import random

import docx
import pptx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from odf import opendocument, teletype
from odf import table as odf_table
from odf import text as odf_text

import gridwright
from benchmarks.timing import compare, corpus_folder

BARE_CELL = (
    '<w:tc><w:tcPr><w:tcW w:w="900" w:type="dxa"/></w:tcPr>'
    "<w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>"
)
_FONT = (
    '<w:rPr><w:rFonts w:ascii="Calibri" w:hAnsi="Calibri" w:cs="Calibri"/>'
    '<w:color w:val="000000"/><w:sz w:val="18"/><w:szCs w:val="18"/></w:rPr>'
)
STYLED_CELL = (  # as Word saves a table that was pasted from a sheet
    '<w:tc><w:tcPr><w:tcW w:w="900" w:type="dxa"/><w:tcBorders><w:top w:val="nil"/>'
    '<w:bottom w:val="single" w:sz="4" w:space="0" w:color="auto"/></w:tcBorders>'
    '<w:shd w:val="clear" w:color="auto" w:fill="auto"/><w:noWrap/><w:vAlign w:val="bottom"/>'
    '</w:tcPr><w:p w:rsidR="00A1742B" w:rsidRPr="005C31F0" w:rsidRDefault="00A1742B"><w:pPr>'
    f'<w:spacing w:after="0" w:line="240" w:lineRule="auto"/><w:jc w:val="right"/>{_FONT}</w:pPr>'
    f'<w:r w:rsidRPr="005C31F0">{_FONT}<w:t>{{}}</w:t></w:r></w:p></w:tc>'
)


def ours(data):
    return [table.rows() for table in gridwright.read(data)]


def our_grids(data):
    return [table.grid for table in gridwright.read(data)]


def texts_of(tables):
    return [[[cell.text for cell in row.cells] for row in table.rows] for table in tables]


def python_docx(data):
    return texts_of(docx.Document(io.BytesIO(data)).tables)


def python_pptx(data):
    shapes = (each for slide in pptx.Presentation(io.BytesIO(data)).slides for each in slide.shapes)
    return texts_of(shape.table for shape in shapes if shape.has_table)


def odfpy(data):
    tables = opendocument.load(io.BytesIO(data)).getElementsByType(odf_table.Table)
    return [
        [
            list(map(teletype.extractText, row.getElementsByType(odf_table.TableCell)))
            for row in table.getElementsByType(odf_table.TableRow)
        ]
        for table in tables
    ]


def figures(height, width):
    rng = random.Random(0)
    yield [f"Column {letter}" for letter in "ABCDEFGHIJ"[:width]]
    for row in range(1, height):
        yield [f"Item {row}", *(f"{rng.uniform(0, 1e5):,.2f}" for _ in range(1, width))]


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def word(cell, height, width):
    document = docx.Document()
    table = document.add_table(0, width)._tbl
    for row in figures(height, width):
        table.append(parse_xml(f"<w:tr {nsdecls('w')}>{''.join(map(cell.format, row))}</w:tr>"))
    return saved(document)


def deck(slides, height, width):
    presentation = pptx.Presentation()
    for number in range(slides):
        slide = presentation.slides.add_slide(presentation.slide_layouts[5])
        slide.shapes.title.text = f"Week {number + 1}"
        table = slide.shapes.add_table(height, width, 0, 10**6, 9 * 10**6, 5 * 10**6).table
        for row, texts in zip(table.rows, figures(height, width), strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text
                cell.text_frame.paragraphs[0].runs[0].font.size = pptx.util.Pt(10)
    return saved(presentation)


def open_text(height, width):
    document, table = opendocument.OpenDocumentText(), odf_table.Table()
    for texts in figures(height, width):
        table.addElement(row := odf_table.TableRow())
        for text in texts:
            row.addElement(cell := odf_table.TableCell())
            cell.addElement(odf_text.P(text=text))
    document.text.addElement(table)
    return saved(document)


def race(title, peer_name, peer, files, calls=1, ours=ours):
    def each(read):
        return lambda: list(map(read, files))

    compare(title, each(ours), peer_name, each(peer), calls=calls)


def main():
    corpus = corpus_folder(__doc__)
    for height, width, calls in (10, 5, 10), (2000, 10, 1):
        size = f"{height:,} x {width}"
        for name, cell in ("bare", BARE_CELL), ("styled", STYLED_CELL):
            files = [word(cell, height, width)]
            race(f"Word, {size}, {name} cells", "python-docx", python_docx, files, calls)
        race(f"ODT, {size}", "odfpy", odfpy, [open_text(height, width)], calls)
    race("PowerPoint, a slide of 10 x 5", "python-pptx", python_pptx, [deck(1, 10, 5)], 10)
    race("PowerPoint, 50 slides of 20 x 8", "python-pptx", python_pptx, [deck(50, 20, 8)])
    if corpus:
        paths = [path for path in corpus.glob("office/*") if "strict" not in path.name]
        for suffix, peer in (".docx", python_docx), (".pptx", python_pptx):
            files = [path.read_bytes() for path in paths if path.suffix == suffix]
            race(f"Real {suffix} files", f"python-{suffix[1:]}", peer, files)
            race(
                f"Real {suffix} files, to grids", f"python-{suffix[1:]}", peer, files, 1, our_grids
            )


if __name__ == "__main__":
    main()
