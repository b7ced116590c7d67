/* The state buffer of wait.glsl, poll.glsl and grid.glsl, for GLSL and for C or C++.
 * The host fills all GT_STATE_WORDS with zeros before each dispatch. */
#ifndef GPUTRAITS_STATE_H
#define GPUTRAITS_STATE_H

/* Indices of 32-bit words. Those that are contended have a cache line each. */
#define GT_STATUS 0u         /* zero, or the reasons below: then no result of the dispatch counts */
#define GT_FIRST_TO_STOP 1u  /* the flat ID of the workgroup that gave up first */
#define GT_SPENT 32u         /* checkpoints passed by all waits; the top bit is the give-up flag */
#define GT_PROGRESS 64u      /* changes whenever any workgroup gets somewhere */
#define GT_POLL 96u          /* workgroups that have asked to join; the top bit closes the poll */
#define GT_PARTICIPANTS 128u /* how many joined, once the poll has closed */
#define GT_SPARE 160u        /* from here to GT_COUNTERS, words are the caller's */

/* The barrier's counters. Lines of one 4 KiB page can queue at the same cache slice. */
#define GT_COUNTER_STRIDE 1056u
#define GT_COUNTERS GT_COUNTER_STRIDE
#define GT_WAYS 4u
#define GT_STATE_WORDS (GT_COUNTERS + GT_WAYS * GT_COUNTER_STRIDE)

/* The bits of GT_STATUS: why waits ended unmet. */
#define GT_STALLED 1u   /* nothing progressed for GT_PATIENCE spins */
#define GT_EXHAUSTED 2u /* GT_SPIN_CAP or GT_TOTAL_CAP was reached */
#define GT_CUT 4u       /* the driver ended the loop */
#define GT_FOLLOWED 8u  /* another wait had given up */

/* A wait looks at its limits once in this many spins. */
#define GT_CHECKPOINT 64u
#define GT_TOP_BIT 0x80000000u

/* Spins for which a poll stays open with nobody new: ample on a GPU, too few on a CPU. */
#define GT_DEFAULT_LINGER 256u

/* Up to so many participants, one counter is faster than several. */
#define GT_DEFAULT_MOST_ON_ONE_COUNTER 256u

#endif
