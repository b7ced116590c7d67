/* Telling the user of damage that a command has read around. */
#pragma once

#include "store/store.h"

/* Names the run on standard error, and counts it, if it is damaged. */
bool damage_note(const struct stored_run *run, size_t *count);

/* Fails with ERROR_STORAGE and the way to mend it, if the file or `count` runs were damaged. */
MUST_CHECK bool damage_check(const struct store *store, size_t count, struct error *error);
