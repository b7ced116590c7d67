"""The crowd as a source for query and table, from snapshots that the tests make."""

import json

import pytest

from harness import validator
from mock_repository import MockRepository, entry, verdict
from samples import HOLDS, VIOLATED, adapter, write_report

pytestmark = pytest.mark.sanitize

ADVICE, NEEDS = "lane_spin_lock", ["loop.uncapped", "progress.lanes_independent"]
TRUSTED, HINT, FEW = {"passes": (1, 0)}, {"passes": (0, 3)}, {"passes": (0, 2)}
DISPUTED = {"passes": (5, 1000), "violations": (0, 1)}
FAILED = {"passes": (5, 1000), "violations": (0, 2)}


def pooled(counts, version="2.0", **identity):
    return entry(verdict(NEEDS, **counts), driver_version=version, **identity)


class User:
    def __init__(self, gputraits):
        self.run = gputraits.run
        self.home = gputraits.home

    def sync(self, *entries):
        """From a new repository, which is gone by the time of any look-up."""
        with MockRepository() as repository:
            repository.publish(1, *entries)
            self.run("sync", "--from", f"{repository.url}/{repository.signer.key}")

    def take(self, traits, version="2.0"):
        source = adapter(traits, driver_name="Sample", driver_version=version, os="linux")
        self.run("import", write_report(self.home / "run.json", source, level="standard"))

    def query(self, *options, version="2.0", vendor=1, device=2, subject=ADVICE, **setting):
        return self.run("query", subject, "--vendor", vendor, "--device", device,
                        "--driver", "Sample", "--os", "linux", "--driver-info", version, *options,
                        status=None, **setting)

    def reply(self, *options, **setting):
        result = self.query("--json", *options, **setting)
        (reply,) = json.loads(result.stdout)["advice"].values()
        assert result.returncode == {"no": 1, "unknown": 3}.get(reply["answer"], 0)
        return reply

    def ask(self, *options, **setting):
        reply = self.reply(*options, **setting)
        marks = [mark for mark in ("hint", "disputed") if reply.get(mark)]
        return " ".join([reply["answer"], reply["source"], *marks])

    def outlook(self, *options, **setting):
        reply = self.reply(*options, **setting)
        return " ".join(reply[key] for key in ("outlook", "basis") if key in reply)

    def table(self, *options):
        """The answer at each measured version of each device that the tests made."""
        table = json.loads(self.run("table", *options).stdout)
        validator("table").validate(table)
        return [next((word for word in ("yes", "no") if ADVICE in release[word]), "unknown")
                for device in table["devices"] if device.get("driver_name") == "sample"
                for release in device["measured"]]


@pytest.fixture
def user(gputraits):
    return User(gputraits)


def test_each_standing(user):
    cases = [(TRUSTED, "yes crowd", "yes crowd"),
             (HINT, "unknown crowd hint", "yes crowd hint"),
             (FEW, "unknown crowd", "unknown crowd"),
             (DISPUTED, "unknown crowd disputed", "unknown crowd disputed"),
             (FAILED, "no crowd", "no crowd"),
             ({"passes": (5, 1000), "violations": (1, 0)}, "no crowd", "no crowd")]
    # Each has a vendor of its own, so that none is of another's family.
    user.sync(*(pooled(case[0], vendor_id=10 + i) for i, case in enumerate(cases)))
    for column, options in ((1, []), (2, ["--accept", "crowd"])):
        expected = [case[column] for case in cases]
        assert [user.ask(*options, vendor=10 + i) for i in range(len(cases))] == expected
        assert user.table(*options) == [words.split()[0] for words in expected]
    assert [user.outlook(vendor=10 + i, version="3.0") for i in range(len(cases))] == [
        "likely version", "likely crowd", "", "unlikely crowd", "", ""]


def test_strangers_cannot_make_waiting_likely_on_a_cpu_driver(user):
    user.sync(pooled(HINT, type="cpu"))
    assert (user.outlook(), user.table("--accept", "crowd")) == ("", ["unknown"])


def test_what_is_shown(user):
    user.sync(pooled(HINT, name="\x1b[2J"), pooled(DISPUTED, device_id=3),
              entry(figures={"occupancy.workgroups": [64, 32, 1e9, 3, 1]}, device_id=4))
    hint, dispute = (" ".join(user.query(device=device).stdout.split()) for device in (2, 3))
    assert "a hint" in hint and "--accept crowd" in hint and "\x1b" not in hint
    assert "disputed" in dispute and "failed for 0 trusted and 1 untrusted" in dispute
    (evidence,) = user.reply(device=3)["evidence"]
    assert evidence["repository"].startswith("http://127.0.0.1:") and evidence["runs"] == 5
    assert evidence["traits"]["loop.uncapped"]["standing"] == "disputed"
    figure = user.reply(subject="occupancy.workgroups", device=4)
    assert (figure["value"], figure["unit"], figure["hint"]) == (64, "workgroups", True)
    assert figure["evidence"][0]["traits"]["occupancy.workgroups"]["lowest"] == 32
    by_name = user.run("query", ADVICE, "--name", "SAMPLE gpu", "--json", status=3).stdout
    assert json.loads(by_name)["advice"][ADVICE]["devices"] == 2


def test_a_dispute_or_a_trusted_error_stands_against_other_versions(user):
    user.sync(pooled(TRUSTED, "1.0"), pooled(FEW, "2.0"), pooled(DISPUTED, "3.0"),
              pooled(TRUSTED, "4.0"), pooled({"errors": (0, 9)}, "5.0"),
              pooled({"errors": (1, 0)}, "6.0"))
    assert [user.outlook(version=f"{major}.0") for major in range(1, 8)] == [
        "", "unlikely crowd", "unlikely crowd", "", "likely version", "", ""]
    assert [user.ask(version=version) for version in ("1.0", "4.0")] == ["yes crowd"] * 2


def test_only_a_believed_standard_pass_lifts_a_no(user):
    user.take({NEEDS[1]: VIOLATED}, "1.0")
    user.sync(pooled({**TRUSTED, "level": "quick"}, "2.0"), pooled(HINT, "3.0"),
              pooled(TRUSTED, "4.0"), pooled(TRUSTED, "1.0"))
    assert [user.ask(version=f"{major}.0") for major in range(1, 5)] == [
        "no imported", "no imported", "no imported", "yes crowd"]
    assert user.ask("--accept", "crowd", version="3.0") == "no imported"


def test_ones_own_pass_outweighs_a_dispute_but_not_a_violation(user):
    user.take({NEEDS[1]: HOLDS})
    user.sync(pooled(DISPUTED))
    assert user.ask() == "yes imported disputed"
    user.sync(pooled(FAILED))
    assert user.ask() == "no crowd"


def test_a_yes_that_needs_the_crowd_says_so_and_any_repository_can_dispute_it(user):
    user.take({})
    user.sync(entry(verdict(NEEDS[1:], **TRUSTED)))
    assert user.ask() == "yes crowd"
    user.sync(entry(verdict(NEEDS[1:], violations=(0, 1))))
    assert (user.ask(), user.table()) == ("unknown imported disputed", ["unknown"])


def test_accepting_a_family(user):
    def answers():
        return [user.ask("--accept", risks, device=9).split()[0]
                for risks in ("crowd", "family", "crowd,family")]
    user.sync(pooled(HINT), pooled(FEW, device_id=3))
    assert answers() == ["unknown", "unknown", "yes"]
    user.sync(pooled(TRUSTED, device_id=4))
    assert answers() == ["unknown", "yes", "yes"]
    assert user.ask("--accept", "family,crowd", device=9) == "yes crowd"
    user.sync(pooled(DISPUTED, device_id=5))
    assert answers() == ["unknown"] * 3
    assert user.query("--accept", "crowd,all").returncode == 2


def test_a_stranger_cannot_steer_an_override_to_another_name(user):
    overrides = user.home / "overrides.json"
    overrides.write_text(json.dumps({
        "format": "gputraits-advisories", "format_version": 1,
        "rules": [{"id": "mine", "when": {"api": "vulkan", "vendor_id": "0x1", "device_id": "0x2"},
                   "traits": NEEDS, "status": "holds", "reason": "It works."}]}))
    user.sync(pooled(FEW, name="Other GPU"))
    assert user.ask("--overrides", overrides) == "yes override"
    user.run("query", ADVICE, "--name", "Other GPU", "--overrides", overrides, status=3)
