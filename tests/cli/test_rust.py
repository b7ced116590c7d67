"""The Rust crate: in the checkout, as a package, and as a git dependency."""

import os
import re
import shutil
import signal
import subprocess
import time

import pytest

from crate import CARGO, CRATE, IN_CHECKOUT, cargo_build
from dependent import output
from harness import BUILD, ROOT, checked_report, driver_file
from skips import needs
from waiting import until_decided

C_TOOLS = ("cargo", "rustc", "cc", "as", "ld", "ar")

# An application that has functions of its own by names that the library's sources use.
OWN_FUNCTIONS = "".join(
    f'#[no_mangle] pub extern "C" fn {name}() {{ std::process::abort() }}\n'
    for name in ("cJSON_ParseWithLengthOpts", "cJSON_Delete", "arena_alloc", "thread_start"))


@pytest.fixture(scope="module", autouse=True)
def cargo():
    """Skipping the whole module at its import would make pytest exit as if it had failed."""
    needs("cargo")


def launch(gputraits, program, *arguments, status, driver="swiftshader", faults=None):
    result = subprocess.run([program, gputraits.home / "cache", *arguments], text=True,
                            env=gputraits.environment([driver], faults=faults),
                            capture_output=True, timeout=200)
    assert result.returncode in status, result.stdout + result.stderr
    return result


def cached(gputraits):
    (path,) = (gputraits.home / "cache").glob("*.json")
    (adapter,) = checked_report(path.read_text())["adapters"]
    return adapter


def assert_it_probes_through_wgpu(gputraits, program):
    result = launch(gputraits, program, "loop.uncapped", status=[0])
    assert result.stdout.startswith("loop.uncapped: yes\n")
    (version,) = re.findall(r'name = "wgpu"\nversion = "(.*)"', (CRATE / "Cargo.lock").read_text())
    assert cached(gputraits)["identity"]["runtime"] == f"wgpu {version}"


def assert_default_registry(lock):
    (source,) = set(re.findall('source = "(.*)"', lock))
    assert source.endswith("/rust-lang/crates.io-index")


def test_its_own_tests_pass():
    output("cargo", "test", "--quiet", "--locked", "--lib", "--tests", cwd=CRATE,
           env={**IN_CHECKOUT, "VK_DRIVER_FILES": driver_file("swiftshader")})
    output("cargo", "test", "--quiet", "--locked", "--doc", cwd=CRATE, env=IN_CHECKOUT)


def test_it_has_the_projects_version_and_only_crates_of_the_public_registry(gputraits):
    version = gputraits.run("--version").stdout.split()[1]
    lock = (CRATE / "Cargo.lock").read_text()
    assert f'name = "gputraits"\nversion = "{version}"' in lock
    assert_default_registry(lock)


def test_first_launch_exits_as_query_does(gputraits, examples):
    program = examples["first_launch"]
    assert_it_probes_through_wgpu(gputraits, program)
    launch(gputraits, program, "persistent_threads", driver="lavapipe", status=[1])
    launch(gputraits, program, "loop.uncapped", faults="drop", status=[3])
    assert "no_such" in launch(gputraits, program, "no_such", status=[2]).stderr
    assert "usage" in launch(gputraits, program, status=[2]).stderr
    launch(gputraits, program, "loop.uncapped", driver=gputraits.home / "none.json", status=[4])


def test_a_cached_answer_makes_no_device(gputraits, examples):
    mark = gputraits.home / "devices"
    for _ in range(2):
        launch(gputraits, examples["first_launch"], "loop.uncapped", status=[0],
               faults=f"delay ms=0 at=device mark={mark}")
    assert len(mark.read_text().split()) == 1
    assert cached(gputraits)["altered_by"] == ["VK_LAYER_GPUTRAITS_faults"]


@pytest.mark.parametrize("fault", ["lose from=2", "lose at=submit from=2", "lose at=compile from=3",
                                   "vanish from=2", "exhaust from=2", "refuse from=3",
                                   "drop from=2", "corrupt from=2"])
def test_a_fault_gives_an_error_without_a_panic(gputraits, examples, fault):
    """wgpu compiles two kernels of its own when it makes a device."""
    result = launch(gputraits, examples["first_launch"], "loop.uncapped", status=[1, 3],
                    faults=fault)
    assert "panicked" not in result.stderr
    assert cached(gputraits)["traits"]["loop.uncapped"]["status"] == "error"


def test_a_crash_costs_one_launch(gputraits, examples):
    for status in (-signal.SIGSEGV, 3):
        launch(gputraits, examples["first_launch"], "loop.uncapped", status=[status],
               faults="crash")


def test_quitting_in_mid_probe_is_no_crash(gputraits, examples):
    mark = gputraits.home / "dispatched"
    faults = f"delay ms=300 mark={mark}"
    with subprocess.Popen([examples["first_launch"], gputraits.home / "cache", "loop.uncapped"],
                          env=gputraits.environment(["swiftshader"], faults=faults)) as process:
        while not mark.exists() and process.poll() is None:
            time.sleep(0.01)
        process.terminate()
    assert process.returncode == 3
    launch(gputraits, examples["first_launch"], "loop.uncapped", status=[0], faults="delay ms=0")


def test_swiftshader_gets_no_yes_for_a_queue_that_stalls_there(gputraits, examples):
    """wgpu's zeroing of workgroup memory would hide the stall."""
    def first_launch():
        shutil.rmtree(gputraits.home / "cache", ignore_errors=True)
        return launch(gputraits, examples["work_queue"], status=[0]).stdout

    def is_no(text, name):
        assert "a dispatch for each level: 9296 " in text and "a persistent queue" not in text
        return text.startswith(f"{name}: no\n")

    until_decided(first_launch, ["persistent_threads"], is_no)
    traits = cached(gputraits)["traits"]
    assert "violated" in {traits[f"progress.queue_{kind}"]["status"]
                          for kind in ("leader", "batched")}


@pytest.mark.parametrize("advice", ["float16", "int8_dot"])
def test_narrow_numbers_are_tested_where_wgpu_offers_them(gputraits, examples, advice):
    launch(gputraits, examples["first_launch"], advice, driver="mesa26", status=[0])
    assert cached(gputraits)["traits"][f"{advice}.correct"]["status"] == "holds"


def test_the_kernel_that_tests_zeroing_gets_it(gputraits, examples):
    launch(gputraits, examples["first_launch"], "shared_ops.zero_initialization", status=[0])


def test_both_ways_of_the_work_queue_agree(gputraits, examples):
    """An override stands for the probes, which a busy host can leave undecided."""
    (gputraits.home / "cache").mkdir()
    shutil.copy(CRATE / "tests/overrides.json", gputraits.home / "cache")
    result = launch(gputraits, examples["work_queue"], driver="mesa26", status=[0])
    assert "a persistent queue: 9296 " in result.stdout and "the same nodes" in result.stdout


def test_the_benchmark_runs(examples, tmp_path):
    (tmp_path / "gputraits").symlink_to(BUILD / "gputraits")
    (tmp_path / "rust-timed").symlink_to(examples["timed"])
    assert "| A cached answer | " in output(
        ROOT / "scripts/bench", "--build", tmp_path, "--brief", "--parts", "rust",
        env={**os.environ, "VK_DRIVER_FILES": driver_file("lavapipe")})


def build_application(folder, dependency, env, source=""):
    """first_launch as a program of its own, with the crate's own dependencies and lock file."""
    own = (CRATE / "Cargo.toml").read_text().partition("[dev-dependencies]")[2]
    (folder / "src").mkdir(parents=True)
    (folder / "Cargo.toml").write_text(
        '[package]\nname = "application"\nversion = "1.0.0"\nedition = "2021"\n'
        f"[dependencies]\ngputraits = {{ {dependency} }}{own}")
    (folder / "src/main.rs").write_text((CRATE / "examples/first_launch.rs").read_text() + source)
    shutil.copy(CRATE / "Cargo.lock", folder)
    built = cargo_build(folder, into=folder, env=env)
    # Each run has paths of its own, so what it built would pile up.
    output("cargo", "clean", "-p", "application", "-p", "gputraits", cwd=folder, env=env)
    return built


def test_the_package_needs_only_a_c_compiler_and_clashes_with_nothing(gputraits, tmp_path):
    package = output(ROOT / "scripts/package-crate", BUILD, tmp_path, "--no-verify", env=CARGO)
    output("tar", "-xf", package.strip(), "-C", tmp_path)
    (lock,) = tmp_path.glob("gputraits-*/Cargo.lock")
    assert_default_registry(lock.read_text())
    (tmp_path / "bin").mkdir()
    for tool in C_TOOLS:
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    built = build_application(tmp_path / "application", f'path = "{package.strip()[:-6]}"',
                              {**CARGO, "PATH": str(tmp_path / "bin")}, OWN_FUNCTIONS)
    assert_it_probes_through_wgpu(gputraits, built["application"])
    assert "cjson" not in output("objdump", "-p", built["application"])
    names = output("nm", "--extern-only", "--defined-only", "--just-symbols", built["library"])
    assert [name for name in names.split() if not name.startswith("gputraits_")] == []


def test_a_git_dependency_builds_with_the_checkouts_tools(gputraits, tmp_path):
    source = tmp_path / "source"
    for name in output("git", "ls-files", cwd=ROOT).splitlines():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, source / name)
    for command in (["init"], ["add", "."], ["commit", "-m", "All"]):
        output("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *command,
               cwd=source)
    built = build_application(tmp_path / "application", f'git = "{source.as_uri()}"', CARGO)
    assert_it_probes_through_wgpu(gputraits, built["application"])
