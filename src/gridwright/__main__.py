"""The `gridwright` command, which `python -m gridwright` also runs."""

import atexit
import gc
import os


def run() -> None:
    # Most of what a command makes lives to its end, so searching it for garbage is wasted.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small; idle threads spin

    from gridwright.cli import main

    main(prog_name="gridwright")


if __name__ == "__main__":
    run()
