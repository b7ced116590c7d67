"""The core and the probes build with a C library and cJSON alone, natively and as WebAssembly."""

import concurrent.futures
import pathlib
import subprocess

import pytest

from harness import BUILD, ROOT

CORE = ROOT / "src/core"
DESKTOP_HEADERS = ("uv.h", "sqlite3.h", "sodium.h")
# What belongs to the program that links the core.
HOSTS_BUSINESS = {"printf", "fprintf", "vfprintf", "puts", "fputs", "fwrite", "perror", "stdout",
                  "stderr", "exit", "_exit", "_Exit", "fork", "system", "posix_spawn", "signal",
                  "sigaction", "raise", "setlocale", "cJSON_InitHooks"}
ALLOCATORS_BUSINESS = {"malloc", "calloc", "realloc", "free", "abort"}


def run(*command, cwd=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def cjson(option):
    return run("pkg-config", option, "libcjson").split()


def compile_all(folder, sources, *options):
    """The object of each source. The desktop's headers are hidden behind ones that fail."""
    for header in DESKTOP_HEADERS:
        (folder / header).write_text("#error the core may not include this\n")
    includes = (folder, CORE, ROOT, ROOT / "include", ROOT / "probes/include",
                BUILD / "probes/kernels", BUILD / "src/core/advice/embedded")
    flags = [*options, *(f"-I{path}" for path in includes), *cjson("--cflags"), "-std=gnu11",
             "-Werror", "-Wvla", "-pedantic", "-Wno-overlength-strings",
             '-DGPUTRAITS_VERSION="0"', "-c"]
    objects = {source: folder / f"{index}.o" for index, source in enumerate(sources)}
    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda source: run("clang", *flags, source, "-o", objects[source]), sources))
    return objects


def undefined(path):
    return {line.split()[-1] for line in run("nm", "--undefined-only", path).splitlines()}


@pytest.fixture
def sources():
    return sorted([*CORE.rglob("*.c"), *ROOT.glob("probes/**/*.c"),
                   *BUILD.glob("probes/**/*.c")])


def test_it_links_natively_and_leaves_the_process_to_its_host(sources, tmp_path):
    objects = compile_all(tmp_path, sources, "-fPIC")
    run("clang", "-shared", "-Wl,--no-undefined", *objects.values(), *cjson("--libs"), "-lm",
        "-pthread", "-o", tmp_path / "core.so")
    for source, path in objects.items():
        # Only alloc.c may use the heap, or a guard would not know what to free.
        own = set() if source.name == "alloc.c" else ALLOCATORS_BUSINESS
        assert not undefined(path) & (HOSTS_BUSINESS | own), source


def test_it_links_as_webassembly_and_imports_only_cjson(sources, tmp_path):
    native_only = {*CORE.glob("gpu/vulkan/*.c"), *CORE.glob("gpu/webgpu/*.c"),
                   CORE / "host/thread.c"}
    objects = compile_all(tmp_path, [source for source in sources if source not in native_only],
                          "--target=wasm32-wasi")
    # Debian has no cJSON for this target, so its functions stay imports.
    header = pathlib.Path(run("pkg-config", "--variable=includedir", "libcjson").strip())
    declared = (header / "cjson/cJSON.h").read_text().replace("(", " ").split()
    imports = tmp_path / "imports"
    imports.write_text("".join(f"{word}\n" for word in declared if word.startswith("cJSON_")))
    run("clang", "--target=wasm32-wasi", "-mexec-model=reactor", "-Wl,--export-all",
        f"-Wl,--allow-undefined-file={imports}", *objects.values(), "-o", tmp_path / "core.wasm")
    assert b"survey_take" in (tmp_path / "core.wasm").read_bytes()
