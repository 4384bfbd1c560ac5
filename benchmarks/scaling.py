"""Every reader and writer at a usual size and at ten times that: CPU time and peak memory.

Each measurement has a process of its own. In brackets is what the job added to that process.
It needs Linux, where the peak can be reset.
"""

import argparse
import gc
import re
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import gridwright
from benchmarks.timing import cpu_seconds
from gridwright.base_table import flat_of
from gridwright.writers.registry import FORMATS
from tests.readers.office.files import converted
from tests.robustness.documents import BUILDERS, html, sales, xlsx

ROWS = {"tiff": 12, "pptx": 600, "pdf": 800, "unruled.pdf": 800}
USUAL_ROWS = 3000
MOST_TIME, MOST_MEMORY = 14, 10  # ratios


def read(path):
    tables = gridwright.read(path)
    assert tables
    return [(list(flat_of(table, typed=True).records()), table.findings) for table in tables]


def reading(path):
    return partial(read, path)


def writing(format, path):
    tables = gridwright.read(path)
    tables[0].records()
    return partial(gridwright.write, tables, f"{path}.{format}.out", format)


def megabytes(field):
    status = Path("/proc/self/status").read_text(encoding="ascii")
    return int(re.search(rf"{field}:\s*(\d+)", status)[1]) / 1e3


def measure(prepare, warm_up, path):
    prepare(warm_up)()
    job = prepare(path)
    gc.collect()
    Path("/proc/self/clear_refs").write_text("5", encoding="ascii")
    before = megabytes("VmRSS")
    first, peak = cpu_seconds(job), megabytes("VmHWM")
    return min([first, *(cpu_seconds(job) for _ in range(2) if first < 2)]), peak, peak - before


def compare(title, prepare, build, rows, folder):
    paths = [folder / f"{title} {count}" for count in (4, rows, 10 * rows)]
    for path, count in zip(paths, (4, rows, 10 * rows), strict=True):
        path.write_bytes(build(sales(count)))
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        small, large = pool.map(partial(measure, prepare, paths[0]), paths[1:])
    time_ratio, memory_ratio = large[0] / small[0], large[1] / small[1]
    is_miss = time_ratio > MOST_TIME or memory_ratio > MOST_MEMORY
    sizes = (f"{it[0]:>6.3f} s {it[1]:>4.0f} MB ({it[2]:>+6.1f})" for it in (small, large))
    ratios = f"{time_ratio:>5.1f}x time {memory_ratio:>4.1f}x memory{'  MISS' if is_miss else ''}"
    print(f"{title:<19}{rows:>6,} rows", *sizes, ratios, sep="  ", flush=True)
    return is_miss


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help='a pattern, such as "read .*pdf"')
    only = parser.parse_args().only
    with tempfile.TemporaryDirectory() as root:
        (folder := Path(root, "files")).mkdir()
        builders = BUILDERS | {"xls": lambda rows: converted(xlsx(rows), "xlsx", "xls", folder)}
        jobs = [
            *(
                (f"read {n}", reading, build, ROWS.get(n, USUAL_ROWS))
                for n, build in builders.items()
            ),
            *((f"write {name}", partial(writing, name), html, USUAL_ROWS) for name in FORMATS),
        ]
        misses = [compare(*job, folder) for job in jobs if re.search(only, job[0])]
    sys.exit(any(misses))


if __name__ == "__main__":
    main()
