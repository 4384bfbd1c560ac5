"""Time gridwright beside a peer in one run, and print the ratio. It needs Linux or macOS."""

import argparse
import gc
import os
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

_COMPILED = tempfile.TemporaryDirectory()
# A child's peak memory starts at its parent's, so a small process stands between.
_LAUNCHER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def corpus_folder(description):
    """The folder of real documents named by --corpus, if any."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--corpus", type=Path, help="a folder with one subfolder for each set")
    return parser.parse_args().corpus


def cpu_seconds(job, calls=1):
    """With those of the processes that it runs."""

    def spent():
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    gc.collect()
    start = spent()
    for _ in range(calls):
        job()
    return (spent() - start) / calls


def python(*arguments):
    """The output of a fresh interpreter, with compiled modules as pip leaves them."""
    cache = os.environ.get("PYTHONPYCACHEPREFIX", _COMPILED.name)
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
    return subprocess.check_output([sys.executable, *map(str, arguments)], env=env, text=True)


def peak_megabytes(*arguments):
    """Of the largest process that such a run starts."""
    peak = int(python("-c", _LAUNCHER, sys.executable, *arguments).split()[-1])
    return round(peak / (2**20 if sys.platform == "darwin" else 2**10))


def compare_commands(title, ours, peer_name, peer, *, rounds=4):
    """`ours` follows `gridwright`, and `peer` follows `python`."""
    mine, theirs = partial(python, "-m", "gridwright", *ours), partial(python, *peer)
    compare(title, mine, peer_name, theirs, rounds=rounds)


def compare(title, ours, peer_name, peer, *, rounds=3, calls=1):
    """Take turns, so that a busy machine slows both alike, and keep the best round of each."""
    times = [(cpu_seconds(ours, calls), cpu_seconds(peer, calls)) for _ in range(rounds)]
    report(title, min(mine for mine, _ in times), peer_name, min(theirs for _, theirs in times))


def report(title, ours, peer_name, theirs):
    print(
        f"{title:<48} {ours * 1e3:>10.2f} ms   {peer_name:<22} {theirs * 1e3:>10.2f} ms"
        f"   {theirs / ours:>6.2f}x",
        flush=True,
    )
