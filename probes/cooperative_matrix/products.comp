#version 450
// Each subgroup loads three matrices, adds the product of two to the third, and stores the result.
// The workgroup's ID chooses their layouts and where they come from. A violation is an element that
// differs from the host's, or a gap that is overwritten. Its loops are counted.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "kernel.glsl"
#include "matrices.glsl"

layout(constant_id = 6) const uint TILES = 1;
layout(constant_id = 7) const uint A_SLOT = 1;
layout(constant_id = 8) const uint B_SLOT = 1;
layout(constant_id = 9) const uint C_SLOT = 1;

layout(push_constant) uniform Push { products_push push; };
layout(binding = 0) readonly buffer As { A_NUMBER buffer_A[]; };
layout(binding = 0) readonly buffer Bs { B_NUMBER buffer_B[]; };
layout(binding = 0) readonly buffer Cs { C_NUMBER buffer_C[]; };
layout(binding = 0) readonly buffer Words { uvec4 words[]; };
layout(binding = 1) buffer Results { C_NUMBER results[]; };

shared A_NUMBER shared_A[TILES * A_SLOT];
shared B_NUMBER shared_B[TILES * B_SLOT];
shared C_NUMBER shared_C[TILES * C_SLOT];

#define A_INDEX 0
#define B_INDEX 1
#define C_INDEX 2
#define PLACEMENT(X) push.placements[X##_INDEX]
#define LAYOUT(X) layout_of(gl_WorkGroupID.x, X##_INDEX)
#define FIRST_SLOT(X) (PLACEMENT(X).first + LAYOUT(X) * TILES * X##_SLOT)

#define OFFSET(X, first) (first + tile * X##_SLOT + PLACEMENT(X).gap)

// A layout has to be a constant.
#define ACCESS(function, matrix, X, array, first)                                                  \
    if (LAYOUT(X) == 0)                                                                            \
        function(matrix, array, OFFSET(X, first), PLACEMENT(X).strides[0], BY_ROWS);               \
    else                                                                                           \
        function(matrix, array, OFFSET(X, first), PLACEMENT(X).strides[1], BY_COLUMNS);

#define IN_WORDS(X, numbers) ((numbers) >> findLSB(PLACEMENT(X).gap))
#define LOAD_WORDS(matrix, X, by)                                                                  \
    coopMatLoad(matrix, words, IN_WORDS(X, OFFSET(X, FIRST_SLOT(X))),                              \
                IN_WORDS(X, PLACEMENT(X).strides[by]), by);

// These loops are not unrolled, since this is compiled once for each shape.
#define EACH_NUMBER(X)                                                                             \
    [[dont_unroll]] for (uint i = gl_LocalInvocationIndex; i < TILES * X##_SLOT;                   \
                         i += gl_WorkGroupSize.x)
#define STAGE(X) EACH_NUMBER(X) shared_##X[i] = buffer_##X[FIRST_SLOT(X) + i];

void main()
{
    const uint source = gl_WorkGroupID.x / LAYOUT_CASES;
    const uint first_result = gl_WorkGroupID.x * TILES * C_SLOT;
    if (source == FROM_SHARED) {
        STAGE(A)
        STAGE(B)
        STAGE(C)
    }
    barrier();

    [[dont_unroll]] for (uint tile = gl_SubgroupID; tile < TILES; tile += gl_NumSubgroups) {
        A_MATRIX a;
        B_MATRIX b;
        C_MATRIX c;
        if (source == FROM_SHARED) {
            ACCESS(coopMatLoad, a, A, shared_A, 0)
            ACCESS(coopMatLoad, b, B, shared_B, 0)
            ACCESS(coopMatLoad, c, C, shared_C, 0)
        } else if (gl_WorkGroupID.x == FROM_WORDS) {
            LOAD_WORDS(a, A, BY_ROWS)
            LOAD_WORDS(b, B, BY_COLUMNS)
            LOAD_WORDS(c, C, BY_ROWS)
        } else {
            ACCESS(coopMatLoad, a, A, buffer_A, FIRST_SLOT(A))
            ACCESS(coopMatLoad, b, B, buffer_B, FIRST_SLOT(B))
            ACCESS(coopMatLoad, c, C, buffer_C, FIRST_SLOT(C))
        }
        if (gl_WorkGroupID.x == C_OF_ZEROS)
            c = C_MATRIX(0.0);
        else if (gl_WorkGroupID.x == C_OF_ONE_NUMBER)
            c = C_MATRIX(buffer_C[OFFSET(C, FIRST_SLOT(C))]);

        [[dont_unroll]] for (uint step = 0; step < push.steps; step++)
            c = coopMatMulAdd(a, b, c);

        if (source == FROM_SHARED) {
            subgroupBarrier(); // Another lane may have loaded what this one is to overwrite.
            ACCESS(coopMatStore, c, C, shared_C, 0)
        } else {
            C_MATRIX copy = C_MATRIX(0.0);
            [[unroll]] for (int i = 0; i < c.length(); i++)
                copy[i] = c[i];
            ACCESS(coopMatStore, copy, C, results, first_result)
        }
    }

    barrier();
    if (source == FROM_SHARED)
        EACH_NUMBER(C) results[first_result + i] = shared_C[i];
}
