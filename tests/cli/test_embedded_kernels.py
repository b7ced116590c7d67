"""The kernels are compressed in the library, and come out as the compilers made them."""

import pytest

from dependent import output
from harness import BUILD


def compiled(suffix):
    """The build's files, by their entry points."""
    return {f"{path.parent.name}_{path.name.partition('.')[0]}": path
            for path in BUILD.glob(f"probes/kernels/*/*.comp.{suffix}")}


@pytest.mark.sanitize
def test_the_spirv_is_whole():
    lines = map(str.split, output(BUILD / "tests/wgsl/print_spirv").splitlines())
    embedded = {name: bytes.fromhex(*code) for name, *code in lines if code}
    files = compiled("spv")
    assert embedded and embedded == {name: files[name].read_bytes() for name in embedded}


@pytest.mark.sanitize
def test_the_wgsl_is_whole():
    parts = output(BUILD / "tests/wgsl/print_kernels", "naga").split("\f")[1:]
    embedded = dict(part.split("\n", 1) for part in parts)
    files = compiled("wgsl")
    assert embedded.keys() & files.keys()
    for name in embedded.keys() & files.keys():
        assert embedded[name].endswith(files[name].read_text().partition("\n")[2]), name
