/* Runs the families of a report on its adapters, and fills in their traits. */
#pragma once

#include "probes/catalogue.h"
#include "run/supervisor.h"

struct probe_job_params {
    /* Gives the level, the seed and the families. Its adapters are among the supervisor's. */
    struct report *report;
    bool allow_device_loss;
    /* Called before each family runs. `families` is how many each adapter runs in all. */
    void (*on_family)(void *context, size_t adapter, const struct family *family, size_t families);
    /* A trait has been added to the report. */
    void (*on_trait)(void *context, size_t adapter, const struct trait *trait);
    void *context;
};

/* Afterwards every adapter has every trait of those families, even those that could not be run. */
void probe_job_run(struct supervisor *supervisor, const struct probe_job_params *params);
