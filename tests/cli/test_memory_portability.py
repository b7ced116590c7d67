"""The memory model's kernel, which a translator to Metal leaves with no ordering."""

PORTABLE = "require extension=VK_KHR_portability_subset"


def test_it_does_not_run_unasked(gputraits):
    traits = gputraits.traits("swiftshader", only="memory",
                              faults=f"{PORTABLE}; crash kernel=memory_model")
    for name in ("message_passing_model", "message_passing_model_rmw", "coherence"):
        assert "--allow-device-loss" in traits[f"memory.{name}"]["reason"]


def test_it_earns_no_pass_for_coherence(gputraits):
    traits = gputraits.traits("swiftshader", only="memory", options=["--allow-device-loss"],
                              faults=PORTABLE)
    assert traits["memory.coherence"]["status"] == "inconclusive"
