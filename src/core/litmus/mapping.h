/*
 * A mapping decides which thread each workgroup runs, when many instances of one test run at once.
 * Kernels include this file too.
 */
#ifndef LITMUS_MAPPING_H
#define LITMUS_MAPPING_H

#define MAPPING_PLAIN 0u       /* one instance */
#define MAPPING_ROUND_ROBIN 1u /* an instance's threads are neighbours */
#define MAPPING_CHUNKED 2u     /* thread 0 of every instance, then thread 1, and so on */
#define MAPPING_RANDOM 3u      /* a seeded shuffle, which reorders an instance's threads */
#define MAPPING_LANES 4u       /* a workgroup is an instance, and its lanes are the threads */
#define MAPPING_COUNT 5u

#ifndef VULKAN
extern const char *const litmus_mapping_names[MAPPING_COUNT];

/* The weak models, as LITMUS_BIT()s, that a stall under this mapping violates in a test with these
 * verdicts. */
unsigned litmus_models_at_stake(unsigned verdicts, unsigned mapping);
#endif

#endif
