"""The command line on the first adapter, directly and through wgpu-native."""

import json
import os
import sys

from bench_gpu import COLD, read
from timing import LEGEND, Table, scratch

ROUTES = {"Directly": [], "Through wgpu": ["--runtime", "wgpu"]}


def time_route(client, options, table, route):
    table.add("`list`", client.time("list", *route))
    probe = ["probe", "--adapter", 0, "--no-save", "--seed", options.seed, *route]
    one = "loop" if options.brief else "persistent_threads"
    table.add(f"`probe --level quick --only {one}`",
              client.time(*probe, "--level", "quick", "--only", one, once=True))
    for level in [] if options.brief else options.levels:
        table.add(f"`probe --level {level}`",
                  client.time(*probe, "--level", level, "-o", "report.json", once=True))
        traits = json.loads(read("report.json"))["adapters"][0]["traits"]
        if figure := traits["shared.read_gbps"].get("value"):
            table.add(f"Shared reads at that level ({level}), GB/s", f"{figure:,.1f}")


def tables(client, options):
    if not (library := os.environ.get("GPUTRAITS_WGPU")):
        print("Leaving out wgpu-native, since GPUTRAITS_WGPU does not name it", file=sys.stderr)
        return
    client.settings = {**COLD, "GPUTRAITS_WGPU": library}
    table = Table("Through wgpu-native", f"{LEGEND} Shader caches are off.")
    for column, route in ROUTES.items():
        table.column(column)
        with scratch():
            time_route(client, options, table, route)
    yield table
    client.settings = {}
