"""Read folders of generated pages with gridwright, and score them by style, engine and kind."""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import gridwright
from gridwright.core.placement import place_cells
from gridwright.metrics import Report, score


def reports(folder: Path) -> dict[str, Report]:
    groups: dict[str, Report] = defaultdict(Report)
    for path in sorted(folder.glob("*.truth.json")):
        name, truth = path.name.removesuffix(".truth.json"), json.loads(path.read_bytes())
        grids = [
            place_cells((gridwright.Cell(*cell) for cell in table["cells"]), gridwright.Limits())
            for table in truth["tables"]
        ]
        found = gridwright.read(folder / f"{name}.pdf")
        report = score(grids, found, name=name, ignore_spaces=True)
        for group in "all", *(f"{key} {truth[key]}" for key in ("engine", "layout", "style")):
            groups[group] += report
        for table, scored in zip(truth["tables"], report.tables, strict=True):
            groups[f"kind {table['kind']}"].tables.append(scored)
    return groups


def _line(group: str, report: Report) -> str:
    mean = report.mean
    figures = f"{mean.teds:6.3f} {mean.exact:6.3f}" if mean else " " * 13
    counts = f"{len(report.missed):6} {len(report.spurious):8}"
    return f"{group:26} {len(report.tables):6} {figures} {counts}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m generator.report", description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--worst", type=int, default=10, metavar="N")
    args = parser.parse_args()
    for folder in args.folders:
        groups = reports(folder)
        print(f"{folder.name:26} tables   TEDS  exact missed spurious")
        print(*(_line(group, groups[group]) for group in sorted(groups)), sep="\n")
        for table in groups["all"].worst(args.worst):
            print(f"{table.scores.teds:.3f}  {table.document}, table {table.table}")


if __name__ == "__main__":
    main()
