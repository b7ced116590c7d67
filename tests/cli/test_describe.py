"""Real descriptions, through `query --describe`. tests/unit/test_describe.c has made-up ones."""

import json
import shutil
import subprocess
import textwrap

import pytest

from harness import shared_file

pytestmark = pytest.mark.sanitize

DRIVER_IDS = {"DRIVER_ID_MESA_V3DV": 19, "DRIVER_ID_MESA_DOZEN": 23}
VERSIONS = {"520.61.05": "520.61.5", "2024.Q3.3 (LLPC)": "2024.3.3",
            "Mesa 25.0.0 (LLVM 19.1.7)": "25.0.0"}

# The name, vendor, device, driver, version and OS.
FILES = {
    "gpuinfo_35564_amd_vega8": ("AMD Radeon(TM) Vega 8 Graphics ", 4098, 5592, 1, "2.0.91",
                                "windows"),
    "gpuinfo_35728_honeykrisp_m2pro": ("Apple M2 Pro (G14S B1)", 65541, 0, 26, "25.0.0", None),
    "gpuinfo_38380_nvidia_gtx660": ("NVIDIA GeForce GTX 660", 4318, 4544, 4, "470.256.2", "linux"),
    "gpuinfo_38809_dozen_intel_hd520": ("Microsoft Direct3D12 (Intel(R) HD Graphics 520)", 32902,
                                        6422, 23, "24.2.99", "windows"),
    "gpuinfo_38859_adreno650": ("Adreno (TM) 650", 20803, 100990978, 8, "512.502.0", "android"),
    "gpuinfo_38866_llvmpipe": ("llvmpipe (LLVM 20.1.3, 256 bits)", 65541, 0, 13, "25.0.5", "linux"),
    "gpuinfo_6976_intel_hd620_windows": ("Intel(R) HD Graphics 620", 32902, 22806, 5, "100.7212",
                                         "windows"),
    "vulkaninfo_radv_8060s": ("AMD Radeon 8060S Graphics (RADV GFX1151)", 4098, 5510, 3, "25.3.6",
                              None),
}


def identity(gputraits, text, *options):
    result = gputraits.run("query", "--json", "--describe", "-", *options, stdin=text)
    return json.loads(result.stdout)["identity"]


def variants(text):
    lines = text.splitlines()
    yield text
    yield "\ufeffIt hangs:\r\n```\r\n" + "\r\n".join(lines) + "\r\n```\r\n"
    yield "".join(f"> {line}\n" for line in lines)
    yield "\n".join(textwrap.fill(line, 72) for line in lines)
    yield "\n".join(line[at:at + 80] for line in lines for at in range(0, len(line), 80))


def labelled_identity(row):
    fields = row["fields"]
    if row["format"] == "ggml_vulkan":
        return {"api": "vulkan", "name": fields["name"], "driver_name": fields["driver_name"]}
    if row["format"] == "vulkaninfo_summary":
        return {"api": "vulkan", "name": fields["deviceName"],
                "vendor_id": int(fields["vendorID"], 16), "device_id": int(fields["deviceID"], 16),
                "type": fields["deviceType"].split("_")[3].lower(),
                "driver_id": DRIVER_IDS[fields["driverID"]], "driver_name": fields["driverName"],
                "driver_info": fields["driverInfo"], "driver_version": fields["driverVersion"]}
    texts = {"api": fields["backend"].lower(), "name": fields["name"],
             "type": fields["device_type"].lower().removesuffix("gpu"),
             "driver_name": fields.get("driver"), "driver_info": fields.get("driver_info"),
             "driver_version": VERSIONS.get(fields.get("driver_info"))}
    ids = {"vendor_id": fields["vendor"], "device_id": fields["device"]} if fields["vendor"] else {}
    return {**ids, **{key: text for key, text in texts.items() if text}}


def test_pasted_lines(gputraits):
    for row in json.loads(shared_file("adapters/pasted.json").read_text()):
        for text in variants(row["raw"]):
            assert identity(gputraits, text) == labelled_identity(row), text


def test_reported_lines(gputraits):
    for row in json.loads(shared_file("adapters/reported.json").read_text()):
        if not row["input"]:
            continue
        for text in list(variants(row["input"]))[:3]:
            found = identity(gputraits, text, "--adapter", 0)
            assert row["expected_identity"].items() <= found.items(), text


@pytest.mark.parametrize("name", FILES)
def test_json_files(gputraits, name):
    keys = ("name", "vendor_id", "device_id", "driver_id", "driver_version", "os")
    for text in variants(shared_file(f"adapters/files/{name}.json").read_text()):
        assert tuple(map(identity(gputraits, text).get, keys)) == FILES[name]


@pytest.mark.parametrize("options", [["--summary"], [], ["--json=0", "-o", "/dev/stdout"]])
def test_vulkaninfo_says_what_list_does(gputraits, options):
    if not shutil.which("vulkaninfo"):
        pytest.skip("vulkaninfo is not on PATH")
    drivers = ["lavapipe", "swiftshader"]
    text = subprocess.run(["vulkaninfo", *options], env=gputraits.environment(drivers), check=True,
                          capture_output=True, text=True, cwd=gputraits.home).stdout
    listed = json.loads(gputraits.run("list", "--json", drivers=drivers).stdout)["adapters"]
    listed = {adapter["identity"]["name"]: adapter["identity"] for adapter in listed}
    if "--json=0" not in options:
        assert "--adapter" in gputraits.run("query", "--describe", "-", stdin=text, status=2).stderr
    for index in range(1 if "--json=0" in options else 2):
        found = identity(gputraits, text, "--adapter", index)
        assert {"driver_info": "", **found, "os": "linux"} == listed.pop(found["name"])
