"""query, from the command line to the database. unit/test_policy.c has the rules one by one."""

import json
import sqlite3

import pytest

from harness import ROOT, validator
from made_reports import HOLDS, VIOLATED, overrides, report, store

pytestmark = pytest.mark.sanitize

EXIT = {"yes": 0, "measured": 0, "no": 1, "unknown": 3}
MODEL_A = ["--name", "model a", "--driver", "acme", "--driver-info", "2.0"]
H100 = ["--vendor", "0x10de", "--device", "0x2330", "--name", "NVIDIA H100 80GB HBM3"]
NVIDIA = ["--driver", "NVIDIA", "--driver-info", "580.178.04"]
OLD_MESA = ["--driver-info", "Mesa 22.3.6 (LLVM 15.0.6)"]
WGPU = ('INFO render: AdapterInfo { name: "NVIDIA H100 80GB HBM3", vendor: 4318, device: 9008, '
        'device_type: DiscreteGpu, driver: "NVIDIA", driver_info: "590.44.01", backend: %s }\n')
GGML = "ggml_vulkan: %d = %s (NVIDIA) | uma: 0 | fp16: 1 | warp size: 32\n"


def ask(gputraits, *options, about="persistent_threads", **setting):
    result = gputraits.run("query", about, "--json", *options, status=None, **setting)
    assert result.stdout, result.stderr
    reply = json.loads(result.stdout)["advice"][about]
    assert result.returncode == EXIT[reply["answer"]]
    assert ("to_settle" in reply) == (reply["answer"] == "unknown")
    return reply


def brief(reply):
    return " ".join(reply[key] for key in ("answer", "match", "source"))


@pytest.mark.parametrize("about, options, expected", [
    ("persistent_threads", ["--name", "llvmpipe (LLVM 15.0.6, 256 bits)", *OLD_MESA],
     "no exact builtin"),
    ("persistent_threads", ["--driver", "llvmpipe", *OLD_MESA], "no family builtin"),
    ("persistent_threads", ["--name", "llvmpipe", *OLD_MESA], "no family builtin"),
    ("persistent_threads", ["--api", "gl", "--driver", "llvmpipe", *OLD_MESA], "unknown none none"),
    ("lookback_by_ticket", ["--api", "Metal", "--name", "Apple M1 Max"], "no family builtin"),
    ("lookback_by_ticket", ["--name", "Apple M1 Max", "--driver", "MoltenVK"], "unknown none none"),
    ("lookback_by_ticket", ["--api", "metal", "--name", "Apple M3"], "unknown none none"),
    ("persistent_threads", ["--api", "metal", "--name", "Apple A14 GPU"], "no family builtin"),
    ("progress.lobe", ["--api", "metal", "--name", "Apple A14 GPU"], "no family builtin"),
    ("persistent_threads", ["--name", "Mali-G710", "--os", "android"], "unknown none none"),
    ("persistent_threads", ["--name", "Never Seen 9000"], "unknown none none"),
    ("persistent_threads", H100 + NVIDIA, "yes exact builtin"),
    ("persistent_threads", ["--vendor", "10de", "--device", "2330", *NVIDIA], "yes exact builtin"),
    ("persistent_threads", ["--vendor", "4318", "--device", "9008", *NVIDIA], "yes exact builtin"),
    ("persistent_threads", ["--name", " NVIDIA\xa0H100 80GB HBM3", *NVIDIA, "--api", "VK"],
     "yes exact builtin"),
    ("subgroup.width_as_advertised", ["--name", "AMD Radeon Pro 5500M", "--driver", "MoltenVK",
                                      "--driver-info", "1.4.1"], "no family builtin"),
    ("progress.fair", H100 + NVIDIA, "no exact builtin"),
    *[("persistent_threads", [*H100, *NVIDIA, "--api", api], "unknown none none")
      for api in ("metal", "d3d12", "gl")],
    ("persistent_threads", [*H100, "--driver", "NVK", *NVIDIA[2:]], "unknown none none"),
])
def test_an_empty_database_answers(gputraits, about, options, expected):
    assert brief(ask(gputraits, *options, about=about)) == expected
    assert not gputraits.db.exists()


def test_what_is_built_in_is_well_formed():
    advisories = json.loads((ROOT / "db/advisories.json").read_text())
    validator("advisories").validate(advisories)
    for each in json.loads((ROOT / "db/reports.json").read_text()):
        validator("report").validate(each)
    ids = [rule["id"] for rule in advisories["rules"]]
    assert ids == sorted(ids)
    assert all(rule["source"].startswith("https://") for rule in advisories["rules"])


def test_the_text_gives_the_grounds(gputraits):
    text = gputraits.run("query", "--api", "metal", "--name", "Apple M1 Max").stdout
    assert "https://github.com/b0nes164/MetalMinRepro" in text
    assert "Failed:" not in text  # a rule decided it, and no trait was tested
    store(gputraits, report({"barrier.grid": VIOLATED}, {"name": "A\033[2J"}))
    text = gputraits.run("query", "barrier.grid", "--name", "A\033[2J", status=1).stdout
    assert "1 imported run" in text and "40 trials; it stalled" in text and "\033" not in text


def test_a_yes_always_says_what_it_covers(gputraits):
    store(gputraits, report())
    assert "work queue? A yes covers" in gputraits.run("query", *MODEL_A).stdout


def test_evidence_is_counted_and_forgetting_undoes_a_no(gputraits):
    passes = [report(started_at=f"2027-01-0{day}T00:00:00Z") for day in (5, 3, 4)]
    failure = report({"progress.obe": VIOLATED})
    altered = report({"loop.uncapped": VIOLATED}, adapter={"altered_by": ["LP_NUM_THREADS"]})
    store(gputraits, *passes, failure, altered)
    reply = ask(gputraits, *MODEL_A)
    assert (brief(reply), reply["because"], reply["runs"]) == ("no exact imported",
                                                               ["progress.obe"], 1)
    sibling = ["--vendor", "0x1234", "--device", "0x11", *MODEL_A[2:], "--accept", "family"]
    assert ask(gputraits, *sibling)["family"] == {"passed": 3, "failed": 1, "errors": 0}

    gputraits.run("forget", failure["id"])
    (group,) = ask(gputraits, *MODEL_A)["evidence"]
    assert (group["runs"], group["first_run_at"][:10], group["last_run_at"][:10],
            group["last_run_id"]) == (3, "2027-01-03", "2027-01-05", passes[0]["id"])
    assert group["traits"]["progress.obe"].items() >= HOLDS.items()
    assert brief(ask(gputraits, *sibling)) == "yes family imported"
    assert brief(ask(gputraits, *sibling[:-2])) == "unknown none none"
    assert brief(ask(gputraits, *sibling, "--type", "integrated")) == "unknown none none"

    for each in passes:
        gputraits.run("forget", each["id"])
    assert brief(ask(gputraits, *MODEL_A)) == "unknown none none"
    database = sqlite3.connect(gputraits.db)
    for table in ("sightings", "evidence", "family_evidence"):
        assert database.execute(f"SELECT count(*) FROM {table}").fetchone() == (0,)


def test_a_probe_answers_for_this_machine(gputraits):
    here = {"about": "loop.uncapped", "drivers": ["swiftshader"]}
    gputraits.probe("swiftshader", only="loop", env={"SWIFTSHADER_EXAMPLE": "1"})
    assert ask(gputraits, **here)["source"] != "local"
    gputraits.probe("swiftshader", only="loop")
    reply = ask(gputraits, **here)
    assert (brief(reply), reply["evidence"][0]["runs"]) == ("yes exact local", 1)
    both = ["swiftshader", "lavapipe"]
    assert "--adapter 0 for" in gputraits.run("query", drivers=both, status=2).stderr
    assert ask(gputraits, "--adapter", "swift", about="loop.uncapped", drivers=both) == reply
    gputraits.run("query", status=4)


def test_a_figure_from_elsewhere_is_a_hint(gputraits):
    figure = {"status": "measured", "value": 48, "unit": "workgroups"}
    about = "occupancy.workgroups"
    assert ask(gputraits, *MODEL_A, about=about)["answer"] == "unknown"
    store(gputraits, report({about: figure}))
    reply = ask(gputraits, *MODEL_A, about=about)
    assert (reply["value"], reply["hint"], brief(reply)) == (48, True, "measured exact imported")


def test_pasted_text(gputraits):
    assert brief(ask(gputraits, "--describe", "-", "--accept", "version",
                     stdin=WGPU % "Vulkan")) == "yes device builtin"
    assert ask(gputraits, "--describe", "-", stdin=WGPU % "Dx12")["answer"] == "unknown"
    assert ask(gputraits, "--describe", "-", "--os", "windows",
               stdin=WGPU % "Vulkan")["answer"] == "unknown"
    two = GGML % (0, "NVIDIA T4") + GGML % (3, "NVIDIA H100 80GB HBM3")
    complaint = gputraits.run("query", "--describe", "-", stdin=two, status=2).stderr
    assert "by index" in complaint and "3 for NVIDIA H100" in complaint
    gputraits.run("query", "--describe", "-", "--adapter", "1", stdin=two, status=2)
    chosen = ["--describe", "-", "--adapter", "3"]
    output = json.loads(gputraits.run("query", "--json", *chosen, stdin=two).stdout)
    assert output["identity"] == {"api": "vulkan", "name": "NVIDIA H100 80GB HBM3",
                                  "driver_name": "NVIDIA"}
    assert "version" in output["advice"]["persistent_threads"]["to_settle"]
    assert ask(gputraits, *chosen, *NVIDIA[2:], stdin=two)["answer"] == "yes"


def test_a_quarter_is_not_a_month(gputraits):
    store(gputraits, report(identity={"driver_info": "24.4.1", "driver_version": "24.4.1"}),
          report(identity={"driver_info": "23.Q4", "driver_version": "23.Q4"}))
    for version, answer in [("24.4.1", "yes"), ("24.Q4.1", "unknown"), ("23.Q4", "yes"),
                            ("23.4", "unknown")]:
        assert ask(gputraits, *MODEL_A[:5], version)["answer"] == answer, version


@pytest.mark.parametrize("options, words", [
    ([], "run 'gputraits probe' on it"),
    (["--runtime", "wgpu"], "run 'gputraits probe --runtime wgpu' on it"),
    (["--api", "gl", "--runtime", "wgpu"], "run 'gputraits probe --runtime wgpu --api gl' on it"),
    (["--api", "d3d12"], "--runtime wgpu' on it, and give wgpu as the runtime"),
    (["--api", "webgpu"], "probe in the browser"),
])
def test_an_unknown_names_the_way_to_probe_that_adapter(gputraits, options, words):
    assert words in ask(gputraits, "--name", "Never Seen 9000", *options)["to_settle"]


def test_a_yes_for_wgpus_adapter_says_when_wgpu_was_not_tested(gputraits):
    paste = WGPU.replace("590.44.01", "580.178.04") % "Vulkan"
    question = ["query", "persistent_threads", "--describe", "-"]
    assert "measured on direct Vulkan" in gputraits.run(*question, stdin=paste).stdout
    gputraits.run(*question, "--runtime", "wgpu", stdin=paste, status=EXIT["unknown"])
    assert "direct Vulkan" not in gputraits.run(*question[:2], *H100, *NVIDIA).stdout


def test_an_override_may_name_an_api_as_wgpu_does(gputraits):
    rules = overrides({"when": {"api": "d3d12"}, "status": "holds"}, {"when": {"api": "Dx12"}})
    assert ask(gputraits, "--api", "dx12", "--overrides", "-", stdin=rules)["answer"] == "no"


def test_an_override_fits_as_a_person_would_write_it(gputraits):
    when = {"api": "VK", "os": "Win64", "name": " Model\xa0A ", "vendor_id": "0X12AB"}
    assert brief(ask(gputraits, *MODEL_A, "--os", "windows", "--overrides", "-",
                     stdin=overrides({"when": when}))) == "no family override"


def test_moltenvk_gets_no_yes_that_rests_on_fences(gputraits):
    store(gputraits, report(identity={"driver_id": 14, "driver_name": "MoltenVK", "os": "macos",
                                      "os_version": "24.1.0"}))
    options = ["--vendor", "0x1234", "--device", "0x10", "--driver", "MoltenVK",
               "--driver-info", "2.0", "--os-version", "24.1.0", "--accept", "family"]
    assert ask(gputraits, *options)["answer"] == "unknown"
    assert ask(gputraits, *options, about="lane_spin_lock")["answer"] == "yes"
    advice = json.loads(gputraits.run("export").stdout)["adapters"][0]["advice"]
    assert advice["persistent_threads"]["answer"] == "unknown"
    assert advice["persistent_threads"]["because"] == ["memory.message_passing"]
    assert advice["lane_spin_lock"]["answer"] == "yes"
    assert "proves nothing" in " ".join(gputraits.run("show").stdout.split())


def test_opengls_version_is_not_the_drivers(gputraits):
    rules = overrides({"when": {"api": "gl"}, "status": "holds"},
                      {"when": {"api": "gl", "driver_version": {"from": "550.0"}}})
    assert ask(gputraits, "--api", "gl", "--driver-info", "4.6.0 NVIDIA 560.94",
               "--overrides", "-", stdin=rules)["answer"] == "unknown"


def test_overrides_are_found_in_each_place(gputraits):
    usual = gputraits.home / ".local/share/gputraits/overrides.json"
    usual.parent.mkdir(parents=True)
    usual.write_text("\ufeff" + overrides({}))
    other = gputraits.home / "other.json"
    other.write_text(overrides({"status": "inconclusive"}))
    env = {"GPUTRAITS_OVERRIDES": str(other)}
    assert brief(ask(gputraits, *H100, *NVIDIA)) == "no family override"
    assert brief(ask(gputraits, *H100, *NVIDIA, env=env)) == "unknown family override"
    assert brief(ask(gputraits, *MODEL_A, "--overrides", "-", env=env,
                     stdin=overrides({"status": "holds"}))) == "yes family override"
    other.unlink()
    gputraits.run("query", *MODEL_A, env=env, status=2)


@pytest.mark.parametrize("rules, field", [
    ([{"when": {"api": "vulkan", "vendor": "0x1"}}], "when.vendor"),
    ([{"when": {}}], "when.api"),
    ([{"when": {"api": "gl", "name": " "}}], "when.name"),
    ([{"when": {"api": "gl", "driver_version": {"from": "1.0", "below": None}}}], "below: is null"),
    ([{"when": {"api": "vulcan"}}], "when.api"),
    ([{"when": {"api": "gl", "os": "Windows 11"}}], "when.os"),
    ([{"when": {"api": "gl", "name": ""}}], "when.name"),
    ([{"when": {"api": "gl", "vendor_id": "4318"}}], "when.vendor_id"),
    ([{"when": {"api": "gl", "device_id": "0x1"}}], "when.device_id"),
    ([{"when": {"api": "gl", "driver_version": {"from": "new"}}}], "driver_version.from"),
    ([{"when": {"api": "gl", "driver_version": {"from": "2.0", "below": "1.0"}}}],
     "when.driver_version"),
    ([{"traits": ["persistant_threads"]}], "traits"),
    ([{"traits": []}], "traits"),
    ([{"architectures": []}], "architectures"),
    ([{"architectures": ["nvidia-future"]}], "architectures[0]"),
    ([{"status": "likely"}], "status"),
    ([{"id": "same"}, {"id": "same"}], "rules[1].id"),
    ([{}] * 1001, "more than 1000"),
])
def test_a_faulty_override_is_refused_by_field(gputraits, rules, field):
    result = gputraits.run("query", *MODEL_A, "--overrides", "-", stdin=overrides(*rules), status=2)
    assert field in result.stderr and not result.stdout


@pytest.mark.parametrize("line, message", [
    ("persistant_threads --name a", "did you mean 'persistent_threads'?"),
    ("--api vulcan --name a", "--api takes vulkan, metal"),
    ("--os ubuntu --name a", "--os takes linux"),
    ("--vendor nvidia", "32-bit ID"),
    ("--device 4294967296", "32-bit ID"),
    ("--name a --accept version,all", "not 'all'"),
    ("--name a --adapter 0", "not both"),
])
def test_a_mistake_is_not_an_answer(gputraits, line, message):
    assert message in gputraits.run("query", *line.split(), status=2).stderr


def test_a_damaged_database_gives_no_answer(gputraits):
    store(gputraits, report(), report({"progress.obe": VIOLATED}))
    with sqlite3.connect(gputraits.db) as database:
        database.execute("UPDATE outcomes SET verdicts = replace(verdicts, 'violated', 'broken')")
    assert not gputraits.run("query", "persistent_threads", *MODEL_A, status=6).stdout
    assert not gputraits.run("table", status=6).stdout
