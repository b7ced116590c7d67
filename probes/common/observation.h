/* How a trial of a spin-waiting kernel ended, and when that counts as a violation. No GPU here. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

enum ending {
    ENDED_FAILED, /* the adapter failed, or the record is not one that a kernel could leave */
    ENDED_WELL,
    ENDED_WRONG,     /* every wait was met, and data was wrong */
    ENDED_STALLED,   /* a wait saw no progress anywhere for all its patience */
    ENDED_EXHAUSTED, /* there was progress, but too slow for the budget */
    ENDED_CUT,       /* the driver ended a loop */
};

struct observation {
    enum ending ending;
    bool overlapped;
    bool saw_wrong_data;  /* however it ended */
    bool budget_credible; /* the waits had all the spins asked for, and enough to mean something */
    double ns, resolution_ns;
    uint32_t workgroups, finished;
    uint32_t culprit; /* the workgroup that gave up, or read wrong data, first */
    uint32_t found, expected;
    uint32_t reasons; /* GT_STATUS */
    uint32_t checkpoints, participants, tally;
};

/* Reads the TRIAL_WORDS of state that a dispatch of so many workgroups left. */
struct observation observation_read(const uint32_t *state, uint32_t workgroups);

/* What was seen, for a witness. */
const char *observation_describe(const struct observation *observation, struct arena *arena);

/* Limits on waiting, as times. Calibration turns them into spins. */
struct budget {
    double patience_ns; /* of one wait, without progress */
    double total_ns;    /* of the dispatch, whatever the progress */
};

struct confirmation {
    struct budget budget;
    unsigned stalls_needed;
    bool crawl_counts;   /* running out of budget is starvation too */
    bool host_can_stall; /* so after a pass, stalls must be more and longer */
                         /* Runs the suspect trial again. */
    struct observation (*repeat)(void *context, struct budget budget);
    void *context;
};

enum retrial {
    RETRIAL_CONFIRMED,
    RETRIAL_DOUBT, /* it went wrong, but not again or not credibly: neither a pass nor a violation
                    */
    RETRIAL_SLOW,  /* it only needed a larger budget */
};

/* Repeats a trial that did not end well. `suspect` becomes the observation that the result rests
 * on. */
enum retrial confirm(const struct confirmation *confirmation, struct observation *suspect);
