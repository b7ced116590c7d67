// A single-pass prefix sum with decoupled look-back (Merrill and Garland, 2016). Each workgroup sums
// a tile, publishes that, and walks back over earlier tiles until one has published its whole
// prefix. A violation is a stall, a crawl or a wrong prefix. The walk is one bounded wait.
// With FENCED defined, a sum is published with a fence; otherwise it shares its flag's word.
#include "trial.glsl"
#include "layout.h"

const uint NOT_READY = 0u, AGGREGATE = 1u, INCLUSIVE = 2u;
const uint SUM_BITS = 30u, SUM_MASK = (1u << SUM_BITS) - 1u;

#define FLAG(tile) data[(tile) * LOOKBACK_WORDS]
#define SUM(tile, kind) data[(tile) * LOOKBACK_WORDS + (kind)]

shared uint shared_tile, shared_sum;

// The elements are the differences of this sequence, so every true prefix is known.
uint running_total(uint element)
{
    return scramble(element + given.seed) - scramble(given.seed);
}

void publish(uint tile, uint kind, uint sum)
{
#ifdef FENCED
    SUM(tile, kind) = sum;
    GT_PUBLISH(FLAG(tile), kind << SUM_BITS);
#else
    GT_POKE(FLAG(tile), kind << SUM_BITS | sum & SUM_MASK);
#endif
}

// Takes in the tile before `next`, if it is ready. True once the prefix is whole.
bool look_back(inout uint next, inout uint prefix)
{
    uint flag = GT_PEEK(FLAG(next - 1u)), kind = min(flag >> SUM_BITS, INCLUSIVE);
    if (kind == NOT_READY)
        return false;
#ifdef FENCED
    memoryBarrierBuffer();
    flag = SUM(next - 1u, kind);
#endif
    prefix += flag;
    next = kind == INCLUSIVE ? 0u : next - 1u;
    return next == 0u;
}

void scan(uint tile, uint aggregate)
{
    uint prefix = 0u, expected = running_total(tile * gl_WorkGroupSize.x);
    if (!BLOCKED)
        publish(tile, AGGREGATE, aggregate);
    if (WAIT_FREE) {
        prefix = expected;
    } else if (tile > 0u || BLOCKED) {
        uint next = max(tile, 1u);
        bool met;
        GT_WAIT_UNTIL(look_back(next, prefix), met);
        if (!met)
            return;
    }
    publish(tile, INCLUSIVE, prefix + aggregate);
    check_equal((prefix + aggregate) & SUM_MASK,
                running_total((tile + 1u) * gl_WorkGroupSize.x) & SUM_MASK);
    if (tile % 8u == 0u) // A tick from each would make the counter the bottleneck.
        gt_progress();
    if (spun && GT_PEEK(gt_state[TRIAL_OVERLAPPED]) == 0u)
        note_overlap();
    trial_finish();
}

uint take_tile()
{
    if (given.variant == LOOKBACK_BY_TICKET)
        return take_ticket();
    if (GT_PEEK(gt_state[TRIAL_STARTED]) < 2u) // Only the first few take one, so that they meet.
        take_ticket();
    return gl_WorkGroupID.x;
}

void scan_as_workgroup()
{
    bool running = LEADER && trial_begin();
    if (LEADER) {
        shared_tile = take_tile();
        shared_sum = 0u;
    }
    barrier();
    uint element = shared_tile * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
    atomicAdd(shared_sum, running_total(element + 1u) - running_total(element));
    barrier();
    if (running)
        scan(shared_tile, shared_sum);
}
