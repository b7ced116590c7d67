/* Which families of probes to run on one adapter, and in what order. No GPU here. */
#pragma once

#include "probes/catalogue.h"
#include "report/report.h"

/* A bit for each family, by its place in the catalogue. */
typedef uint64_t family_set;

/* Without its prerequisites. Empty for null. */
family_set family_alone(const struct family *family);

/* The families that an advice, a trait or a family of that name needs, prerequisites included.
 * Empty for any other name. */
family_set families_for(const char *name);

/* Those of a report's `families`, where an empty list means all. */
family_set families_listed(const struct name_list *names);

/* Their names, in the order that they run. */
struct name_list families_names(family_set families, struct arena *arena);

/* Either runs one family, or rehearses several: compiles their kernels, and submits nothing. */
struct step {
    const struct family *family; /* null for a rehearsal */
    family_set rehearsed;
    bool overlaps; /* the rehearsal does not wait for the compiler */
};

struct schedule {
    family_set left;
    size_t count, begun; /* of families */
    bool may_rehearse;
    /* A caller may set this so that the rehearsal is the first step, and compiles while the first
     * families run. A compiler's crash can then be put down to the wrong family. */
    bool overlaps;
};

struct schedule schedule_for(family_set families, const struct adapter *adapter);

/* Gives false once no step is left. */
bool schedule_next(struct schedule *schedule, struct step *step);

/* The result of a trait whose family did not run, or did not get as far: an error where there is a
 * failure, and otherwise skipped. */
struct trait trait_not_reached(const char *name, enum failure failure, const char *reason);
