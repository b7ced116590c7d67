"""busy_host.py RUNS: quick runs on each CPU driver at once, while every core is kept busy.

Prints how often each advice gave each answer, and fails on a false yes or a false violation.
"""

import collections
import concurrent.futures
import os
import pathlib
import subprocess
import sys
import tempfile

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1] / "cli"))
from harness import Gputraits  # noqa: E402
from known_answers import NEVER_YES, falsehoods  # noqa: E402


def campaign(driver, runs):
    counts = collections.Counter()
    faults = []
    with tempfile.TemporaryDirectory() as home:
        for _ in range(runs):
            (adapter,) = Gputraits(pathlib.Path(home)).probe(driver, status=None)["adapters"]
            for name, advice in adapter["advice"].items():
                counts[f"{name} {advice['answer']}"] += 1
            faults += falsehoods(driver, adapter)
    print(f"{driver}: {runs} runs, {len(faults)} false", *faults,
          *(f"  {what}: {count}" for what, count in sorted(counts.items())), sep="\n", flush=True)
    return len(faults)


def main(runs):
    loads = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(os.cpu_count())]
    try:
        with concurrent.futures.ThreadPoolExecutor() as pool:
            return any(list(pool.map(lambda driver: campaign(driver, runs), NEVER_YES)))
    finally:
        for load in loads:
            load.kill()


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))
