#version 450
// A headcount under register pressure. The barrier makes all invocations hold their registers at once.
#extension GL_GOOGLE_include_directive : require
#include "headcount.glsl"
#include "pressure.glsl"

void main()
{
    pressure_begin(factors[record_index() % FACTOR_WORDS]);
    for (uint step = 0; step < push.steps; step++) {
        pressure_stir();
        barrier();
    }
    report(pressure_fold());
}
