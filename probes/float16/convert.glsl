// Stores 32-bit floats as 16-bit ones, and the reverse. Going through buffers keeps a compiler from
// leaving a conversion out. A violation is a result that is not a neighbour of the exact value. It
// has no loop.
//
// The includer defines SCALAR and VECTOR3.
#include "kernel.glsl"
#include "../numeric/layout.h"

struct narrow_numbers {
    VECTOR3 vector;
    SCALAR scalar;
};

struct numbers {
    vec4 wide[NUMERIC_INVOCATIONS];
    narrow_numbers narrow[NUMERIC_INVOCATIONS];
};

layout(binding = 0) readonly buffer Given { numbers given; };
layout(binding = 1) buffer Converted { numbers converted; };

void main()
{
    const uint i = gl_GlobalInvocationID.x;
    converted.narrow[i].vector = VECTOR3(given.wide[i].xyz);
    converted.narrow[i].scalar = SCALAR(given.wide[i].w);
    converted.wide[i] = vec4(vec3(given.narrow[i].vector), float(given.narrow[i].scalar));
}
