/* What lets one header be read as C and as GLSL, so that a probe's host code and its kernel take
 * their buffer layouts and their reference arithmetic from one definition. */
#ifndef PROBES_COMMON_H
#define PROBES_COMMON_H

#ifdef VULKAN
#define u32 uint
#define FUNCTION
#define STRUCT
#else
#include <stdint.h>
typedef uint32_t u32;
#define FUNCTION static inline
#define STRUCT struct
#endif

/* One step of work that no compiler can skip or shorten: a linear congruential generator. */
FUNCTION u32 advance(u32 state)
{
    return state * 1664525u + 1013904223u;
}

/* The state after so many steps, found by repeated squaring, for the host to check work with. */
FUNCTION u32 advance_by(u32 state, u32 steps)
{
    u32 increment = advance(0u), multiplier = advance(1u) - increment;
    for (; steps != 0u; steps >>= 1u) {
        if ((steps & 1u) != 0u)
            state = state * multiplier + increment;
        increment *= multiplier + 1u;
        multiplier *= multiplier;
    }
    return state;
}

/* A one-to-one mix, for test data in which a word out of place shows. */
FUNCTION u32 scramble(u32 value)
{
    value = (value ^ (value >> 16u)) * 0x85ebca6bu;
    value = (value ^ (value >> 13u)) * 0xc2b2ae35u;
    return value ^ (value >> 16u);
}

#endif
