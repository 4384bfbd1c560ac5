"""Mutate the tests' fixtures, and report whatever ends in neither tables nor a GridwrightError.

It needs a POSIX system, for the caps on time and memory.
"""

import argparse
import faulthandler
import logging
import pickle
import resource
import signal
import sys
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, seed, settings

from gridwright import ReviewWarning
from tests.robustness.targets import TARGETS, cases, exercise, mutated

HANG_SECONDS = 5  # of CPU, for an input of a few kilobytes
MEMORY = 4 << 30
# Each target's part of the inputs. Those that take longest for what they show get least.
SHARES = dict.fromkeys(TARGETS, 4) | {"html": 16, "values": 16, "formats": 10, "layout": 6}
SHARES |= {"checks": 10, "encrypted": 0.5, "pictures": 0.5, "scans": 0.3}


class Hang(BaseException):
    pass


def hang(*_):
    raise Hang


class Campaign:
    def __init__(self, name, folder):
        self.name, self.folder = name, folder
        self.inputs, self.outcomes, self.faults = set(), Counter(), {}

    def run(self, count, first_seed):
        """Until so many different inputs have been tried."""
        rounds = 0
        while left := max(0, count - len(self.inputs)):
            rounds += 1
            tuning = settings(
                max_examples=min(max(left, 20), 1000),
                deadline=None,
                database=None,
                phases=[Phase.generate],
                suppress_health_check=list(HealthCheck),
            )
            test = given(cases(self.name))(lambda case: self.try_case(case))
            seed(first_seed * 10_000 + rounds)(tuning(test))()

    def try_case(self, case):
        value = mutated(self.name, case)
        if (key := hash(ascii(value))) in self.inputs:
            return
        self.inputs.add(key)
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        try:
            self.outcomes["read" if exercise(self.name, value) else "refused"] += 1
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # noqa: BLE001 - finding these is the point
            self.note(error, case, value)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    def note(self, error, case, value):
        """Keep the case with the fewest edits for each place that raises."""
        self.outcomes["faults"] += 1
        frames = traceback.extract_tb(error.__traceback__)
        last = ([frame for frame in frames if "gridwright" in frame.filename] or frames)[-1]
        place = f"{type(error).__name__}-{Path(last.filename).stem}-{last.name.strip('<>')}"
        if place not in self.faults or len(case[1]) < len(self.faults[place][0][1]):
            self.faults[place] = case, f"{last.filename}:{last.lineno}: {str(error)[:120]!r}"
            self.folder.mkdir(parents=True, exist_ok=True)
            data = value if isinstance(value, bytes) else pickle.dumps(value)
            (self.folder / f"{self.name}-{place}").write_bytes(data)
            trace = "".join(traceback.format_exception(error))
            (self.folder / f"{self.name}-{place}.txt").write_text(trace, "utf-8", "replace")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=", ".join(TARGETS))
    parser.add_argument("--inputs", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=Path, default=Path("faults"), help="a folder for them")
    arguments = parser.parse_args()
    faulthandler.enable()
    signal.signal(signal.SIGPROF, hang)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    warnings.simplefilter("error", RuntimeWarning)
    warnings.simplefilter("ignore", ReviewWarning)
    logging.disable()
    total, whole = Counter(), sum(SHARES[name] for name in arguments.targets)
    for name in arguments.targets:
        campaign, start = Campaign(name, arguments.faults), time.process_time()
        campaign.run(int(arguments.inputs * SHARES[name] / whole) + 1, arguments.seed)
        total += campaign.outcomes
        print(
            f"{name:<10} {dict(campaign.outcomes)} {time.process_time() - start:.0f} s", flush=True
        )
        for place, (case, message) in campaign.faults.items():
            print(f"    {place} {case} {message}", flush=True)
    print(f"{total.total():,} different inputs, {total['faults']:,} faults")
    sys.exit(bool(total["faults"]))


if __name__ == "__main__":
    main()
