"""Workbooks beside pandas with calamine, which reads only values, and beside the Python libraries
that also read formats and merges. The XLS and ODS files are made by LibreOffice, if it is there."""

import datetime
import io
import random
import shutil
import subprocess
import tempfile
import warnings
from functools import partial
from pathlib import Path

import pandas

import gridwright
from benchmarks.speed_records import orders
from benchmarks.timing import compare, corpus_folder, peak_megabytes

CODES = "yyyy-mm-dd", "00000", "#,##0", "#,##0.00", "0.0%", "$#,##0.00_);($#,##0.00)"


def our_grids(path):
    return [table.grid for table in gridwright.read(path)]


def our_frames(path):
    return [table.to_pandas() for table in gridwright.read(path)]


def pandas_with(engine):
    return lambda path: pandas.read_excel(path, sheet_name=None, engine=engine)


def openpyxl_cells(path):
    """Not in read-only mode, which has no merges."""
    import openpyxl

    return [
        ([[(c.value, c.number_format) for c in row] for row in sheet], sheet.merged_cells.ranges)
        for sheet in openpyxl.load_workbook(path, data_only=True).worksheets
    ]


def xlrd_cells(path):
    import xlrd

    return [
        ([sheet.row(row) for row in range(sheet.nrows)], sheet.merged_cells)
        for sheet in xlrd.open_workbook(path, formatting_info=True).sheets()
    ]


def write_orders(path, rows):
    """A title, a header of two rows, six number formats and a merged label every 100 rows."""
    import xlsxwriter

    rng, book = random.Random(1), xlsxwriter.Workbook(path)
    sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
    day, code, whole, amount, share, money = (book.add_format({"num_format": c}) for c in CODES)
    sheet.merge_range(0, 0, 0, 9, "Orders", bold)
    sheet.merge_range(2, 0, 2, 4, "Order", bold)
    sheet.merge_range(2, 5, 2, 9, "Amounts", bold)
    names = "Batch Customer Product Date Zip Units Price Discount Net Weight"
    sheet.write_row(3, 0, names.split(), bold)
    for row in range(4, rows + 4):
        if row % 100 == 4:
            sheet.merge_range(row, 0, min(row + 99, rows + 3), 0, f"Batch {row // 100}")
        sheet.write_string(row, 1, f"Customer {rng.randrange(20_000)}")
        sheet.write_string(row, 2, f"Product {rng.randrange(300)}")
        sheet.write(row, 3, datetime.date(2020, 1, 1) + datetime.timedelta(row % 1500), day)
        sheet.write_number(row, 4, rng.randrange(99_999), code)
        sheet.write_number(row, 5, rng.randrange(5_000), whole)
        sheet.write_number(row, 6, round(rng.uniform(1, 9_000), 2), amount)
        sheet.write_number(row, 7, round(rng.random(), 3), share)
        sheet.write_number(row, 8, round(rng.uniform(-500, 50_000), 2), money)
        sheet.write_number(row, 9, round(rng.uniform(0, 80), 1))
    book.close()
    return path


def converted(path, suffix):
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    command = [shutil.which("soffice"), profile, "--headless", "--convert-to", suffix]
    subprocess.run([*command, "--outdir", path.parent, path], check=True, capture_output=True)
    return path.with_suffix(f".{suffix}")


def plain_book(rows):
    """As a program exports records: one header row, and no format but that of dates."""
    frame = pandas.json_normalize(orders(rows)).astype({"ordered": "datetime64[s]"})
    frame.to_excel(book := io.BytesIO(), index=False)
    return book.getvalue()


def race(title, paths, full_name, full, rounds=3):
    """The grid has what `full` reads, and each cell's text besides. The frame is also checked."""

    def each(read):
        return lambda: [read(path) for path in paths]

    our_frames(paths[0])  # imports what the format needs
    calamine = each(pandas_with("calamine"))
    compare(f"{title}, grid", each(our_grids), full_name, each(full), rounds=max(rounds // 3, 1))
    compare(f"{title}, grid", each(our_grids), "pandas with calamine", calamine, rounds=rounds)
    compare(f"{title}, frame", each(our_frames), "pandas with calamine", calamine, rounds=rounds)


def main():
    corpus = corpus_folder(__doc__)
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        small, medium, large = (
            write_orders(Path(folder, f"{rows}.xlsx"), rows) for rows in (30, 10_000, 50_000)
        )
        race("XLSX, 30 x 10", [small], "openpyxl", openpyxl_cells, rounds=30)
        race("XLSX, 50,000 x 10", [large], "openpyxl", openpyxl_cells)
        script = f"import gridwright; gridwright.read({str(large)!r})"
        print(f"XLSX, 50,000 x 10, grid, peak memory: {peak_megabytes('-c', script)} MB")
        (plain := Path(folder, "plain.xlsx")).write_bytes(plain_book(50_000))
        ours, peer = partial(our_frames, plain), partial(pandas_with("calamine"), plain)
        compare("XLSX, 50,000 x 10, plain, frame", ours, "pandas with calamine", peer)
        if shutil.which("soffice"):
            race("XLS, 10,000 x 10", [converted(medium, "xls")], "xlrd", xlrd_cells)
            odfpy = pandas_with("odf")
            race("ODS, 10,000 x 10", [converted(medium, "ods")], "pandas with odfpy", odfpy)
    if corpus:
        books = sorted(corpus.glob("sheets/*.xlsx"))
        race("Real workbooks", books, "openpyxl", openpyxl_cells, rounds=6)


if __name__ == "__main__":
    main()
