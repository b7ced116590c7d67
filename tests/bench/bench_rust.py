"""The Rust crate's first and cached answers, from inside a program: its example `timed`."""

import re
import statistics
import sys

from bench_gpu import COLD
from launches import WAITING
from timing import Program, Table, duration, scratch

QUESTIONS = {"`persistent_threads`": ["persistent_threads"], "All advice on waiting": WAITING,
             "`subgroup_operations`": ["subgroup_operations"]}
ROWS = {"second device": "Opening a second device, for comparison",
        "first answer": "The first answer, which opens one", "cached answer": "A cached answer"}
LAUNCHES = 5


def launch(program, names):
    with scratch():
        text = program.run("cache", *names)
    return {step: float(seconds) for step, seconds in re.findall(r"^(.+)\t(\S+)$", text, re.M)}


def tables(_, options):
    path = options.build / "rust-timed"
    if not path.exists():
        print(f"Leaving out the crate, since there is no {path}", file=sys.stderr)
        return
    program = Program(path, options.patience)
    program.settings = COLD
    table = Table("The Rust crate", f"Medians of {LAUNCHES} launches, each with an empty cache "
                  "folder, on wgpu's default adapter. Shader caches are off.")
    for column, names in ({"One trait": ["loop.uncapped"]} if options.brief else QUESTIONS).items():
        launches = [launch(program, names) for _ in range(1 if options.brief else LAUNCHES)]
        table.column(column)
        for step, row in ROWS.items():
            table.add(row, duration(statistics.median(times[step] for times in launches)))
    yield table
