"""The library on the first adapter: a first launch, a later one, and cancelling."""

import json
import shutil
import statistics

from bench_gpu import COLD
from launches import WAITING, launch
from timing import Table, duration, scratch

NOTE = ("Shader caches are off, the built-in runs are ignored, and each figure is a median. Memory "
        "is what the process's peak gained after the device was open.")


def measure(client, options, names):
    """One launch of each kind, by the rows of the table."""
    def totals(*arguments):
        return launch(options.build, "cache", *arguments, *names, env=client.environment()).totals

    shutil.rmtree("cache", ignore_errors=True)
    cancelled = totals(f"--cancel-in={'loop' if options.brief else 'progress'}")
    shutil.rmtree("cache", ignore_errors=True)
    first, later = totals(), totals()
    return {
        "Opening the device": first["opening_ms"],
        "A first launch, beyond that": first["total_ms"] - first["opening_ms"],
        "Its longest submission": first["longest_submission_ms"],
        "Host memory added, MiB": first["added_mib"],
        "Device memory, MiB": first["device_mib"],
        "A cached answer": later["total_ms"] - later["handle_ms"],
        "The same, with opening the handle": later["total_ms"],
        "From cancelling to the answer": cancelled["cancel_ms"],
    }


def tables(client, options):
    client.settings = COLD
    table = Table("The library", NOTE)
    with scratch():
        everything = list(json.loads(client.run("table"))["advice"])
    questions = {"`subgroup.width`": ["subgroup.width"]} if options.brief else {
        "`persistent_threads`": ["persistent_threads"], "All advice on waiting": WAITING,
        "All advice": everything}
    for column, names in questions.items():
        table.column(column)
        with scratch():
            samples = [measure(client, options, names) for _ in range(1 if options.brief else 3)]
        for row in samples[0]:
            median = statistics.median(sample[row] for sample in samples)
            table.add(row, f"{median:.0f}" if row.endswith("MiB") else duration(median / 1000))
    yield table
    client.settings = {}
