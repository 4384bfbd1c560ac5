"""Run every speed comparison, each in a process of its own. It needs the bench extra."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import corpus_folder


def passes(name, corpus, cache):
    print(f"\n{name}", flush=True)
    arguments = ["--corpus", corpus] if corpus and name != "speed_batch" else []
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
    return not subprocess.call([sys.executable, "-m", f"benchmarks.{name}", *arguments], env=env)


def main():
    corpus = corpus_folder(__doc__)
    names = sorted(script.stem for script in Path(__file__).parent.glob("speed_*.py"))
    with tempfile.TemporaryDirectory() as cache:
        failed = [name for name in names if not passes(name, corpus, cache)]
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
