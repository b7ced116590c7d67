"""The tiling family, on real drivers and under faults."""

import pytest

# Only the four blockings of up to 128 invocations fit, and only the smallest matrices.
SMALL = "limit invocations=128 shared_bytes=16384 storage_range=524288"


def tiling(gputraits, driver="swiftshader", level="standard", **setting):
    traits = gputraits.traits(driver, only="tiling", level=level, **setting)
    return {name.removeprefix("tiling."): trait for name, trait in traits.items()
            if name.startswith("tiling.")}


def blockings(trait):
    return {(point["local_size_x"], point["local_size_y"], point["rows_per_invocation"]):
            point["value"] for point in trait["series"]}


@pytest.mark.parametrize("driver", [
    "lavapipe", "mesa26", pytest.param("swiftshader", marks=pytest.mark.sanitize)])
def test_real_drivers(gputraits, driver):
    traits = tiling(gputraits, driver, validate=True)
    assert traits["correct"]["status"] == "holds"
    value = {name: trait.get("value") for name, trait in traits.items()}
    assert value["speedup"] == pytest.approx(value["tiled_gflops"] / value["plain_gflops"], 1e-3)
    tiled = blockings(traits["tiled_gflops"])
    assert tiled.keys() == blockings(traits["plain_gflops"]).keys()
    x, y = value["best_local_size_x"], value["best_local_size_y"]
    assert tiled[x, y, value["best_tile_rows"] // y] == max(tiled.values())
    assert value["best_tile_columns"] == 4 * x


def test_quick_skips_the_sweep(gputraits):
    traits = tiling(gputraits, level="quick")
    assert {trait["status"] for trait in traits.values()} == {"skipped"}
    assert "standard" in traits["speedup"]["reason"]


def test_smallest_adapter(gputraits):
    traits = tiling(gputraits, validate=True, faults=f"version minor=1; hide feature=all; {SMALL}")
    assert traits["correct"]["status"] == "holds"
    assert traits["matrix_size"]["value"] == 128
    assert len(blockings(traits["tiled_gflops"])) == 4


@pytest.mark.parametrize("fault, witness", [("remove op=224", "columns"), ("refuse", "SPIR-V")])
def test_a_wrong_kernel_is_not_timed(gputraits, fault, witness):
    traits = tiling(gputraits, faults=f"{SMALL}; {fault} kernel=tiling_tiled constant0=8")
    assert traits["correct"]["status"] == "violated"
    assert "tiled, local size 8x4" in traits["correct"]["witness"]
    assert witness in traits["correct"]["witness"]
    assert blockings(traits["tiled_gflops"]).keys() == {(16, 8, 4), (16, 4, 8)}


def test_no_figure_without_a_right_product(gputraits):
    traits = tiling(gputraits, faults=f"{SMALL};"
                    "corrupt binding=2 first=9999 words=1 value=0x47000000 kernel=tiling_plain")
    assert "1 of 128 columns" in traits["correct"]["witness"]
    assert traits["speedup"]["status"] == "inconclusive"


@pytest.mark.parametrize("kernel", ["fill", "plain", "checksum"])
def test_dropped_dispatch(gputraits, kernel):
    traits = tiling(gputraits, status=5, faults=f"{SMALL}; drop kernel=tiling_{kernel}")
    assert {(trait["status"], trait["failure"]) for trait in traits.values()} == {
        ("error", "no_trace")}
