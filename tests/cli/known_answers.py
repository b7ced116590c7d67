"""What is true of each CPU driver, for runs under conditions that may leave much undecided."""

EVERYWHERE = {"progress.fair", "progress.subgroups_independent", "progress.lanes_independent"}
TRUE_VIOLATIONS = {
    "lavapipe": EVERYWHERE | {"loop.uncapped", "fence.in_branch"},
    "mesa26": EVERYWHERE | {"subgroup.barriers", "subgroup.operations"},
    "swiftshader": EVERYWHERE | {"progress.hsa", "progress.hsa_obe", "progress.lobe",
                                 "progress.queue_leader", "progress.queue_batched",
                                 "progress.lookback_by_id", "progress.obe_across_barrier"},
}
NEVER_YES = {
    "lavapipe": {"persistent_threads", "lookback_by_id", "lookback_by_ticket", "lane_spin_lock",
                 "grid_barrier"},
    "mesa26": {"lane_spin_lock", "subgroup_operations"},
    "swiftshader": {"persistent_threads", "lane_spin_lock", "lookback_by_id"},
}
# The advice through wgpu-native, which a browser on the same driver must give too.
WGSL_ADVICE = {
    "lavapipe": {"persistent_threads": "no", "lookback_by_id": "no", "lookback_by_ticket": "no",
                 "grid_barrier": "no", "lane_spin_lock": "no", "subgroup_operations": "yes"},
    "mesa26": {"persistent_threads": "yes", "lookback_by_id": "yes", "lookback_by_ticket": "yes",
               "grid_barrier": "yes", "lane_spin_lock": "no", "subgroup_operations": "yes"},
    "swiftshader": {"persistent_threads": "no", "lookback_by_id": "no", "lookback_by_ticket": "yes",
                    "grid_barrier": "yes", "lane_spin_lock": "no", "subgroup_operations": "yes"},
}


def falsehoods(driver, adapter):
    """Every error, false violation and false yes in an adapter's results."""
    found = [f"false yes: {name}" for name, advice in adapter["advice"].items()
             if advice["answer"] == "yes" and name in NEVER_YES[driver]]
    for name, trait in adapter["traits"].items():
        if trait["status"] == "error" or (trait["status"] == "violated"
                                          and name not in TRUE_VIOLATIONS[driver]):
            found.append(f"false {trait['status']}: {name}: {trait}")
    return found
