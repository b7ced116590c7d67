"""Times every command of gputraits and its server, and every route, and prints Markdown tables.
Progress goes to standard error, and scratch files under $TMPDIR. Fails if a command fails, or if a
command or a route is not timed; the client's commands are accounted for when every part runs."""

import argparse
import importlib
import os
import pathlib
import platform
import re
import sys

from timing import ROOT, Program

PARTS = ["gpu", "wgpu", "library", "rust", "browser", "client", "server"]


def listed(convert):
    return lambda text: [convert(word) for word in text.split(",")]


def one_of(*choices):
    def choose(word):
        if word not in choices:
            raise argparse.ArgumentTypeError(f"'{word}' is not one of {', '.join(choices)}")
        return word
    return listed(choose)


def read_options():
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__, allow_abbrev=False)

    def option(name, convert, default, meaning):
        parser.add_argument(name, type=convert, default=default, help=f"{meaning} ({default})")

    option("--parts", one_of(*PARTS), ",".join(PARTS),
           "what to time; the first four need only the build and Python's standard library")
    option("--sizes", listed(int), "1,10000,100000",
           "numbers of stored reports; 100,000 need 6 GB of disk")
    option("--adapters", listed(int), "1,8",
           "numbers of adapters: 1 is this machine's first, and more are copies of lavapipe")
    option("--levels", one_of("quick", "standard", "thorough"), "quick,standard",
           "the levels to probe one adapter at")
    option("--stores", one_of("SQLite", "PostgreSQL"), "SQLite,PostgreSQL", "the server's stores")
    option("--seed", int, 1, "of the reports and requests")
    parser.add_argument("--build", type=pathlib.Path, default=ROOT / "build",
                        help="a folder of built programs, to time as they are")
    parser.add_argument("--brief", action="store_true",
                        help="no repeats, no peers, light loads and one family of probes: "
                             "a test of the benchmark")
    options = parser.parse_args()
    options.build = options.build.resolve()
    options.patience = 0 if options.brief else 0.3
    return options


def hardware():
    model = re.search(r"^model name\s*: (.*)", pathlib.Path("/proc/cpuinfo").read_text(), re.M)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
            f"{memory:.0f} GiB, {platform.freedesktop_os_release()['PRETTY_NAME']}; load average "
            f"{os.getloadavg()[0]:.1f} at the start")


def main():
    options = read_options()
    client = Program(options.build / "gputraits", options.patience)
    print(f"From `{' '.join(['scripts/bench', *sys.argv[1:]])}` on {hardware()}.\n", flush=True)
    for part in options.parts:
        # Imported late, since the server's part needs packages that the others do not.
        for table in importlib.import_module(f"bench_{part}").tables(client, options):
            print(table, flush=True)
    if set(options.parts) == set(PARTS) and (untimed := client.untimed_commands()):
        sys.exit(f"these commands were not timed: {', '.join(sorted(untimed))}")


if __name__ == "__main__":
    main()
