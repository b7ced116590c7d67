#version 450
// Fills all of the workgroup's shared memory with arrays of types that have padding, and has other
// invocations read them back. A driver that pads differently when it sets memory aside, stores and
// loads gives words that overlap or lie outside. It ends because its loops are counted.
#extension GL_GOOGLE_include_directive : require
#include "../shared/check.glsl"
#include "layout.h"

layout(constant_id = 3) const uint POINTS = 1;

struct vertex {
    vec3 position;
    uvec3 colour;
};

shared vertex vertices[PADDED_VERTICES];
shared vec3 points[POINTS];

uvec3 three_data(uint index)
{
    return uvec3(datum(3 * index), datum(3 * index + 1), datum(3 * index + 2));
}

// Whole numbers of 24 bits, which a float holds exactly.
uvec3 coordinates(uint index)
{
    return three_data(index) >> 8;
}

void expect_three(uint step, uvec3 found, uvec3 expected)
{
    expect(step, found.x, expected.x);
    expect(step, found.y, expected.y);
    expect(step, found.z, expected.z);
}

// The loops take their bounds from the pushed length: compilers are slow to unroll constant ones.
void main()
{
    const uint count = min(push.argument, POINTS), opposite = LANES - 1 - LANE;
    for (uint i = LANE; i < count; i += LANES)
        points[i] = vec3(coordinates(i));
    if (LANE < PADDED_VERTICES) {
        vertices[LANE].position = vec3(coordinates(count + LANE));
        vertices[LANE].colour = three_data(~LANE);
    }
    barrier();
    for (uint i = opposite; i < push.argument; i += LANES)
        expect_three(0, uvec3(points[min(i, count - 1)]), coordinates(i));
    const uint other = opposite % PADDED_VERTICES;
    expect_three(1, uvec3(vertices[other].position), coordinates(count + other));
    expect_three(1, vertices[other].colour, three_data(~other));
    finish();
}
