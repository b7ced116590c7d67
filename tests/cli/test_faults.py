"""A driver that fails costs only its own results, and never earns a `holds`."""

import json

import pytest

from harness import BUILD

BOTH = ("lavapipe", "swiftshader")
AS_GPU = "rename type=discrete"
SOON = ("--deadline", "2")
THREE = "loop,timing,local_size"


def by_driver(report):
    return {"swiftshader" if "SwiftShader" in adapter["identity"]["name"] else "lavapipe":
            adapter["traits"] for adapter in report["adapters"]}


def statuses(traits, family=""):
    return {trait["status"] for name, trait in traits.items() if name.startswith(family)}


def assert_whole(traits):
    assert traits["loop.uncapped"]["status"] in ("holds", "violated")
    assert not statuses(traits) & {"error", "skipped"}


def broken(name):
    return BUILD / f"tests/faults/drivers/{name}.json"


@pytest.mark.parametrize("fault, failure", [
    pytest.param("crash", "crash", marks=pytest.mark.sanitize),
    ("crash at=compile", "crash"),
    ("crash at=device", "crash"),
    ("exit", "crash"),
    ("hang", "driver"),
    ("hang at=device", "driver"),
    pytest.param("lose", "device_lost", marks=pytest.mark.sanitize),
    ("lose at=submit", "device_lost"),
    ("lose at=device", "driver"),
    ("refuse", "driver"),
    pytest.param("drop", "no_trace", marks=pytest.mark.sanitize),
    ("corrupt value=7", "wrong_output"),
])
def test_a_fault_is_an_error_on_its_own_adapter_alone(gputraits, fault, failure):
    report = gputraits.probe(*BOTH, only="timing", faults=f"{fault} adapter=llvmpipe", status=5,
                             options=SOON if "hang" in fault else ())
    traits = by_driver(report)
    loop = traits["lavapipe"]["loop.uncapped"]
    assert (loop["status"], loop["failure"]) == ("error", failure)
    assert loop["reason"]
    assert statuses(traits["lavapipe"], "timing.") == {"skipped"}
    assert_whole(traits["swiftshader"])
    assert by_driver(json.loads(gputraits.run("export").stdout)) == traits


def test_bad_timestamps_are_a_finding(gputraits):
    traits = by_driver(gputraits.probe(*BOTH, only="timing",
                                       faults="timestamps backwards adapter=SwiftShader"))
    assert traits["swiftshader"]["timing.timestamps"]["status"] == "violated"
    assert_whole(traits["lavapipe"])


def test_an_overstated_limit_does_not_hold(gputraits):
    faults = "limit invocations=512 local_size=512; refuse constant0>=257"
    traits = gputraits.traits("swiftshader", only="local_size", faults=faults)
    assert traits["local_size.advertised_works"]["status"] == "violated"


@pytest.mark.sanitize
@pytest.mark.parametrize("faults", [f"{AS_GPU}; crash kernel=timing_", "lose kernel=timing_"])
def test_a_new_worker_goes_on_with_the_earlier_traits(gputraits, faults):
    traits = gputraits.traits("swiftshader", only=THREE, faults=faults, status=5)
    assert traits["loop.uncapped"]["status"] == "holds"
    assert statuses(traits, "timing.") == {"error"}
    assert traits["local_size.advertised_works"]["status"] == "holds"


@pytest.mark.parametrize("fault, word", [("hang", "ran out of time"), ("lose", "lost")])
def test_a_gpu_is_left_alone_after_a_hang_or_a_loss(gputraits, tmp_path, fault, word):
    opened = tmp_path / "opened"
    faults = f"{AS_GPU}; {fault} kernel=timing_; delay at=device ms=0 mark={opened}"
    traits = gputraits.traits("swiftshader", only=THREE, faults=faults, status=5, options=SOON)
    assert statuses(traits, "timing.") == {"error"}
    assert statuses(traits, "local_size.") == {"skipped"}
    assert f"{word} in timing" in traits["local_size.advertised_works"]["reason"]
    assert len(opened.read_text().split()) == 1


@pytest.mark.parametrize("fault", ["lose", "hang at=device"])
def test_a_gpu_is_left_alone_under_its_other_driver_too(gputraits, tmp_path, fault):
    opened = tmp_path / "opened"
    faults = f"{AS_GPU} uuid=7; {fault}; delay at=device ms=0 mark={opened}"
    _, second = gputraits.probe(*BOTH, only="loop", faults=faults, status=5,
                                options=SOON)["adapters"]
    assert "left alone" in second["traits"]["loop.uncapped"]["reason"]
    assert len(opened.read_text().split()) == 1


def test_a_gpu_that_answers_but_never_finishes_is_not_said_to_hang(gputraits, tmp_path):
    mark = tmp_path / "begun"
    faults = (f"{AS_GPU}; delay ms=0 kernel=local_size_ mark={mark};"
              f"delay at=submit ms=450 after={mark}")
    traits = gputraits.traits("swiftshader", only="local_size,fence", faults=faults, status=5,
                              options=["--deadline", "1"])
    assert {trait["failure"] for trait in traits.values() if "failure" in trait} == {"driver"}
    assert "ran out of time in local_size" in traits["fence.in_branch"]["reason"]


def test_an_adapter_that_is_no_longer_listed_gets_no_verdict(gputraits, tmp_path):
    mark = tmp_path / "begun"
    report = gputraits.probe(*BOTH, only="loop", status=5,
                             faults=f"delay ms=0 mark={mark}; rename name=Another after={mark}")
    second = report["adapters"][1]
    assert "no longer listed" in second["traits"]["loop.uncapped"]["reason"]
    assert second["advice"]["persistent_threads"]["answer"] == "unknown"


def test_an_adapter_that_dies_of_compiling_ahead_fails_the_run(gputraits, tmp_path):
    mark = tmp_path / "crashed"
    faults = f"{AS_GPU}; crash at=compile kernel=timing_ mark={mark}; lose at=device after={mark}"
    traits = gputraits.traits("swiftshader", only="timing,fence", faults=faults, status=5)
    assert "health check after rehearsal" in traits["timing.timestamps"]["reason"]


def test_an_adapter_that_fails_its_health_check_is_given_up(gputraits, tmp_path):
    mark = tmp_path / "crashed"
    faults = f"crash kernel=timing_ mark={mark}; lose at=submit after={mark}"
    traits = gputraits.traits("swiftshader", only=THREE, faults=faults, status=5)
    assert statuses(traits, "local_size.") == {"skipped"}
    assert "health check after timing" in traits["local_size.advertised_works"]["reason"]


def test_a_slow_driver_is_not_hung_while_it_answers(gputraits):
    faults = "delay at=submit ms=600 only=2; delay at=submit ms=600 only=3; delay ms=600 only=1;" \
             "delay at=compile ms=600 only=1"
    assert_whole(gputraits.traits("swiftshader", only="loop", faults=faults, options=SOON))


@pytest.mark.parametrize("drivers", [
    pytest.param(["crash_at_load"], marks=pytest.mark.sanitize),
    ["crash_at_enumerate"],
    ["hang_at_load", "hang_at_enumerate"],
])
def test_a_broken_driver_library_is_named_and_left_out(gputraits, drivers):
    options = SOON if drivers[0].startswith("hang") else ()
    result = gputraits.run("probe", "--json", "--only", "loop", *options, status=5,
                           drivers=["lavapipe", *map(broken, drivers), "swiftshader"])
    traits = by_driver(json.loads(result.stdout))
    for driver in BOTH:
        assert_whole(traits[driver])
    for name in drivers:
        assert result.stderr.count(f"{name}.json") == 1


def test_drivers_are_tried_apart_where_the_loader_finds_them(gputraits, tmp_path):
    folder = tmp_path / "share/vulkan/icd.d"
    folder.mkdir(parents=True)
    (folder / "broken.json").write_text(broken("crash_at_load").read_text())
    environment = gputraits.environment(env={"XDG_DATA_DIRS": f"{tmp_path}/share:/usr/share"})
    del environment["VK_DRIVER_FILES"]
    gputraits.environment = lambda: environment
    result = gputraits.run("list", status=5)
    assert "llvmpipe" in result.stdout and "broken.json" in result.stderr


def test_a_broken_driver_alone_gives_one_message(gputraits):
    result = gputraits.run("list", drivers=[broken("crash_at_enumerate")], status=5)
    (message,) = result.stderr.splitlines()
    assert "crash_at_enumerate.json" in message and "crashed" in message


@pytest.mark.parametrize("fault", ["crash", "lose"])
def test_a_failed_enumeration_keeps_the_other_adapter(gputraits, fault):
    report = gputraits.probe(*BOTH, only="loop", faults=f"{fault} at=enumerate adapter=llvmpipe",
                             status=5)
    assert list(by_driver(report)) == ["swiftshader"]
    assert_whole(by_driver(report)["swiftshader"])


def test_a_driver_that_breaks_in_mid_run_does_not_stop_the_next(gputraits, tmp_path):
    listed = json.loads(gputraits.run("list", "--json", drivers=BOTH).stdout)["adapters"]
    first, mark = listed[0]["identity"]["name"][:8], tmp_path / "crashed"
    faults = f"crash adapter={first} mark={mark}; crash at=enumerate adapter={first} after={mark}"
    report = gputraits.probe(*BOTH, only="timing", faults=faults, status=5)
    assert statuses(report["adapters"][0]["traits"]) == {"error", "skipped"}
    assert_whole(report["adapters"][1]["traits"])


def test_what_a_driver_prints_goes_to_standard_error(gputraits):
    result = gputraits.run("probe", "--json", "--level", "quick", "--only", "loop",
                           drivers=["swiftshader"], faults='print text={"done":true}')
    assert_whole(json.loads(result.stdout)["adapters"][0]["traits"])
    assert '{"done":true}' in result.stderr
