"""Reports and overrides made for the tests of look-ups."""

import itertools
import json

from harness import current

NEEDS = ["loop.uncapped", "progress.obe", "progress.hsa", "progress.mutex", "progress.work_queue",
         "progress.lookback_by_id", "progress.lookback_by_ticket", "progress.lookback_packed",
         "progress.lanes_independent", "barrier.grid", "memory.message_passing", "memory.coherence",
         "subgroup.operations", "subgroup.width_as_advertised", "progress.obe_across_barrier",
         "progress.queue_leader", "progress.queue_batched", "fence.in_branch",
         "memory.one_word", "memory.storage_barrier_atomic", "memory.storage_barrier_plain",
         "barrier.storage_barrier"]

IDENTITY = {"api": "vulkan", "name": "Model A", "vendor_id": 0x1234, "device_id": 0x10,
            "type": "discrete", "driver_name": "acme", "driver_info": "2.0",
            "driver_version": "2.0", "os": "linux"}

HOLDS = {"status": "holds", "trials": 40}
VIOLATED = {**HOLDS, "status": "violated", "reason": "it stalled", "witness": "workgroup 3"}

serial_numbers = itertools.count()


def report(traits=None, identity=None, adapter=None, **head):
    """Every need holds, but for the changes in `traits`, where None leaves one out."""
    results = {**dict.fromkeys(NEEDS, HOLDS), **(traits or {})}
    return {"format": "gputraits-report", "format_version": 1, "id": f"r{next(serial_numbers):07}",
            "tool_version": "0.1.0", "started_at": "2027-01-02T07:00:00Z", "level": "standard",
            "seed": 1, "complete": True, **head,
            "adapters": [{"identity": {**IDENTITY, **(identity or {})}, **(adapter or {}),
                          "traits": current(results)}]}


def store(gputraits, *reports):
    gputraits.run("import", "-", stdin="[\n" + ",\n".join(map(json.dumps, reports)) + "\n]\n")


def overrides(*rules):
    usual = {"when": {"api": "vulkan"}, "traits": NEEDS, "status": "violated", "reason": "ours"}
    rules = [{"id": f"rule-{index}", **usual, **rule} for index, rule in enumerate(rules)]
    return json.dumps({"format": "gputraits-advisories", "format_version": 1, "rules": rules})
