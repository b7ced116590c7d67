"""Makes many first launches of the library on the first adapter, each with an empty cache, and
counts its answers against those of a standard run of the command line. Fails if one is a wrong yes
or a wrong no. Choose a driver with VK_DRIVER_FILES, and make the machine as busy as you like."""

import argparse
import collections
import json
import pathlib
import subprocess
import sys
import tempfile
import time

from launches import ADVICE, launch


def reference(build: pathlib.Path, report: pathlib.Path | None) -> dict[str, str]:
    text = report.read_text() if report else subprocess.check_output(
        [str(build / "gputraits"), "probe", "--adapter", "0", "--json", "--no-save", "--only",
         ",".join(ADVICE)], text=True)
    return {name: found["answer"]
            for name, found in json.loads(text)["adapters"][0]["advice"].items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=pathlib.Path, default="build")
    parser.add_argument("--launches", type=int, default=100)
    parser.add_argument("--advice", choices=ADVICE, help="ask for this alone at every launch")
    parser.add_argument("--seconds", type=float, default=float("inf"),
                        help="begin no launch after this long")
    parser.add_argument("--report", type=pathlib.Path,
                        help="a report from when the machine was idle, to compare with")
    options = parser.parse_args()
    options.build = options.build.resolve()
    right = reference(options.build, options.report)
    if unsettled := [name for name in ADVICE if right[name] == "unknown"]:
        sys.exit(f"the command line left {unsettled[0]} unknown; give a --report that settles it")
    counts: dict[str, collections.Counter[str]] = {name: collections.Counter() for name in ADVICE}
    wrong, end = 0, time.monotonic() + options.seconds
    # One advice alone runs only a part of each family, so each has its turn, and then all together.
    turns = [[options.advice]] if options.advice else [*([name] for name in ADVICE), ADVICE]
    for index in range(options.launches):
        if time.monotonic() > end:
            break
        names = turns[index % len(turns)]
        with tempfile.TemporaryDirectory() as cache:
            results = launch(options.build, cache, "--budget=120000", *names).results
        print(f"launch {index + 1}:", *(result["answer"] for result in results), file=sys.stderr)
        for result in results:
            name, answer = result["name"], result["answer"]
            counts[name][answer] += 1
            is_wrong = answer not in ("unknown", right[name])
            wrong += is_wrong
            if answer != right[name]:
                print("  WRONG" if is_wrong else " ", name, result["reason"], file=sys.stderr)
    print("| Advice | Command line | yes | no | unknown |\n|---|---|---|---|---|")
    for name, count in counts.items():
        print(f"| `{name}` | {right[name]} | {count['yes']} | {count['no']} | {count['unknown']} |")
    if wrong:
        sys.exit(f"{wrong} answers differ from the command line's")


if __name__ == "__main__":
    main()
