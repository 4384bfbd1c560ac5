"""What each detector of drift in values is worth: the faults that it alone stops, and false stops.

    python -m benchmarks.accuracy_drift [--corpus FOLDER]

A pair is a table and its next version: two days of an invented site, or two windows of rows of a
real CSV file in FOLDER/spreadsheets. Each pair is judged as it is, and with each fault put in.
"""

import html
import random
import re
from collections import Counter
from itertools import islice

import gridwright
from benchmarks.timing import corpus_folder
from gridwright.contracts.drift import values
from gridwright.contracts.drift.values.comparison import Comparison
from gridwright.errors import GridwrightError
from tests.contracts.judge import Baseline
from tests.contracts.sites import SITES

NUMBER = re.compile(r"-?\d[\d,]*(?:\.(\d+))?")
WINDOW = 20  # rows


def times(factor, places=None):
    def change(text):
        def scaled(it):
            kept = len(it[1] or "") + 2 * (abs(factor) < 1) if places is None else places
            return f"{float(it[0].replace(',', '')) * factor:.{kept}f}"

        return NUMBER.sub(scaled, text, 1)

    return change


def each(change):
    return lambda a, b: (list(map(change, a)), b)


def first(change):
    return lambda a, b: ([change(a[0]), *a[1:]], b)


def renamed(a, b):
    words = sorted(set(a))
    return [words[words.index(text) - 1] for text in a] if len(words) < 5 else a, b


def exchanged(column):
    return [column[-1], *column[1:-1], column[0]]


# Each takes two columns of one kind, and gives them back with the fault.
ANY_KIND = {
    "columns swapped": lambda a, b: (b, a),
    "one row swapped": lambda a, b: ([b[0], *a[1:]], [a[0], *b[1:]]),
    "column copied": lambda a, b: (b, b),
    "column slid": lambda a, b: ([*a[1:], a[0]], b),
    "column sorted alone": lambda a, b: (sorted(a), b),
    "first value throughout": lambda a, b: ([a[0]] * len(a), b),
    "two rows exchanged": lambda a, b: (exchanged(a), exchanged(b)),
}
FAULTS = {
    "number": ANY_KIND
    | {f"times {factor}": each(times(factor)) for factor in (1000, 0.01, 2.2, -1)}
    | {
        "one value times 1000": first(times(1000)),
        "rounded": each(times(1, 0)),
        "zeroed": each(times(0)),
        "placeholder": first(lambda text: "-999"),
    },
    "text": ANY_KIND
    | {
        "wrong encoding": each(lambda text: text.encode().decode("cp1252", "replace")),
        "markup": each("<b>{}</b>".format),
        "placeholder": first(lambda text: "undefined"),
        "words exchanged": renamed,
        "other words": each(lambda text: text[::-1].capitalize()),
    },
}


def invented_pairs():
    for site in SITES:
        for height in (3, 8, 25):
            days = list(islice(site(random.Random(height), height), 12))
            yield days[0], days[1:]


def real_pairs(corpus):
    for path in sorted(corpus.glob("spreadsheets/*.csv") if corpus else ()):
        try:
            table = gridwright.read(path, max_rows=6 * WINDOW)[0]
        except (GridwrightError, IndexError):
            continue
        names, rows = [column.name for column in table.columns], table.rows()
        size = min(WINDOW, len(rows) // 2)
        if size >= 3 and 2 <= len(names) <= 20:
            starts = [0, 2, *range(size, len(rows) - size + 1, size)]
            windows = [[names, *rows[start : start + size]] for start in starts]
            yield windows[0], windows[1:]


def page(rows):
    lines = (
        "".join(f"<t{'dh'[not n]}>{html.escape(t)}" for t in row) for n, row in enumerate(rows)
    )
    return '<meta charset="utf-8"><table><tr>' + "<tr>".join(lines) + "</table>"


def with_faults(rows, contract, rng):
    names, columns = rows[0], [list(column) for column in zip(*rows[1:], strict=True)]
    for kind, types in {"number": ("integer", "decimal"), "text": ("text", "boolean")}.items():
        fitting = [n for n, column in enumerate(contract.columns) if column.type in types]
        for name, fault in FAULTS[kind].items() if fitting[1:] else ():
            (one, other), changed = rng.sample(fitting, 2), list(columns)
            changed[one], changed[other] = fault(columns[one], columns[other])
            if changed != columns:
                yield f"{kind}: {name}", [names, *zip(*changed, strict=True)]


def stoppers(baseline, rows):
    """The detectors that stop a table, each asked alone; "other" for all other events."""
    detectors, values.DETECTORS = values.DETECTORS, ()
    verdict = baseline.judge(page(rows))
    values.DETECTORS = detectors
    if verdict.stops:
        return {"other"}
    both = Comparison(baseline.contract, baseline.records, verdict.records)
    return {detect.__name__ for detect in detectors if both.changed and any(detect(both))}


def measure(pairs):
    counts, rng = Counter(), random.Random(0)
    for before, later in pairs:
        baseline = Baseline(page(before))
        for version in before, later[0]:  # with the other values still, and moved
            if not stoppers(baseline, version):
                for _, rows in with_faults(version, baseline.contract, rng):
                    found = stoppers(baseline, rows)
                    counts.update(["faults", *(["stopped"] if found else [])])
                    counts.update((name, "stops") for name in found)
                    counts.update((name, "alone") for name in found if len(found) == 1)
        for rows in later:
            found = stoppers(baseline, rows)
            counts.update(["ordinary", *(["false"] if found else [])])
            counts.update((name, "false") for name in found)
            baseline = Baseline(page(rows))
    return counts


def main():
    corpus = corpus_folder(__doc__)
    for title, pairs in ("invented", invented_pairs()), ("real", real_pairs(corpus)):
        counts = measure(pairs)
        print(f"\n{title}: {counts['stopped']} of {counts['faults']} faults stopped, ", end="")
        print(f"and {counts['false']} of {counts['ordinary']} ordinary changes")
        print(f"{'':20} stops alone false")
        for name in [*(detect.__name__ for detect in values.DETECTORS), "other"]:
            print(f"{name:20}", *(f"{counts[name, it]:5}" for it in ("stops", "alone", "false")))


if __name__ == "__main__":
    main()
