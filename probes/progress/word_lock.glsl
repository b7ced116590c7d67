// A lock for WGSL, which has no fence to guard other words with. The lowest bit of its word says
// that it is held. The rest is the data that it guards: how often it has been released.

// Tries once to take the lock, which in the blocked modes never works.
bool try_word_lock(uint at, out uint releases)
{
    releases = GT_PEEK(data[at]) / 2u;
    uint free = 2u * (BLOCKED ? ~0u : releases);
    return atomicCompSwap(data[at], free, free + 1u) == free && !BLOCKED;
}

// Another holder in the meantime would have changed the word.
void release_word_lock(uint at, uint releases)
{
    check_equal(atomicExchange(data[at], 2u * releases + 2u), 2u * releases + 1u);
}
