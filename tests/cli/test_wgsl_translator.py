"""The translator to WGSL, run on small kernels as the build runs it."""

import re
import subprocess

import pytest

from harness import BUILD, ROOT

TRANSLATOR = BUILD / "tools/wgsl/spirv-to-wgsl"
OPENING = """#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_clustered : require
#include "kernel.glsl"
layout(binding = 0) buffer Data { uint data[]; };
"""


@pytest.fixture
def translate(tmp_path):
    """Gives the WGSL, or "refused: " and the reason."""
    def run(body, declarations=""):
        source, output = tmp_path / "source.comp", tmp_path / "kernel.comp"
        source.write_text(f"{OPENING}{declarations}\nvoid main() {{ {body} }}\n")
        subprocess.run(["cmake", "-DGLSLANG=glslangValidator", "-DSPIRV_VAL=spirv-val",
                        "-DSPIRV_DIS=spirv-dis", f"-DTRANSLATOR={TRANSLATOR}", "-DNAME=kernel",
                        f"-DSOURCE={source}", f"-DOUTPUT={output}", f"-DROOT={ROOT}",
                        "-P", ROOT / "cmake/kernel.cmake"], check=True)
        refusal = re.search(r'\.refusal = "(.*)"', (tmp_path / "kernel.comp.h").read_text())
        return f"refused: {refusal[1]}" if refusal else (tmp_path / "kernel.comp.wgsl").read_text()
    return run


@pytest.mark.sanitize
@pytest.mark.parametrize("body, reason", [
    ("memoryBarrierBuffer();", "no memory fence"),
    ("memoryBarrier(); barrier();", "no memory fence"),
    ("memoryBarrierShared(); barrier();", "no memory fence"),
    ("if (data[0] == 1u) groupMemoryBarrier();", "no memory fence"),
    ("atomicStore(data[0], 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);",
     "acquires or releases"),
    ("atomicAdd(data[0], 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);",
     "acquires or releases"),
    ("controlBarrier(gl_ScopeWorkgroup, gl_ScopeDevice, gl_StorageSemanticsBuffer,"
     "gl_SemanticsAcquireRelease);", "of one workgroup"),
    ("subgroupBarrier();", "no subgroup barrier"),
    ("data[0] = subgroupClusteredAdd(data[1], 2);", "ClusteredReduce"),
    ("data[0] = uint(atan(float(data[1])));", "no form for Atan"),
    ("data[0] = uint(double(data[1]));", "no type like OpTypeFloat 64"),
    ("switch (data[0]) { case 1: data[1] = 1u; case 2: data[2] = 1u; }", "falls through"),
])
def test_what_wgsl_cannot_express_is_refused(translate, body, reason):
    assert re.match(f"refused: .*{reason}", translate(body))


@pytest.mark.parametrize("declaration, body, reason", [
    ("void fence() { memoryBarrierBuffer(); }", "fence();", "no memory fence"),
    ("layout(binding = 1) volatile buffer B { uint b; };", "data[0] = b;", "Volatile"),
    ("layout(binding = 1) coherent buffer B { float b; };", "b = 1.0;", "coherent"),
    ("layout(binding = 1, std140) buffer B { uint b[4]; };", "b[1] = 1u;", "lay out"),
    ("layout(binding = 4) buffer B { uint b; };", "b = 1u;", "bindings below 4"),
])
def test_declarations_that_would_change_meaning_are_refused(translate, declaration, body, reason):
    assert re.match(f"refused: .*{reason}", translate(body, declaration))


def test_each_barrier_keeps_the_memory_that_it_orders(translate):
    wgsl = translate("barrier(); STORAGE_BARRIER(); data[0] = READ_AFTER_BARRIER(word);",
                     "shared uint word;")
    assert re.findall(r"\w+Barrier|workgroupUniformLoad", wgsl) == [
        "workgroupBarrier", "storageBarrier", "workgroupUniformLoad"]


def test_a_coherent_word_is_loaded_atomically_in_every_turn(translate):
    wgsl = translate("while (flag == 0u) {}", "layout(binding = 1) coherent buffer B {uint flag;};")
    assert re.search(r"loop\{let v\d+=atomicLoad\(", wgsl)


def test_a_load_stays_before_a_store_that_could_change_it(translate):
    wgsl = translate("data[0] = data[1] + change();", "uint change() { return data[1] = 7u; }")
    assert re.search(r"let v0=g\d+\[1i\];let v1=g\d+\(\);g\d+\[0i\]=\(v0\+v1\);", wgsl)


def test_a_weak_exchange_is_repeated_after_a_spurious_failure(translate):
    wgsl = translate("data[1] = atomicCompSwap(data[0], 5u, 6u);")
    assert re.search(r"loop\{let r=atomicCompareExchangeWeak\(.*,5u,6u\);.*"
                     r"if r.exchanged\|\(r.old_value!=5u\)\{break;\}", wgsl)


@pytest.mark.parametrize("loop, copies", [
    ("for (uint i = 0; i < 3u; i++) { STEP; }", 3),
    ("for (uint i = 1; i < 3u; i++) { STEP; }", 1),
    ("for (uint i = 0; i < 3u; i += 2u) { STEP; }", 1),
    ("for (uint i = 0; i < 3u; i++) { STEP; i++; }", 1),
    ("for (uint i = 0; i < 3u; i++) { STEP; if (data[1] == 0u) break; }", 1),
    ("for (uint i = 0; i < 3u; i++) { if (data[1] == 0u) continue; STEP; }", 1),
])
def test_a_loop_is_written_out_only_if_its_turns_are_certain(translate, loop, copies):
    wgsl = translate(f"[[unroll]] {loop}", "#define STEP atomicAdd(data[0], i)")
    assert (wgsl.count("atomicAdd"), "loop{" in wgsl) == (copies, copies == 1)


def test_it_tells_the_back_end_only_what_is_used(translate):
    wgsl = translate("data[0] = used + words[5];", """
        layout(binding = 1) buffer Unused { uint unused; };
        layout(binding = 2) readonly buffer Used { uint used; };
        layout(push_constant) uniform Push { uint first; uint words[8]; };""")
    assert wgsl.startswith("// .bindings = 5, .read_only_bindings = 4, .push = 1, .subgroups = 0")
    assert "P[1].z" in wgsl


@pytest.mark.sanitize
@pytest.mark.parametrize("text", ["", "not SPIR-V", "OpName %7 \"missing\"", "%99999999 = OpLabel"])
def test_other_input_is_an_error_and_no_refusal(text):
    result = subprocess.run([TRANSLATOR], input=text, text=True, capture_output=True)
    assert result.returncode == 1
    assert "spirv-dis" in result.stderr
