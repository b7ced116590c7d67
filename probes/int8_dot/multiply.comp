#version 450
// Multiplies 4-bit weights by 8-bit activations as an inference engine does: blocks are unpacked
// into shared memory, and each invocation keeps several sums of packed dot products. A violation is
// an element that differs from the host's. Its loops are counted.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "dot.glsl"
#include "kernel.glsl"
#include "layout.h"

layout(binding = 0) readonly buffer Matrices { quantized_matrices given; };
layout(binding = 1) buffer Product { float product[]; };

const uint WORDS = BLOCK_VALUES / 4;
const uint SUMS = TILE_WEIGHT_ROWS * TILE_ACTIVATION_ROWS / NUMERIC_LANES;

struct staged_block {
    float scale;
    uint words[WORDS + 1]; // Older compilers would give an array of WORDS the buffer's layout.
};

shared staged_block weights[TILE_WEIGHT_ROWS], activations[TILE_ACTIVATION_ROWS];

void stage(uint lane, uint block)
{
    const uint row = lane / 4, word = lane % 4;
    const uint source = (gl_WorkGroupID.x * TILE_WEIGHT_ROWS + row) * ROW_BLOCKS + block;
    const uint halves = given.weights[source].words[word];
    weights[row].words[word] = halves & 0x0f0f0f0f;
    weights[row].words[word + 4] = halves >> 4 & 0x0f0f0f0f;
    if (word == 0)
        weights[row].scale = given.weights[source].scale;

    const uint other = lane / WORDS, other_source = other * ROW_BLOCKS + block;
    activations[other].words[lane % WORDS] = given.activations[other_source].words[lane % WORDS];
    if (lane % WORDS == 0)
        activations[other].scale = given.activations[other_source].scale;
}

void main()
{
    const uint lane = gl_LocalInvocationIndex;
    const uint first_row = lane / TILE_ACTIVATION_ROWS * SUMS, column = lane % TILE_ACTIVATION_ROWS;
    float sums[SUMS];
    [[unroll]] for (uint i = 0; i < SUMS; i++)
        sums[i] = 0;

    [[dont_unroll]] for (uint block = 0; block < ROW_BLOCKS; block++) {
        stage(lane, block);
        barrier();
        int total = 0;
        [[unroll]] for (uint word = 0; word < WORDS; word++)
            total += OpSDot(activations[column].words[word], 0x01010101u, PACKED);
        [[unroll]] for (uint i = 0; i < SUMS; i++) {
            int sum = -WEIGHT_ZERO * total;
            [[unroll]] for (uint word = 0; word < WORDS; word++)
                sum += OpSDot(weights[first_row + i].words[word], activations[column].words[word],
                              PACKED);
            sums[i] += weights[first_row + i].scale * activations[column].scale * float(sum);
        }
        barrier();
    }

    [[unroll]] for (uint i = 0; i < SUMS; i++) {
        const uint row = gl_WorkGroupID.x * TILE_WEIGHT_ROWS + first_row + i;
        product[row * TILE_ACTIVATION_ROWS + column] = sums[i];
    }
}
