"""How often the checks flag a correct table, and how often they miss a changed digit or a lost row.

    python -m benchmarks.accuracy_checks --corpus DIR

Which cells are addends is decided here, from the raw grid and with none of the checks' code: a
figure is a total where it is exactly the sum of two or more figures that stand directly above it.
It is *labelled* if its row starts with "Total" or "Subtotal"; any other must be at least 100.
"""

import random
import re
from collections import Counter
from dataclasses import replace
from decimal import Decimal

import gridwright
from benchmarks.timing import corpus_folder, cpu_seconds
from gridwright.base_table import view_of
from gridwright.checks import run_checks
from gridwright.core.grid import Cells
from gridwright.core.items import FoundTable
from gridwright.core.placement import place
from gridwright.interpret.view import View
from gridwright.options import DEFAULTS

FIGURE = re.compile(r"\$? ?(\()? ?\$?(\d{1,3}(?:,\d{3})*(?:\.\d+)?) ?\)?")
DASH = re.compile(r"\$? ?[-–—]")


def figure(text):
    if match := FIGURE.fullmatch(text):
        return Decimal(match[2].replace(",", "")) * (-1 if match[1] else 1)
    return 0 if DASH.fullmatch(text) else None


def addends(grid):
    """The index of each cell that is an addend, and whether one of its totals is labelled."""
    found = {}
    for _, is_labelled, run in sums(grid):
        found |= {index: found.get(index, False) or is_labelled for index in run}
    return found


def sums(grid):
    """Each total's row, whether it is labelled, and the indexes of its addends."""
    columns, labels = {}, {}
    for index, cell in enumerate(grid.cells()):
        if cell.text:
            labels.setdefault(cell.row, cell.text)
        if (value := figure(cell.text)) is not None:  # figures line up on the right
            columns.setdefault(cell.col + cell.colspan, []).append((index, cell.row, value))
    for column in columns.values():
        for end, (_, row, total) in enumerate(column):
            is_labelled = bool(re.match(r"(sub)?total", labels[row], re.IGNORECASE))
            may_be_total = is_labelled or abs(total) >= 100
            if may_be_total and (run := run_that_adds_to(total, column[:end])):
                yield row, is_labelled, run


def run_that_adds_to(total, above):
    run, so_far = [], 0
    for index, _, value in reversed(above[-60:]):
        run += [index] if value else []
        so_far += value
        if so_far == total != 0 and len(run) > 1:
            return run
    return []


def with_other_leading_digit(table, index, rng):
    """Any other digit, drawn at random; without `rng`, the next one, which is harder to see."""
    grid = table.grid
    text = grid.texts[index]
    digit = re.search(r"[1-9]", text)
    texts = list(grid.texts)
    others = [d for d in "123456789" if d != digit[0]]
    other = rng.choice(others) if rng else str(int(digit[0]) % 9 + 1)
    texts[index] = text[: digit.start()] + other + text[digit.end() :]
    return with_texts(table, texts)


def with_texts(table, texts):
    grid = table.grid
    changed = replace(grid, source=grid.source._replace(texts=texts))
    return gridwright.Table(view_of(table).found._replace(grid=changed))


def rows_under_labelled_totals(grid):
    """Without those that are sums themselves, as nothing is lost with them."""
    summed = list(sums(grid))
    totals = {row for row, _, _ in summed}
    rows = {grid.position(cell)[0] for _, labelled, run in summed if labelled for cell in run}
    return sorted(rows - totals)


def without_row(table, row):
    """A row without text is left out of the body, as if the reader had lost it."""
    grid = table.grid
    texts = ["" if grid.position(cell)[0] == row else text for cell, text in enumerate(grid.texts)]
    return with_texts(table, texts)


def report_lost_rows(tables):
    caught = [
        without_row(table, row).needs_review
        for table in tables
        if not table.needs_review
        for row in rows_under_labelled_totals(table.grid)
    ]
    share("lost row above a labelled total: flagged", sum(caught), len(caught))


def trials(table, rng):
    """For each addend: its cell, whether its total is labelled, and the findings once changed."""
    for index, is_labelled in addends(table.grid).items():
        changed = with_other_leading_digit(table, index, rng)
        yield index, is_labelled, [f for f in changed.findings if f.needs_review]


def share(title, part, whole):
    print(f"{title:<62} {part:>5} of {whole:<5} {part / max(whole, 1):6.1%}")


def report_false_alarms(title, tables):
    share(f"{title}: need review", sum(t.needs_review for t in tables), len(tables))
    flagged = sum(any(f.needs_review for f in run_checks(view_of(t)).findings) for t in tables)
    share(f"{title}: need review because of a check", flagged, len(tables))


def report_changed_digits(tables, rng):
    print(f"leading digit changed to {'a random one' if rng else 'the next'}:")
    counts, by_table = Counter(), []
    for table in (table for table in tables if not table.needs_review):
        caught = []
        for index, is_labelled, findings in trials(table, rng):
            counts[is_labelled, bool(findings)] += 1
            counts["named"] += any(table.grid.position(index) in f.cells for f in findings)
            caught.append(bool(findings))
        by_table += [sum(caught) / len(caught)] if caught else []
    for title, kind in ("labelled", True), ("unlabelled", False):
        flagged = counts[kind, True]
        share(f"changed addend of {title} total: flagged", flagged, flagged + counts[kind, False])
    flagged = counts[True, True] + counts[False, True]
    share("flagged, and a finding names the changed cell", counts["named"], flagged)
    print(f"mean over {len(by_table)} totalled tables: {sum(by_table) / len(by_table):.1%}")


def random_view(rng, height, width):
    """Unrelated figures, each column of its own size."""
    sizes = [10 ** rng.randint(1, 6) for _ in range(width - 1)]
    texts = ["Name", *(f"Column {letter}" for letter in "ABCDEFGHIJ"[: width - 1])]
    for row in range(height):
        texts.append(f"Place {row}")
        texts += (
            f"{rng.random() ** 2 * size:,.{2 * (col % 3 == 2)}f}" for col, size in enumerate(sizes)
        )
    view = View(FoundTable(place(Cells(texts, [width] * (height + 1)), DEFAULTS.limits)), DEFAULTS)
    assert view.typed
    return view


def report_chance(count=3000):
    rng = random.Random(0)
    views = (random_view(rng, rng.randint(3, 30), rng.randint(2, 7)) for _ in range(count))
    reports = list(map(run_checks, views))
    share("tables of random figures: flagged", sum(bool(r.findings) for r in reports), count)
    with_total = sum(set(r.roles) != {"data"} for r in reports)
    share("tables of random figures: a row taken for a total", with_total, count)


def report_times():
    for height, width, calls in (10, 4, 500), (1000, 10, 5), (10_000, 10, 1), (100_000, 10, 1):
        view = random_view(random.Random(0), height, width)
        seconds = min(cpu_seconds(lambda view=view: run_checks(view), calls) for _ in range(3))
        print(f"checks of {height:,} × {width}: {seconds * 1e3:.2f} ms")


def main():
    if corpus := corpus_folder(__doc__):
        filings, others = [], []
        for page in sorted((corpus / "web").glob("*.html")):
            (filings if page.name.startswith("sec_") else others).extend(gridwright.read(page))
        report_false_alarms("filings", filings)
        report_false_alarms("other pages", others)
        report_changed_digits(filings, random.Random(0))
        report_changed_digits(filings, None)
        report_lost_rows(filings)
    report_chance()
    report_times()


if __name__ == "__main__":
    main()
