"""The commands that use an adapter, beside the peers that are on PATH."""

import glob
import json
import os
import random
import re
import shutil

from timing import HERE, LEGEND, Program, Table, counted, scratch

COLD = {"MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0"}
PUBLISHED_SUITE_SIZE = 483
SWIFTSHADER = "/usr/lib/chromium/vk_swiftshader_icd.json"
# A row, its trait, clpeak's name for it, and the billions in clpeak's unit.
ARITHMETIC = (
    ("32-bit floats, GFLOP/s", "float32.gflops", "float", 1),
    ("16-bit floats, GFLOP/s", "float16.gflops", "half", 1),
    ("Packed dot products, GOP/s", "int8_dot.gops", "int8_dp", 1),
    ("f16 matrices, GFLOP/s", "cooperative_matrix.float16_gflops", "coopmat_fp16", 1000),
    ("bf16 matrices, GFLOP/s", "cooperative_matrix.bfloat16_gflops", "coopmat_bf16", 1000),
    ("8-bit integer matrices, GOP/s", "cooperative_matrix.int8_gops", "coopmat_int8", 1000),
)


def read(path):
    with open(path) as file:
        return file.read()


def peer(name, client):
    program = Program(name, client.patience)
    program.settings = client.settings
    return program


def copies_of_lavapipe(count):
    manifests = glob.glob(f"/usr/share/vulkan/icd.d/lvp_icd.{os.uname().machine}.json")
    return ":".join(shutil.copy(manifest, os.path.abspath(f"driver{index}.json"))
                    for manifest in manifests for index in range(count))


def time_litmus(client, options, table, on_cpu):
    row, count, effort = "`litmus run`", PUBLISHED_SUITE_SIZE, []
    if on_cpu:  # An older lavapipe cuts loops short, and so runs no test.
        client.settings = {**COLD, "VK_DRIVER_FILES": SWIFTSHADER}
        row, count, effort = "`litmus run --iterations 1` on SwiftShader", 8, ["--iterations", 1]
    programs = json.loads(client.run("litmus", "generate", "--json"))
    suite = random.Random(options.seed).sample(programs, 1 if options.brief else count)
    with open("suite.json", "w") as file:
        json.dump(suite, file)
    table.add(f"{row}, {counted(len(suite), 'generated test')}",
              client.time("litmus", "run", "suite.json", "--adapter", 0, *effort))


def time_commands(client, options, table, count, on_cpu):
    chosen = ["--adapter", 0] if count == 1 else []
    table.add("`list`", client.time("list", "--json", output="list.json"))
    assert len(json.loads(read("list.json"))["adapters"]) >= count
    if shutil.which("vulkaninfo") and not options.brief:
        table.add("`vulkaninfo --summary`", peer("vulkaninfo", client).time("--summary"))
        table.add("`vulkaninfo`", peer("vulkaninfo", client).time())
    table.add("`query --adapter 0`", client.time("query", "--adapter", 0))
    for level in options.levels if count == 1 and not options.brief else ["quick"]:
        table.add(f"`probe --level {level}`", client.time(
            "probe", "--level", level, *chosen, *["--only", "loop"] * options.brief,
            "--seed", options.seed, "-o", f"{level}.json", once=True))
    if count == 1:
        first = "quick" if options.brief else options.levels[0]
        # On a busy machine it may rightly find a difference.
        table.add(f"`check` of a {first} baseline", client.time(
            "check", "--baseline", f"{first}.json", *chosen, once=True, codes=(0, 1)))
        time_litmus(client, options, table, on_cpu)
    table.add("`show` of that run", client.time("show"))
    table.add("`export` of it as a page", client.time("export", "--format", "html"))


def probe_family(client, family):
    cost = client.time("probe", "--adapter", 0, "--only", family, "--no-save", "--json",
                       output="family.json")
    return cost, json.loads(read("family.json"))["adapters"][0]["traits"]


def beside_clpeak(client):
    table = Table("Beside clpeak", LEGEND + " clpeak's local figure is of reading and writing.")
    clpeak, families = peer("clpeak", client), {"local": "shared", "global": "bandwidth"}
    table.column("gputraits")
    for memory, family in families.items():
        cost, traits = probe_family(client, family)
        for job, name in (("Reading", "read"), ("Writing", "write")):
            if trait := traits.get(f"{family}.{name}_gbps"):
                table.add(f"{job} {memory} memory, GB/s", f"{trait['value']:,.0f}")
        table.add(f"Measuring {memory} memory (`probe --only {family}`)", cost)
    table.column("clpeak")
    for memory, family in families.items():
        cost = clpeak.time("--vulkan", "--vk-device", 0, f"--{memory}-memory-bandwidth",
                           output="clpeak.txt")
        rates = re.findall(r"^\s*float\d*\s*:\s*([\d.]+)", read("clpeak.txt"), re.MULTILINE)
        table.add(f"Reading {memory} memory, GB/s", f"{max(map(float, rates)):,.0f}")
        table.add(f"Measuring {memory} memory (`probe --only {family}`)", cost)
    return table


def arithmetic_beside_clpeak(client):
    table = Table("Arithmetic beside clpeak", LEGEND + " clpeak does not check its output.")
    timing = "Measuring all of these"
    table.column("gputraits")
    cost, traits = probe_family(client, "float16,int8_dot,cooperative_matrix")
    for row, name, _, _ in ARITHMETIC:
        if "value" in traits[name]:
            table.add(row, f"{traits[name]['value']:,.0f}")
    table.add(timing, cost)
    table.column("clpeak")
    cost = peer("clpeak", client).time(
        "--vulkan", "--vk-device", 0, "--single-precision-compute", "--half-precision-compute",
        "--int8-dot-product-compute", "--coopmat", output="clpeak.txt")
    for row, _, name, scale in ARITHMETIC:
        if rates := re.findall(rf"^\s*{name}\d*\s*:\s*([\d.]+)", read("clpeak.txt"), re.MULTILINE):
            table.add(row, f"{max(map(float, rates)) * scale:,.0f}")
    table.add(timing, cost)
    return table


def beside_grid_sync(client):
    table = Table("Beside CUDA's `grid.sync()`", "Nanoseconds a round, at local size 256. With "
                  "data, each workgroup writes a word and checks its neighbour's.")

    def add(workgroups, carries_data, nanoseconds):
        table.add(f"{workgroups:,} workgroups{', with data' * carries_data}", f"{nanoseconds:,.0f}")

    program = "grid_sync"
    if not shutil.which(program):
        program = os.path.abspath(program)
        peer("nvcc", client).run("-O2", "-arch=native", HERE / "grid_sync.cu", "-o", program)
    table.column("`grid.sync()`")
    for line in peer(program, client).run().splitlines():
        workgroups, _, carries_data, median, _ = map(int, line.split())
        add(workgroups, carries_data, median)
    _, traits = probe_family(client, "barrier")
    for column, name in (("The GLSL header", "latency"), ("A new dispatch", "dispatch_latency")):
        table.column(column)
        for point in traits[f"barrier.{name}_ns"]["series"]:
            add(point["workgroups"], point["carries_data"], point["value"])
    return table


def tables(client, options):
    client.settings = COLD
    with scratch():
        first = json.loads(client.run("list", "--json"))["adapters"][0]["identity"]
    table = Table("With adapters", f"{LEGEND} Shader caches are off. One adapter is {first['name']}"
                  f", driver {first['driver_version']}; more are copies of lavapipe.")
    for count in options.adapters:
        with scratch():
            if count > 1 and not (drivers := copies_of_lavapipe(count)):
                table.note += f" There is no lavapipe here to make {count} of."
                continue
            client.settings = {**COLD, "VK_DRIVER_FILES": drivers} if count > 1 else COLD
            table.column(counted(count, "adapter"))
            time_commands(client, options, table, count, first["type"] == "cpu")
    yield table
    client.settings = COLD
    with scratch():
        # On a CPU driver clpeak takes minutes.
        if not options.brief and first["type"] != "cpu" and shutil.which("clpeak"):
            yield beside_clpeak(client)
            yield arithmetic_beside_clpeak(client)
        if (not options.brief and first["driver_name"] == "NVIDIA"
                and (shutil.which("grid_sync") or shutil.which("nvcc"))):
            yield beside_grid_sync(client)
    client.settings = {}
