// How ordering.glsl passes a message in WGSL: within the flag's own word, or in another word with
// storageBarrier() on both sides. That word is atomic, or plain and so in a buffer of its own.

layout(binding = 2) buffer Plain { uint plain[]; };

#define PASSES_BARRIERS (TEST == TEST_BARRIER_ATOMIC || TEST == TEST_BARRIER_PLAIN)

void send(uint instance)
{
    if (TEST == TEST_BARRIER_ATOMIC)
        GT_POKE(PAYLOAD(instance), payload_of(instance));
    if (TEST == TEST_BARRIER_PLAIN)
        plain[PAYLOAD_PLACE(instance)] = payload_of(instance);
    if (PASSES_BARRIERS)
        STORAGE_BARRIER();
    store_flag(instance, PASSES_BARRIERS ? 1u : payload_of(instance));
}

uint received(uint instance, uint flag)
{
    if (TEST == TEST_BARRIER_PLAIN)
        return plain[PAYLOAD_PLACE(instance)];
    return TEST == TEST_BARRIER_ATOMIC ? GT_PEEK(PAYLOAD(instance)) : flag;
}
