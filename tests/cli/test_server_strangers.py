"""An untrusted pass, skip or error lowers no answer, and `review` names whatever does."""

import json
import subprocess

import pytest

from harness import ROOT, current
from made_reports import IDENTITY, NEEDS
from mock_repository import Signer
from servers import ASKED, BEHIND_PROXY, HOLDS, VIOLATED, Server, at, payload, signed

BUILT_IN = next(adapter["identity"] for report in json.loads((ROOT / "db/reports.json").read_text())
                for adapter in report["adapters"] if "H100" in adapter["identity"]["name"])
H100 = {key: BUILT_IN[key] for key in (*IDENTITY, "driver_id")}
ASKED_H100 = {"vendor": hex(H100["vendor_id"]), "device": hex(H100["device_id"]),
              "driver": H100["driver_name"], "driver_info": H100["driver_info"]}
HINTED = {"name": "Model H", "device_id": 0x20}
RELATIVE = {**ASKED, "name": "Model Z", "device": "0x99", "type": "discrete"}

# Each is a yes, for the reason beside it, until something is said against it.
QUESTIONS = {
    "trusted": ASKED,
    "trusted, by IDs": {**ASKED, "name": "", "os": ""},
    "trusted, by name": {**ASKED, "vendor": "", "device": ""},
    "built in": {**ASKED_H100, "name": H100["name"], "os": "linux"},
    "built in, by IDs": ASKED_H100,
    "later version": {**ASKED, "driver_info": "4.0", "accept": "version"},
    "hint": {**ASKED, "name": "Model H", "device": "0x20", "accept": "crowd"},
    "hint, by IDs": {**ASKED, "name": "", "device": "0x20", "accept": "crowd"},
    "family": {**RELATIVE, "accept": "family"},
    "family and crowd": {**RELATIVE, "accept": "likely"},
}
MEASURED = [name for name, asked in QUESTIONS.items() if "accept" not in asked]
SUBJECT = "lookback_by_ticket"
DISGUISES = [{}, {"name": "Another name"}, {"os": "windows"}, {"type": "cpu"}, {"device_id": 0x77},
             {"driver_id": 3}, at("1.0"), at("3.0"), at("4.0"), at("999.0")]


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "repository.db", *BEHIND_PROXY) as running:
        running.submit(trusted=True)
        for network in range(3):
            running.submit(identity=HINTED, client=f"10.0.{network}.1")
        yield running


def online(server):
    def answer(asked):
        return server.get("/v1/advice", subject=SUBJECT, **asked).json["advice"][SUBJECT]["answer"]

    return {name: answer(asked) for name, asked in QUESTIONS.items()}


def offline(gputraits):
    def answer(asked):
        options = [f"--{name.replace('_', '-')}={value}" for name, value in asked.items() if value]
        printed = gputraits.run("query", "--json", SUBJECT, *options, status=None).stdout
        return json.loads(printed)["advice"][SUBJECT]["answer"]

    return {name: answer(asked) for name, asked in QUESTIONS.items()}


def tabled(gputraits):
    """Whether the generated C says yes to each question that accepts no outlook."""
    def call(asked):
        fields = [f".{name} = {value if name in ('vendor', 'device') else json.dumps(value)}"
                  for name, value in {"api": "vulkan", **asked}.items() if value]
        adapter = f"&(struct gputraits_adapter){{{', '.join(fields)}}}"
        return (f"puts(gputraits_lookup({adapter}, GPUTRAITS_{SUBJECT.upper()}) == GPUTRAITS_YES"
                ' ? "yes" : "not");')

    source = gputraits.home / "ask.c"
    source.write_text('#include <stdio.h>\n#include "gputraits_table.h"\nint main(void) {'
                      + "".join(call(QUESTIONS[name]) for name in MEASURED) + "}\n")
    gputraits.run("table", "-o", gputraits.home / "gputraits_table.h")
    subprocess.run(["cc", source, "-o", gputraits.home / "ask"], check=True)
    return dict(zip(MEASURED, subprocess.check_output(gputraits.home / "ask", text=True).split()))


@pytest.mark.parametrize("networks", [1, 3])
@pytest.mark.parametrize("result", [
    HOLDS, {**HOLDS, "probe_version": 1}, {**HOLDS, "probe_version": 1000},
    {**HOLDS, "status": "skipped"},
    {**HOLDS, "status": "unsupported"}, {**HOLDS, "status": "inconclusive"},
    {**HOLDS, "status": "error", "failure": "crash"},
], ids=["pass", "old pass", "future pass", "skip", "unsupported", "inconclusive", "crash"])
def test_no_answer_is_lowered_without_a_violation(server, gputraits, result, networks):
    assert online(server) == dict.fromkeys(QUESTIONS, "yes")
    identities = [{**IDENTITY, **device, **disguise}
                  for device in ({}, H100, HINTED) for disguise in DISGUISES]
    identities.append({**IDENTITY, "name": "Model Z", "device_id": 0x99, "type": "cpu"})
    for network in range(networks):
        for traits in (NEEDS, ["progress.obe"]):
            adapters = [{"identity": identity, "traits": current(dict.fromkeys(traits, result))}
                        for identity in identities]
            report = {**payload(level="quick"), "adapters": adapters}
            sent = server.post(signed(Signer(), "submit", report), client=f"10.1.{network}.1")
            assert sent.status == 201, sent.body
    gputraits.run("sync", "--from", server.url)
    assert online(server) == offline(gputraits) == dict.fromkeys(QUESTIONS, "yes")
    assert tabled(gputraits) == dict.fromkeys(MEASURED, "yes")


@pytest.mark.parametrize("question, identity, result", [
    ("trusted", {}, VIOLATED),
    ("trusted", {}, {**HOLDS, "status": "error", "failure": "hang"}),
    ("trusted", {}, {**HOLDS, "status": "error", "failure": "device_lost"}),
    ("trusted, by IDs", {"name": "Another name"}, VIOLATED),
    ("trusted, by IDs", {"os": "windows"}, VIOLATED),
    ("built in", H100, VIOLATED),
    ("later version", at("3.0"), VIOLATED),
    ("hint", HINTED, VIOLATED),
    ("family", {"name": "Model B", "device_id": 0x11}, VIOLATED),
])
def test_review_names_each_report_that_lowers_an_answer(server, gputraits, question, identity,
                                                        result):
    sent = [server.submit({"progress.obe": result}, identity, client=f"10.1.{network}.1")
            for network in range(2)]
    gputraits.run("sync", "--from", server.url)
    assert online(server)[question] == offline(gputraits)[question] != "yes"
    assert tabled(gputraits).get(question) != "yes"
    named = [name for matter in json.loads(server.operate("review", "--json").stdout)
             for name in matter["disputed_by"]]
    assert sorted(named) == sorted(f"{each.signer.key}/{each.id}" for each in sent)
    server.operate("ban", *(name.partition("/")[0] for name in named))
    assert online(server) == dict.fromkeys(QUESTIONS, "yes")


@pytest.mark.parametrize("disguise", [{"name": "Another name"}, {"os": "windows"}])
def test_one_pass_under_a_known_devices_ids_leaves_its_yes(server, disguise):
    server.submit(identity={**H100, **disguise})
    assert server.answer(subject=SUBJECT, **ASKED_H100, name="", os="") == "yes"
