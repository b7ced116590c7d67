"""A layer that is always on is turned off, and runs that something altered are explained."""

import json

import pytest

from harness import BUILD
from made_reports import IDENTITY, report, store

OVERLAY = "VK_LAYER_OBS_HOOK"


def install(gputraits, name, folder=".local/share", **members):
    """The fault layer as an implicit one. Gives a setting with which it shows that it is loaded."""
    manifest = json.loads((BUILD / "tests/faults/layer.json").read_text())
    manifest["layer"].update(name=name, disable_environment={"DISABLE_IT": "1"}, **members)
    path = gputraits.home / folder / f"vulkan/implicit_layer.d/{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(manifest))
    return {"GPUTRAITS_FAULTS": "rename name=Overlaid"}


def probe(gputraits, env):
    (adapter,) = gputraits.probe("swiftshader", only="loop", level="standard", env=env)["adapters"]
    return adapter["identity"]["name"] == "Overlaid", adapter.get("altered_by", [])


@pytest.mark.sanitize
@pytest.mark.parametrize("folder", [".local/share", ".config"])
def test_an_overlay_is_not_loaded_and_the_run_counts(gputraits, folder):
    env = install(gputraits, OVERLAY, folder)
    (gputraits.home / folder / "vulkan/implicit_layer.d/broken.json").write_text('{"layer": []}')
    assert probe(gputraits, env) == (False, [])
    gputraits.run("query", "loop.uncapped", drivers=["swiftshader"], env=env)


def test_a_switch_in_the_profile_is_no_request(gputraits):
    env = install(gputraits, "VK_LAYER_MANGOHUD_overlay", enable_environment={"MANGOHUD": "1"})
    assert probe(gputraits, {**env, "MANGOHUD": "1"}) == (False, [])


def test_a_drivers_own_layer_stays(gputraits):
    assert probe(gputraits, install(gputraits, "VK_LAYER_AMD_switchable_graphics_64")) == (True, [])


@pytest.mark.parametrize("asking", [{"VK_INSTANCE_LAYERS": OVERLAY},
                                    {"VK_LOADER_LAYERS_ENABLE": "none,*obs*"}])
def test_a_layer_that_is_asked_for_stays(gputraits, asking):
    assert probe(gputraits, {**install(gputraits, OVERLAY), **asking}) == (True, [OVERLAY])


def test_query_says_why_the_runs_of_a_device_do_not_count(gputraits):
    def said(*asked):
        return " ".join(gputraits.run("query", "barrier.grid", *asked, status=3).stdout.split())

    by_name, by_ids = ("--name", IDENTITY["name"]), ("--vendor", "0x1234", "--device", "0x10")
    store(gputraits, report(adapter={"altered_by": [OVERLAY]}),
          report(adapter={"altered_by": ["RADV_DEBUG"]}))
    for asked in (by_name, by_ids, (*by_ids, "--json")):
        assert all(word in said(*asked) for word in ("do not count", OVERLAY, "RADV_DEBUG"))
    assert OVERLAY not in said("--name", "Model B")
    store(gputraits, report({"barrier.grid": None}))
    assert OVERLAY not in said(*by_ids)
