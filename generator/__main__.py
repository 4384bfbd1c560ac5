"""Write a folder of generated pages with their truth."""

import argparse
from pathlib import Path

from generator import engines
from generator.pages import HARD, LAYOUTS
from generator.sets import SETS, plan, write_set

AT_ONCE = 240  # pages held in memory


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m generator", description=__doc__)
    parser.add_argument("set", choices=SETS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=100, help="how many to typeset (default 100)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--engine", choices=engines.TUNING + engines.HELD_OUT, help="use only this")
    parser.add_argument("--layout", choices=LAYOUTS | HARD, help="make only this kind of page")
    parser.add_argument("--scan", action="store_true", help="rasterise, with skew and noise")
    args = parser.parse_args()
    if args.engine and args.engine not in SETS[args.set][1]:
        parser.error(f"the set {args.set} does not use {args.engine}")
    written = 0
    for start in range(0, args.pages, AT_ONCE):
        numbers = range(start, min(start + AT_ONCE, args.pages))
        plans = [plan(args.set, args.seed, n, args.engine, args.layout) for n in numbers]
        written += write_set(args.folder, plans, scan=args.scan)
    print(f"{written} pages in {args.folder}; {args.pages - written} left out as misprinted")


if __name__ == "__main__":
    main()
