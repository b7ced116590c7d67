"""The generated tables, against the policy that query uses."""

import collections
import difflib
import json
import random
import re
import shutil
import subprocess

import pytest

from harness import BUILD, ROOT, SEED, Gputraits, validator
from made_reports import HOLDS, NEEDS, VIOLATED, overrides, report, store
from mock_repository import MockRepository, entry, verdict

SOURCES = ROOT / "tests/table"
TRAITS = "--traits=progress.obe,shared_ops.atomics,subgroup.width,shared.max_bytes,shared.read_gbps"
FIGURES = ["subgroup.width", "shared.max_bytes", "shared.read_gbps"]
HOSTILE = ['say "hi"', "back\\slash\\", "two\nlines\r", "end */ /* @RULES@", "what??/", "%s%n\t",
           "Ünï 显卡 \u202e1", "x" * 254 + "é", "x" * 300, "llvm " * 60]
NAMES = HOSTILE + ["llvmpipe (LLVM 15.0.6, 256 bits)", "llvmpipe (LLVM 19.1, 128 bits)",
                   "Apple M1 Max", "Mali-G78", "NVIDIA H100 80GB HBM3", "Padded ", "Az", "BY", "c8",
                   "Intel(R) Graphics", "AMD Radeon(TM) Graphics",
                   "NVIDIA GeForce RTX 4090", "AMD Radeon RX 6800 XT (RADV NAVI21)",
                   "AMD Radeon 780M", "NVIDIA Tegra X1 (nvgpu)", "Adreno (TM) 740",
                   "Intel(R) Arc(TM) A770 Graphics", "AMD Radeon RX 5700 XT",
                   *(f"Model {number}" for number in range(25))]
VERSIONS = ["1.0", "1.2.3", "1.10", "Mesa 22.3.6 (LLVM 15)", "Mesa 25.1.0-devel", "Mesa 25.1.0",
            "2024.Q3.3 (LLPC)", "580.178.04", "32.0.15.6094", "Mesa 25.1.0~rc2-1"]
OTHER_VERSIONS = ["", "Intel driver", "0.1", "1.1", "1.2.3.1", "mesa 25.1.0-rc2", "26.2.3", "600.",
                  "600.1.", "1.2.3.4.5", "1.40000", "3000.Q1", "1.Q", "30000.0", "24.Q4",
                  "1.Q2.3", "1.2.Q3", "1.10.Q", "1.10.Q-rc", "581.29", "1.10~"]
APIS = ["vulkan"] * 8 + ["metal", "d3d12", "gl"]
DRIVERS = ["NVIDIA", "llvmpipe", "radv", "venus", 'odd "*/\n']
SYSTEMS = ["linux", "windows", "android"]
VENDORS = [0x10de, 0x106b, 0x10005, 0x13b5, 0x1002, 0x8086, 0xfffffffe]
DEVICES = [0, 0x2330, 0x2331, 0x11, 0x12, 0x13, 0x73bf, 0x15bf, 0xffffffff]
SHORTFALLS = [VIOLATED, VIOLATED, None, {**HOLDS, "status": "inconclusive"},
              {**HOLDS, "status": "skipped"},
              {**HOLDS, "status": "error", "failure": "crash"},
              {**HOLDS, "status": "error", "failure": "hang"}]


def any_device(chance):
    return {"api": chance.choice(APIS), "name": chance.choice(NAMES),
            "driver_name": chance.choice(DRIVERS), "os": chance.choice(SYSTEMS),
            "vendor_id": chance.choice(VENDORS), "device_id": chance.choice(DEVICES)}


def any_report(chance, device):
    text = chance.choice(VERSIONS)
    version = text.removeprefix("Mesa ").split(" ")[0].replace("Q", "")
    identity = {**device, "driver_info": text,
                "type": chance.choice(["discrete"] * 8 + ["cpu", "integrated"]),
                "driver_version": chance.choice([version] * 9 + ["6554834"])}
    identity["driver_id"] = {"NVIDIA": 4, "radv": 3, "venus": 22}.get(device["driver_name"])
    if chance.random() < 0.05:
        identity["os_version"] = "24.1.0"
    if chance.random() < 0.25:
        identity["runtime"] = chance.choice(["wgpu 27.0.4", "wgpu 27.0.4", "wgpu 28.0.0"])
    traits = {name: chance.choice(SHORTFALLS) for name in NEEDS if chance.random() < 0.03}
    traits["shared_ops.atomics"] = chance.choice([HOLDS] * 20 + SHORTFALLS)
    for name in FIGURES:
        traits[name] = chance.choice(
            [{"status": "measured", "value": value} for value in [32] * 12 + [8, 16, 64] * 2]
            + [None, {"status": "error", "failure": "crash"}])
    return report(traits, identity, level=chance.choice(["quick", "standard", "thorough"]))


def any_entry(chance, device):
    """Of a snapshot."""
    counts = [{"passes": (1, 0)}, {"passes": (0, 3)}, {"passes": (0, 3)}, {"passes": (0, 1)}]
    faults = [{"violations": (0, 1)}, {"violations": (0, 2)}, {"errors": (1, 0)},
              {"errors": (0, 1)}]
    faulty = [name for name in NEEDS if chance.random() < 0.02]
    identity = any_report(chance, device)["adapters"][0]["identity"]
    return entry(verdict([name for name in NEEDS if name not in faulty], **chance.choice(counts)),
                 *(verdict([name], **chance.choice(faults)) for name in faulty),
                 figures={name: [chance.choice([32, 32, 64]), 8, 64, chance.choice([1, 3]), 1]
                          for name in FIGURES if chance.random() < 0.8}, **identity)


def any_rule(chance):
    device = any_device(chance)
    conditions = [{"driver": device["driver_name"]}, {"os": device["os"]},
                  {"name": chance.choice(["model 1*", "*l*2", "*", *HOSTILE[:7]])},
                  {"vendor_id": hex(device["vendor_id"])},
                  {"device_id": "0x12", "device_mask": "0xfe"},
                  {"driver_version": chance.choice([{"from": "1.1"}, {"below": "25.1"},
                                                    {"from": "1.10", "below": "26.2.3"}])}]
    when = {"api": device["api"]}
    for condition in chance.sample(conditions, 3):
        when.update(condition)
    if "device_id" in when:
        when["vendor_id"] = "0x10de"
    subjects = chance.choice([{}, {}, {"advice": ["grid_barrier"]},
                              {"architectures": ["nvidia-hopper", "amd-rdna2"]}])
    return {"when": when, "traits": chance.sample(NEEDS, chance.choice([1, 3, len(NEEDS)])),
            **subjects,
            "status": chance.choice(["holds", "holds", "violated", "inconclusive"]),
            "reason": "*/\n"}


def any_case(chance, devices):
    known, other = chance.choice(devices), chance.choice(devices)

    def field(name, missing=""):
        draw = chance.random()
        return missing if draw < 0.15 else other[name] if draw < 0.2 else known[name]

    name = field("name")
    if chance.random() < 0.1:
        name = name.upper().replace("15.0.6", "20.1") + " "
    return (field("api", "metal"), name, field("driver_name"),
            chance.choice(VERSIONS * 3 + OTHER_VERSIONS), field("os"), field("vendor_id", 0),
            field("device_id", 0))


def call(*command, **setting):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE,
                          **setting).stdout.decode()


def compile_c(gputraits, source, *options):
    gputraits.run("table", *options, "--format", "c", "-o", gputraits.home / "gputraits_table.h")
    program = gputraits.home / "from_c"
    call("cc", "-std=gnu99", "-O1", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror",
         "-trigraphs", "-fsanitize=address,undefined", "-fno-sanitize-recover=all",
         "-I", gputraits.home, source, "-o", program)
    return program


def compile_rust(gputraits, source, *options):
    gputraits.run("table", *options, "--format", "rust", "-o", gputraits.home / "gputraits.rs")
    program = gputraits.home / "from_rust"
    call("rustc", "--edition", "2021", "-Dwarnings", "-Copt-level=1", "-Coverflow-checks",
         shutil.copy(source, gputraits.home), "-o", program)
    return program


def sync(gputraits, entries):
    with MockRepository() as repository:
        repository.publish(1, *entries)
        gputraits.run("sync", "--from", f"{repository.url}/{repository.signer.key}")


def ask_policy(world, *accept, env=None):
    return call(BUILD / "tests/table/ask_policy", *accept, input=world.stream,
                env=world.gputraits.environment(env=env)).split()


def stream_of(cases):
    return "".join(f"{field}\0" for case in cases for field in case).encode()


World = collections.namedtuple("World", "gputraits reports entries cases stream")


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    gputraits = Gputraits(tmp_path_factory.mktemp("world"))
    chance = random.Random(SEED)
    devices = [{**any_device(chance), "api": "vulkan"} for _ in range(120)]
    devices += [{**device, "os": chance.choice(SYSTEMS), "driver_name": chance.choice(DRIVERS)}
                for device in devices[:40]]
    reports = [any_report(chance, chance.choice(devices)) for _ in range(600)]
    store(gputraits, *reports)
    rules = gputraits.home / ".local/share/gputraits/overrides.json"
    rules.write_text(overrides(*(any_rule(chance) for _ in range(20))))
    devices += [{**any_device(chance), "api": "vulkan"} for _ in range(40)]
    devices += [{**device, "name": chance.choice(NAMES)} for device in devices[:20]]
    entries = [any_entry(chance, device) for device in devices[140:] for _ in range(2)]
    sync(gputraits, entries)
    devices += [any_device(chance) for _ in range(150)]
    cases = [any_case(chance, devices) for _ in range(100_000)]
    return World(gputraits, reports, entries, cases, stream_of(cases))


@pytest.mark.parametrize("accept, env", [([], {}), (["version,published"], {"RUNTIME": "wgpu"}),
                                         (["crowd,family"], {"RUNTIME": "WGPU 27.0.4"})])
def test_the_tables_agree_with_the_policy(world, accept, env):
    expected = ask_policy(world, *accept, env=env)
    shares = collections.Counter("".join(expected))
    assert len(expected) == len(world.cases) and min(shares[mark] for mark in "n-u+y") > 5000
    fewer = world._replace(stream=stream_of(world.cases[:10_000]))
    for_traits = {**env, "TRAITS": "1"}
    of_traits = ask_policy(fewer, *accept, env=for_traits)
    shares = collections.Counter("".join(line[2:] for line in of_traits))
    assert min(shares[mark] for mark in "n-u+y=") > 20
    options = [TRAITS, *(f"--accept={bases}" for bases in accept)]
    for build, source in [(compile_c, "ask_table.c"), (compile_rust, "ask_table.rs")]:
        program = build(world.gputraits, SOURCES / source, *options)
        for asked, setting, wanted in [(world, env, expected), (fewer, for_traits, of_traits)]:
            answers = call(program, input=asked.stream, env=setting).split()
            assert len(answers) == len(wanted)
            assert [row for row in zip(world.cases, answers, wanted) if row[1] != row[2]][:3] == []


def test_query_agrees_although_it_reads_only_part_of_the_database(world):
    names = ["--api", "--name", "--driver", "--driver-info", "--os", "--vendor", "--device"]
    marks = {"likely": "+", "unlikely": "-"}
    for case, expected in list(zip(world.cases, ask_policy(world)))[:300]:
        options = [f"{name}={value}" for name, value in zip(names, case) if value != ""]
        advice = json.loads(world.gputraits.run("query", "--json", *options).stdout)["advice"]
        assert "".join(marks.get(reply.get("outlook"), reply["answer"][0])
                       for reply in advice.values()) == expected, case


def release_of(text):
    """The numbers of a version, or None for a preview or for text that names no release."""
    found = re.match(r"(?i:mesa )?(\d+(\.Q?\d+)+)(?!\.?Q?-rc|~|-devel|\d)", text)
    numbers = [int(part) for part in found[1].replace("Q", "").split(".")] if found else None
    return numbers and tuple(numbers + [0] * (4 - len(numbers)))


def folded(name):
    name = re.sub(r"(?<=llvm )[\d.]+", "", name.encode().lower().decode())
    return name.encode()[:255].rstrip(b" ")


def test_no_yes_without_a_pass_of_that_device_at_that_version(world, gputraits):
    """Worked out here from the reports and snapshot entries, without the product's matching."""
    store(gputraits, *world.reports)
    sync(gputraits, world.entries)
    built_in = json.loads((ROOT / "db/reports.json").read_text())
    passes = [(adapter["identity"], name) for each in world.reports + built_in
              for adapter in each["adapters"] for name, trait in adapter["traits"].items()
              if trait["status"] == "holds"]
    passes += [(each["identity"], name) for each in world.entries for found in each["verdicts"]
               if found["passes"]["trusted"] for name in found["traits"]]
    held = collections.defaultdict(lambda: collections.defaultdict(set))
    for identity, name in (each for each in passes if "runtime" not in each[0]):
        device = (identity["api"], folded(identity["name"]), identity["driver_name"],
                  identity["os"], identity["vendor_id"], identity["device_id"])
        held[release_of(identity["driver_info"])][device].add(name)
    needs = [set(advice["needs"])
             for advice in json.loads(gputraits.run("table").stdout)["advice"].values()]
    yeses = 0
    for case, marks in zip(world.cases, ask_policy(world._replace(gputraits=gputraits))):
        api, name, driver, version, system, vendor, device = case
        # Apple's device IDs change with the OS, and so tell nothing.
        asked = (api, folded(name), driver, system, vendor, 0 if vendor == 0x106b else device)
        for needed in (needs[i] for i, mark in enumerate(marks) if mark == "y"):
            yeses += 1
            assert driver and release_of(version), case
            assert any(needed <= traits and all(not one or one == other
                                                for one, other in zip(asked, known))
                       for known, traits in held[release_of(version)].items()), case
    assert yeses > 10_000


def test_the_order_of_imports_does_not_show_and_a_report_changes_little(world, gputraits):
    rules = ".local/share/gputraits/overrides.json"
    store(gputraits, *reversed(world.reports))
    sync(gputraits, reversed(world.entries))
    shutil.copy(world.gputraits.home / rules, gputraits.home / rules)
    before = {kind: gputraits.run("table", "--format", kind).stdout
              for kind in ("json", "c", "rust")}
    validator("table").validate(json.loads(before["json"]))
    store(gputraits, report())
    for kind, text in before.items():
        assert world.gputraits.run("table", "--format", kind).stdout == text
        after = gputraits.run("table", "--format", kind).stdout
        changes = [line for line in difflib.unified_diff(text.split("\n"), after.split("\n"), n=0)
                   if line[0] in "+-"]
        assert 2 < len(changes) < 50 and sum(line[0] == "-" for line in changes) == 1


@pytest.mark.sanitize
def test_json_gives_ranges_of_versions(gputraits):
    store(gputraits, report(), report({"loop.uncapped": VIOLATED},
                                      {"driver_info": "4.0", "driver_version": "4.0"}))
    (device,) = [device for device in json.loads(gputraits.run("table").stdout)["devices"]
                 if device["name"] == "model a"]
    assert [(step.get("from"), step.get("after"),
             *(next((kind for kind in ("yes", "likely", "unlikely", "no") if advice in step[kind]))
               for advice in ("grid_barrier", "subgroup_operations")))
            for step in device["versions"]] == [
        (None, None, "unlikely", "likely"), ("2.0.0", None, "yes", "yes"),
        (None, "2.0.0", "unlikely", "likely"), ("4.0.0", None, "no", "yes"),
        (None, "4.0.0", "no", "likely")]
    assert device["without_version"]["yes"] == []
    assert [release["runs"] for release in device["measured"]] == [{"imported": 1}] * 2


@pytest.mark.parametrize("options, more_lines", [([], 50), (["--accept", "version"], 0)])
def test_a_version_that_passes_again_adds_a_line_at_most(gputraits, options, more_lines):
    def lines_after(majors):
        store(gputraits, *(report(identity={
            "driver_info": f"{major}.1", "driver_version": f"{major}.1"}) for major in majors))
        return gputraits.run("table", *options, "--format", "c").stdout.count("\n")

    before = lines_after([500])
    assert lines_after(range(501, 551)) == before + more_lines


def test_rust_takes_wgpus_question_mark_for_no_driver(gputraits):
    store(gputraits, report({"loop.uncapped": VIOLATED}))
    stream = "".join(f"{field}\0" for driver in ("", "?")
                     for field in ("vulkan", "Model A", driver, "?", "linux", 0x1234, 0x10))
    program = compile_rust(gputraits, SOURCES / "ask_table.rs", TRAITS)
    assert [line[:6] for line in call(program, input=stream.encode()).split()] == ["nnnn++"] * 2


def test_rust_prefers_runs_through_wgpu_as_a_pasted_adapter_does(gputraits):
    def first_choice():
        return call(compile_rust(gputraits, ROOT / "examples/table/choose.rs")).split("\n")[0]

    assert first_choice() == "NVIDIA H100 80GB HBM3: single-pass scan"
    h100 = json.loads((ROOT / "db/reports.json").read_text())[0]["adapters"][0]["identity"]
    store(gputraits, report({"progress.obe": VIOLATED}, {**h100, "runtime": "wgpu 27.0.4"},
                            format_version=2))
    assert first_choice() == "NVIDIA H100 80GB HBM3: reduce, then scan"


def test_a_table_does_not_replace_the_overrides(gputraits):
    rules = gputraits.home / "rules.json"
    rules.write_text(overrides({}))
    gputraits.run("table", "--overrides", rules, "-o", rules, status=2)
    assert rules.read_text() == overrides({})


@pytest.mark.sanitize
def test_traits_are_chosen_by_name_or_family_in_any_order(gputraits):
    def table(names, kind="c", **setting):
        return gputraits.run("table", "--format", kind, "--traits", names, **setting)

    text = table("fence,Subgroup.Width").stdout
    assert re.findall(r"gputraits_(?:trait|figure)_(\w+) =", text) == ["subgroup_width",
                                                                       "fence_in_branch"]
    assert table("subgroup.width, fence.in_branch,fence").stdout == text
    assert "subgroup.width" in table("subgroup.widht", status=2).stderr
    assert "c and rust" in table("fence", "json", status=2).stderr


def test_the_examples(gputraits):
    program = compile_c(gputraits, ROOT / "examples/table/choose.c")
    h100 = ["NVIDIA H100 80GB HBM3", "0x10de", "0x2330", "NVIDIA"]
    assert call(program, *h100, "580.178.04") == "single-pass scan\n"
    assert call(program, *h100, "470.1") == "reduce, then scan\n"
    assert call(compile_rust(gputraits, ROOT / "examples/table/choose.rs")).splitlines() == [
        "NVIDIA H100 80GB HBM3: single-pass scan", "Apple M1 Max: reduce, then scan"]


def test_the_look_ups_have_no_allocator_to_call(gputraits):
    home = gputraits.home
    gputraits.run("table", "--traits=all", "--format", "c", "-o", home / "table.h")
    call("c++", "-xc++", "-c", "-fkeep-inline-functions", "-fno-stack-protector", "-Wall",
         "-Werror", "-include", home / "table.h", "/dev/null", "-o", home / "table.o")
    needed = set(call("nm", "--undefined-only", "--just-symbols", home / "table.o").split())
    assert "strcmp" in needed and needed <= {"memcmp", "strcmp", "strncmp", "strspn", "strlen"}
    gputraits.run("table", "--traits=all", "--format", "rust", "-o", home / "table.rs")
    call("rustc", "--edition", "2021", "--crate-type=lib", "--emit=metadata", "-Dwarnings", "-",
         input=b"#![no_std] pub mod table;", cwd=home)
