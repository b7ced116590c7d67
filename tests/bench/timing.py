"""Times commands, gathers the results in tables, and knows what has been timed."""

import collections
import contextlib
import os
import pathlib
import re
import shutil
import statistics
import subprocess
import sys
import tempfile

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parents[1]
MOST_REPEATS = 21
LEGEND = "Wall time / CPU time / peak memory of the whole process; short ones are medians."


def duration(seconds):
    for unit, scale in (("s", 1), ("ms", 1e3), ("µs", 1e6), ("ns", 1e9)):
        value = seconds * scale
        if value >= 1:
            break
    return f"{value:.{1 if value < 9.95 else 0}f} {unit}"


def counted(count, noun):
    return f"{count:,} {noun}{'s' * (count != 1)}"


@contextlib.contextmanager
def scratch():
    """Works in a new folder, and removes it."""
    with tempfile.TemporaryDirectory(prefix="gputraits-bench-") as folder:
        os.chdir(folder)
        try:
            yield
        finally:
            os.chdir(ROOT)


class Cost(collections.namedtuple("Cost", "wall cpu peak_kib")):
    def __str__(self):
        return f"{duration(self.wall)} / {duration(self.cpu)} / {self.peak_kib / 1024:.0f} MiB"


class Table:
    def __init__(self, title, note):
        self.title, self.note, self.rows, self.columns = title, note, {}, []

    def column(self, name):
        """Takes the cells from now on."""
        self.columns.append(name)

    def add(self, row, cell):
        self.rows.setdefault(row, {})[self.columns[-1]] = str(cell)
        print(f"{self.columns[-1]}: {row}: {cell}", file=sys.stderr, flush=True)

    def __str__(self):
        lines = [["", *self.columns], ["---"] * (1 + len(self.columns))]
        lines += [[row, *(cells.get(column, "") for column in self.columns)]
                  for row, cells in self.rows.items()]
        return f"### {self.title}\n\n{self.note}\n\n" + "".join(
            f"| {' | '.join(line)} |\n" for line in lines)


class Program:
    """Runs in the current folder, which is also its home, so that no data of the user's is read."""

    def __init__(self, path, patience):
        """A command is repeated until it has taken `patience` seconds in all."""
        self.path, self.patience = shutil.which(path), patience
        if not self.path:
            sys.exit(f"there is no program {path}; build it, or name a folder with --build")
        self.timed, self.settings = set(), {}

    def environment(self):
        kept = {name: value for name, value in os.environ.items()
                if not name.startswith(("GPUTRAITS_", "XDG_DATA_HOME", "XDG_CONFIG_HOME"))}
        return {**kept, "HOME": os.getcwd(), "no_proxy": "*", **self.settings}

    def run(self, *arguments):
        """Gives the output, and times nothing."""
        return self.check([self.path, *arguments])

    def check(self, command, read_code=False, codes=(0,)):
        result = subprocess.run(list(map(str, command)), env=self.environment(), text=True,
                                stdin=subprocess.DEVNULL, capture_output=True)
        code = result.returncode or (int(result.stdout.split()[0]) if read_code else 0)
        if code not in codes:
            sys.exit(f"exit {code} from {' '.join(result.args[:16])}\n{result.stderr[-2000:]}")
        return result.stdout

    def time(self, *arguments, once=False, codes=(0,), output=os.devnull):
        """The median cost. `once` is for a command that changes what it would find next time."""
        costs = []
        while not costs or (not once and len(costs) < MOST_REPEATS
                            and sum(cost.wall for cost in costs) < self.patience):
            line = self.check([sys.executable, "-IS", HERE / "stopwatch.py", output, self.path,
                               *arguments], read_code=True, codes=codes)
            costs.append(Cost(*map(float, line.split()[1:])))
        self.timed |= {" ".join(map(str, arguments[:words])) for words in (1, 2)}
        return Cost(*map(statistics.median, zip(*costs)))

    def untimed_commands(self):
        listed = self.run("--help").partition("\nCommands\n")[2].partition("\n\n")[0]
        commands = set(re.findall(r"^  (\S+(?: \S+)?)  ", listed, re.MULTILINE))
        assert commands, "the help lists no commands"
        return commands - self.timed
