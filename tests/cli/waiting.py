"""For tests of verdicts that a busy host may rightly leave inconclusive.

Such a test probes again, which could hide a probe that has become undecided much of the time. So
each run is counted, in the file that GPUTRAITS_TALLY names too. Run with that file as its argument,
this module prints the rate of undecided runs, and fails where it is high.
"""

import collections
import json
import math
import os
import pathlib
import sys

ATTEMPTS = 6

# The share of undecided runs that sound probes may have beside another test. The suite makes only a
# few dozen runs, so a share counts as high where this one would hardly ever give it by chance.
TOLERATED_RATE = 0.1
FALSE_ALARM_CHANCE = 1e-4

# For each run of this process, the names that it left undecided.
tally = []


def count(undecided):
    tally.append(sorted(undecided))
    if path := os.environ.get("GPUTRAITS_TALLY"):
        with open(path, "a") as file:
            file.write(json.dumps(tally[-1]) + "\n")


def until_decided(probe, names, is_decided):
    """Calls `probe()` until `is_decided(result, name)` has been true of each name. Gives, by name,
    the last result that decided it."""
    decided = {}
    for _ in range(ATTEMPTS):
        result = probe()
        now = {name: result for name in names if is_decided(result, name)}
        count(set(names) - now.keys())
        decided.update(now)
        missing = set(names) - decided.keys()
        if not missing:
            return decided
    raise AssertionError(f"undecided in {ATTEMPTS} runs: {sorted(missing)}; the last gave {result}")


def settle(gputraits, driver, expected, **setting):
    """Probes until each trait has had its expected status. Any other status but `inconclusive`, or
    `skipped` for a figure that rests on such a verdict, fails at once. Gives the settled traits."""
    def is_decided(traits, name):
        status = expected[name]
        undecided = ("inconclusive", "skipped") if status == "measured" else ("inconclusive",)
        assert traits[name]["status"] in (status, *undecided), (name, traits[name])
        return traits[name]["status"] == status

    decided = until_decided(lambda: gputraits.traits(driver, **setting), expected, is_decided)
    return {name: traits[name] for name, traits in decided.items()}


def all_are(status, family, *names):
    return {f"{family}.{name}": status for name in names}


def is_high(runs):
    total, undecided = len(runs), sum(map(bool, runs))
    chance = sum(math.comb(total, k) * TOLERATED_RATE ** k * (1 - TOLERATED_RATE) ** (total - k)
                 for k in range(undecided, total + 1))
    return chance < FALSE_ALARM_CHANCE


def summary(runs):
    undecided = sum(map(bool, runs))
    names = collections.Counter(name for run in runs for name in run)
    return "\n".join([f"Undecided runs: {undecided} of {len(runs)} ({undecided / len(runs):.0%})",
                      *(f"  {name}: {times}" for name, times in names.most_common())])


def main(path):
    runs = [json.loads(line) for line in pathlib.Path(path).read_text().splitlines()]
    if runs:
        print(summary(runs))
    if is_high(runs):
        sys.exit(f"That is well above the {TOLERATED_RATE:.0%} that is tolerated. Unless the host "
                 "was busy, a probe has become worse at reaching a verdict.")


if __name__ == "__main__":
    main(*sys.argv[1:])
