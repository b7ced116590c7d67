"""The commands that need neither an adapter nor a server."""

import json
import os
import random
import shutil
import statistics
import subprocess

from population import DRIVER, REPORT, VENDOR, Population, device_count, identity
from timing import LEGEND, ROOT, Table, counted, duration, scratch

VERSIONS = 20
BATCH = 1000
ON_DRIVER = ["--driver", DRIVER, "--driver-info", identity(0, 1)["driver_info"], "--os", "linux"]
QUERIES = {"a known device": ["--vendor", VENDOR, "--device", 1, *ON_DRIVER],
           "by name": ["--name", identity(0, 0)["name"], *ON_DRIVER],
           "an unknown device": ["--vendor", VENDOR, "--device", "0xfffff", *ON_DRIVER]}
UNPROBED = [("NVIDIA GeForce RTX 3060", 0x10de), ("NVIDIA GeForce GTX 1650", 0x10de),
            ("NVIDIA GeForce RTX 4060 Laptop GPU", 0x10de), ("AMD Radeon RX 6700 XT", 0x1002),
            ("AMD Radeon(TM) Graphics", 0x1002), ("Intel(R) Iris(R) Xe Graphics", 0x8086)]
TABLES = {"json": "table.json", "c": "gputraits_table.h", "rust": "gputraits.rs"}
TRAITS = "progress.obe,shared_ops.atomics,subgroup.width,shared.max_bytes,shared.read_gbps"


def time_queries(client, table, where=""):
    for title, arguments in QUERIES.items():
        table.add(f"`query`, {title}{where}", client.time("query", *arguments))


def time_generated_look_ups(options, table, devices):
    chance, programs = random.Random(options.seed), ROOT / "tests/table"
    shutil.copy(programs / "ask_table.rs", ".")
    compilers = {"C": ["cc", "-O2", "-I.", programs / "ask_table.c"],
                 "Rust": ["rustc", "--edition=2021", "-O", "ask_table.rs"]}
    cases = [identity(chance.randrange(devices), chance.randrange(VERSIONS))
             for _ in range(1000 if options.brief else 100_000)]
    streams = {
        "a known device": (f"vulkan\0{case['name']}\0{DRIVER}\0{case['driver_info']}\0linux\0"
                           f"{VENDOR}\0{case['device_id']}\0" for case in cases),
        "by name alone": ("d3d12\0{}\0\0\0\0{}\x000\0".format(*chance.choice(UNPROBED))
                          for _ in cases)}
    streams = {title: "".join(stream).encode() for title, stream in streams.items()}
    for language, command in compilers.items():
        if not shutil.which(command[0]):
            continue
        subprocess.run([*command, "-o", "ask"], check=True)
        for title, stream in streams.items():
            times = b"".join(subprocess.check_output(["./ask", "time"], input=stream)
                             for _ in range(1 if options.brief else 9)).split()
            table.add(f"A look-up in the generated {language}, {title}",
                      duration(statistics.median(map(int, times)) / 1e9))


def time_reading(client, table):
    time_queries(client, table)
    with open("pasted.txt", "w") as file:
        file.write(f'AdapterInfo {{ name: "{identity(0, 0)["name"]}", vendor: {VENDOR}, device: 1, '
                   f'device_type: DiscreteGpu, driver: "{DRIVER}", driver_info: "501.0.4", '
                   'backend: Vulkan }\n')
    table.add("`query --describe`", client.time("query", "--describe", "pasted.txt"))
    for kind, name in TABLES.items():
        table.add(f"`table --format {kind}`", client.time("table", "--format", kind, "-o", name))
    for trait in ("shared_ops.atomics", "subgroup.width"):
        table.add(f"`table --format c --traits {trait}`",
                  client.time("table", "--traits", trait, "-o", "with_trait.h"))
    for kind in ("c", "rust"):
        client.time("table", "--traits", TRAITS, "-o", TABLES[kind], once=True)
    for command in ("show", "history", "history --all", "history --all --json", "export",
                    "export --format html", "export --all", "export --all --format csv",
                    "export --all --format html"):
        table.add(f"`{command}`", client.time(*command.split()))


def time_changes(client, table, population, size):
    count = min(size, BATCH)
    some = f"{BATCH:,} more (or as many as are stored)"
    population.write("more.json", count)
    table.add(f"`import` of {some}", client.time("import", "more.json", once=True))
    table.add("`import` of those again", client.time("import", "more.json"))
    table.add("`import` of as many, a file each",
              client.time("import", *population.write_each(count), once=True))
    table.add("`diff`", client.time("diff"))
    runs = json.loads(client.run("history", "--json", "--limit", count))["runs"]
    table.add("`forget` of as many", client.time("forget", *(run["id"] for run in runs), once=True))


def time_stored(client, options, table, size):
    def fill(devices, row):
        population = Population(json.loads(REPORT.read_text()), options.seed, devices, VERSIONS,
                                labels=True)
        table.add(row, client.time("import", population.write("all.json", size), once=True))
        os.remove("all.json")
        return population

    table.column(counted(size, "report"))
    with scratch():
        population = fill(device_count(size), "`import` into an empty database")
        time_reading(client, table)
        time_generated_look_ups(options, table, population.devices)
        time_changes(client, table, population, size)
    with scratch():
        fill(1, "`import`, all of one device")
        time_queries(client, table, ", all of one device")


def time_files(client):
    table = Table("With files alone", LEGEND)
    table.column("Cost")
    with scratch():
        table.add("`traits`", client.time("traits"))
        table.add("`check --report`", client.time(
            "check", "--baseline", REPORT, "--report", shutil.copy(REPORT, "today.json")))
        table.add("`litmus generate`", client.time("litmus", "generate", "--json", output="all"))
        table.add("`litmus classify` of all those", client.time("litmus", "classify", "all"))
    return table


def tables(client, options):
    table = Table("With stored reports", f"{LEGEND} A report has 18 KB, a device has 20 reports "
                  f"among {VERSIONS} driver versions, and output is discarded.")
    for size in options.sizes:
        time_stored(client, options, table, size)
    yield table
    yield time_files(client)
