/*
 * Many runs, summed up for each release, which is one device at one driver version. Reports are not
 * kept: memory grows with the number of machines, and with that of releases up to a limit.
 */
#pragma once

#include "advice/key.h"
#include "advice/version.h"
#include "base/map.h"
#include "fleet/cell.h"

enum { FLEET_MOST_RELEASES = 2000, FLEET_MOST_UNKNOWN_TRAITS = 64 };

struct tally {
    size_t total;       /* of adapters that were added */
    struct cell *cells; /* by a column's index; null while the total is zero */
};

/* Adapters of one device are compared across versions; those of altered runs stand apart. */
struct fleet_device {
    struct key key;
    bool altered;
};

/* One device under one version of its driver. */
struct fleet_release {
    const struct fleet_device *device;
    struct identity identity; /* of its latest run */
    struct version version;
    const char *last_seen;
    struct tally latest;   /* the adapters that had this release in their latest run */
    struct tally ever;     /* every run; an advice that was not probed in full is left out */
    const char **machines; /* those of `latest` */
};

struct fleet {
    struct column *columns; /* the advice, the catalogue's traits, then others as they were met */
    size_t column_count;
    struct fleet_release **releases; /* by device and then by rising version */
    size_t release_count, device_count;
    size_t run_count, machine_count, adapter_count;
    size_t unlabelled_count; /* imported runs without a label, each taken for a machine */
    size_t left_out_count;   /* adapters' runs past the limit of releases */
    bool traits_left_out;

    size_t column_capacity;
    struct map column_by_name, machines, adapters;
    struct arena arena;
};

void fleet_init(struct fleet *fleet);
void fleet_finish(struct fleet *fleet);

/*
 * Add runs newest first. A run's label names its machine. A run without a label is from this
 * machine, unless it was imported: then it counts as a machine of its own.
 */
void fleet_add(struct fleet *fleet, const struct report *report, bool imported);

/* Call once, after the last is added. */
void fleet_close(struct fleet *fleet);

/* How many consecutive releases, starting at `first`, belong to the same device. */
size_t fleet_device_length(const struct fleet *fleet, size_t first);
