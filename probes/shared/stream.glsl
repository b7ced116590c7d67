// Reads or writes shared memory as fast as it will go, in elements of WIDTH words. An access that
// did not happen shows in the workgroup's checksum. It ends because every loop is counted.
#include "rounds.glsl"

layout(constant_id = 3) const uint ELEMENTS = 1;
layout(constant_id = 4) const bool WRITES = false;
layout(constant_id = 5) const uint SPACING = 1; // in elements, between the loads of a round

const uint ACCESSES = ROUND_WORDS / WIDTH;

shared ELEMENT tile[ELEMENTS];

// The loads of a round have different addresses, and move by a pushed amount between rounds, so
// none can be merged with another or lifted out of the loop. Every word loaded is added up.
uint read_rounds(uint lane, uint rounds)
{
    for (uint i = lane; i < ELEMENTS; i += STREAM_LANES) {
        ELEMENT element;
        [[unroll]] for (uint word = 0; word < WIDTH; word++)
            WORD(element, word) = stream_datum(push.seed, i * WIDTH + word);
        tile[i] = element;
    }
    barrier();

    ELEMENT sums = ELEMENT(0);
    uint place = lane;
    for (uint i = 0; i < rounds; i++) {
        place = (place + push.turn) & push.lane_mask;
        uint first = place * push.stride;
#ifdef WGSL
        // WGSL compilers clamp every index. This changes nothing, and shows that none needs it.
        uint last = ELEMENTS - 1u;
        first = min(first, last - (ACCESSES - 1u) * SPACING);
#endif
        [[unroll]] for (uint access = 0; access < ACCESSES; access++)
            sums += tile[first + access * SPACING];
    }
    uint sum = 0;
    [[unroll]] for (uint word = 0; word < WIDTH; word++)
        sum += WORD(sums, word);
    return sum;
}

// A round stores new values at different addresses, and then loads one of those words. A compiler
// cannot tell which, so no store is dead. Any 32 neighbours load all 32 words between them, from
// different banks, so each store instruction of each round reaches the checksum.
uint write_rounds(uint lane, uint rounds)
{
    const uint sampled = (lane & push.lane_mask) % ROUND_WORDS;
    const uint sampled_element = sampled % ACCESSES * STREAM_LANES + lane;
    uint sum = 0, added = 0;
    for (uint i = 0; i < rounds; i++, added += push.seed) {
        [[unroll]] for (uint access = 0; access < ACCESSES; access++) {
            ELEMENT element;
            [[unroll]] for (uint word = 0; word < WIDTH; word++)
                WORD(element, word) = stream_written(lane + added, word * ACCESSES + access);
            tile[access * STREAM_LANES + lane] = element;
        }
        sum += WORD(tile[sampled_element], sampled / ACCESSES);
    }
    return sum;
}

void main()
{
    const uint lane = gl_LocalInvocationIndex, rounds = rounds_of[gl_WorkGroupID.x];
    uint sum;
    if (WRITES)
        sum = write_rounds(lane, rounds);
    else
        sum = read_rounds(lane, rounds);
    atomicAdd(checksum_of[gl_WorkGroupID.x], sum);
}
