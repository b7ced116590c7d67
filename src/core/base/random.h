/* Seeded random numbers (SplitMix64), the same on every platform so that a seed repeats a run. */
#pragma once

#include <stdint.h>

struct random {
    uint64_t state;
};

uint32_t random_next(struct random *random);

/* A number from 0 to limit - 1. */
uint32_t random_below(struct random *random, uint32_t limit);

/* A random multiplier m for which (i * m) % modulus is a permutation of 0 to modulus - 1. */
uint32_t random_coprime(struct random *random, uint32_t modulus);
