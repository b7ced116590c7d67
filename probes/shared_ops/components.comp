#version 450
// Invocations take turns to add to single components of shared vectors, with a barrier after each
// turn. A compiler that keeps a vector in registers across the barrier, or stores all of it for one
// component, loses some of the additions. It ends because its loops are counted.
#extension GL_GOOGLE_include_directive : require
#include "../shared/check.glsl"

shared uvec4 by_one, by_four;

// What is added is the difference of two data, so every right total is known without adding.
uint total(uint component, uint turns)
{
    return datum(4 * turns + component);
}

uint increment(uint component, uint turn)
{
    return total(component, turn + 1) - total(component, turn);
}

void expect_totals(uint step, uvec4 found, uint turns)
{
    for (uint component = 0; component < 4; component++)
        expect(step, found[component], total(component, turns));
}

void main()
{
    const uint turns = push.argument, quarter = LANES / 4;
    if (LANE == 0)
        by_one = by_four = uvec4(total(0, 0), total(1, 0), total(2, 0), total(3, 0));
    barrier();

    for (uint i = 0; i < 4 * turns; i++) {
        if (LANE == datum(~i) % LANES)
            by_one[i % 4] += increment(i % 4, i / 4);
        barrier();
    }
    expect_totals(0, by_one, turns);

    // In WGSL, a store to one component may touch the whole vector, so this would be a race.
#ifndef WGSL
    const uint own = LANE / quarter;
    for (uint turn = 0; turn < turns; turn++) {
        if (own < 4 && LANE % quarter == turn % quarter)
            by_four[own] += increment(own, turn);
        barrier();
    }
    expect_totals(1, by_four, turns);
#endif
    finish();
}
