// Records the result of each operation of a list, on three vectors of words. A violation is a
// result outside what the host allows. It has no loop.
#include "kernel.glsl"
#include "layout.h"

layout(binding = 0) readonly buffer Operands { uvec4 operands[]; };
layout(binding = 1) buffer Results { uvec4 results[]; };

#define INVOCATION gl_GlobalInvocationID.x
#define OPERAND(index) operands[3 * INVOCATION + index]

// The includer defines WORDS, which makes a result into four words.
#define RECORD(name, expression, allowed)                                                          \
    results[next] = WORDS(expression);                                                             \
    next += NUMERIC_INVOCATIONS;

#define OPERATE(OPERATIONS)                                                                        \
    uint next = INVOCATION;                                                                        \
    OPERATIONS(RECORD)
