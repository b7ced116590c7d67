"""Checks an unchanged CPU driver against its own baseline, and fails unless every check passes.

Every second check runs while every core is kept busy. It needs the Python that runs the tests.
"""

import argparse
import collections
import os
import pathlib
import subprocess
import sys
import tempfile
import time

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1] / "cli"))
from harness import Gputraits  # noqa: E402


def check(gputraits, driver, baseline, busy):
    loads = [subprocess.Popen(["sh", "-c", "while :; do :; done"])
             for _ in range(os.cpu_count() if busy else 0)]
    try:
        return gputraits.run("check", "--baseline", baseline, drivers=[driver], status=None)
    finally:
        for load in loads:
            load.kill()
            load.wait()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("driver", help="a name in harness.DRIVERS, or the path of a manifest")
    parser.add_argument("checks", nargs="?", type=int, default=50)
    parser.add_argument("--level", choices=("quick", "standard", "thorough"), default="quick",
                        help="the level of the baseline, at which each check probes too")
    parser.add_argument("--no-load", action="store_true",
                        help="add no load, since the host is busy already")
    options = parser.parse_args()
    driver, passes = options.driver, collections.Counter()
    with tempfile.TemporaryDirectory() as home:
        gputraits, baseline = Gputraits(pathlib.Path(home)), f"{home}/baseline.json"
        gputraits.run("probe", "--level", options.level, "-o", baseline, drivers=[driver])
        gputraits.run("check", "--baseline", baseline, "--update", drivers=[driver])
        for number in range(options.checks):
            busy, start = number % 2 == 1 and not options.no_load, time.monotonic()
            host = "with added load" if busy else "without added load"
            result = check(gputraits, driver, baseline, busy)
            passes[host] += result.returncode == 0
            print(f"{number + 1}: {host}, load average {os.getloadavg()[0]:.1f}, "
                  f"exit {result.returncode}, {result.stderr.count(' again, try ')} retries, "
                  f"{time.monotonic() - start:.1f} s", flush=True)
            if result.returncode:
                print(result.stdout, result.stderr, flush=True)
    print(f"{driver} at {options.level}: {sum(passes.values())} of {options.checks} passed; "
          f"{dict(passes)}")
    return sum(passes.values()) != options.checks


if __name__ == "__main__":
    sys.exit(main())
