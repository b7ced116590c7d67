// Multiplies and adds as fast as the adapter can, with each result feeding the next. A step that
// was wrong or did not happen shows in the workgroup's checksum. Its loops are counted.
//
// The includer defines the type VALUE, and the functions declared here.
#include "rate.glsl"
#include "layout.h"

#ifdef WGSL
#define STEPS WGSL_STEPS
#define CHAINS WGSL_CHAINS
#else
layout(constant_id = 3) const uint STEPS = 1;
layout(constant_id = 4) const uint CHAINS = 1; // in each invocation
#endif

layout(push_constant) uniform Push { chain_push push; };

VALUE first_value(uint word);
VALUE factor(uint word);
VALUE multiply_add(VALUE value, VALUE by, VALUE onto);
uint as_word(VALUE value);

VALUE x[CHAINS], y[CHAINS];

void take_step(VALUE forward, VALUE backward)
{
    [[unroll]] for (uint chain = 0; chain < CHAINS; chain++)
        x[chain] = multiply_add(y[chain], forward, x[chain]);
    [[unroll]] for (uint chain = 0; chain < CHAINS; chain++)
        y[chain] = multiply_add(x[chain], backward, y[chain]);
}

void main()
{
    const VALUE forward = factor(push.forward), backward = factor(push.backward);
    [[unroll]] for (uint chain = 0; chain < CHAINS; chain++) {
        x[chain] = first_value(chain_start(push.seed, gl_LocalInvocationIndex + chain, 0));
        y[chain] = first_value(chain_start(push.seed, gl_LocalInvocationIndex + chain, 1));
    }

    // Floats stay exact only by going round a short cycle, so the rounds are counted as well.
    uint sum = 0;
    const uint rounds = rounds_of[gl_WorkGroupID.x];
    [[dont_unroll]] for (uint i = 0; i < rounds; i++) {
        sum = advance(sum);
        [[unroll]] for (uint step = 0; step < STEPS; step++)
            take_step(forward, backward);
    }
    [[unroll]] for (uint chain = 0; chain < CHAINS; chain++)
        sum += as_word(x[chain]) + 3 * as_word(y[chain]);
    atomicAdd(checksum_of[gl_WorkGroupID.x], sum);
}
