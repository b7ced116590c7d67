/* The one routine behind every timed figure. */
#pragma once

#include "probes/common/probe.h"

/* Above this spread a figure is too noisy to use. */
#define NOISY_SPREAD 0.10

struct workload {
    /* Records `work` units, submits them with `time`, and checks the output. Gives false once the
     * adapter has failed. The time must grow no faster than the work. */
    bool (*run)(void *context, uint32_t work, struct gpu_time *time);
    void *context;
    uint32_t first_work; /* small enough for the slowest adapter; zero is 1 */
    uint32_t most_work;  /* as the kernel's buffers and the loop limit allow */
    bool brief;          /* one point of a sweep: shorter samples, and fewer */
    bool rough;          /* no one reads the figure, so the compiler may go on working meanwhile */
};

struct measurement {
    double ns;       /* for one unit of work: the median of the samples */
    double worst_ns; /* likewise, the slowest */
    double spread;
    uint32_t samples;
    bool unresolved; /* the clock is too coarse for it, which its spread shows too */
};

/* Grows the work until a sample is long enough to time, then repeats it. Early samples are dropped
 * as warm-up, and it stops as soon as the latest ones agree. All zero once the adapter has failed.
 */
struct measurement measure(struct probe *probe, const struct workload *workload);

/* The median, worst and spread of `count` samples, which it sorts. */
struct measurement summarise(double *samples_ns, uint32_t count);

/* The same, for one of the `parts` (bytes, say) that make a unit of work. */
struct measurement measurement_per(struct measurement measurement, double parts);

/* A measured trait whose `value` was worked out from this measurement. It says so if too noisy. */
struct trait trait_timed(struct probe *probe, double value, struct measurement measurement);
