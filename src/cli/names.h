/* The names of advice, families and traits, as a command line gives them. */
#pragma once

#include "base/arena.h"
#include "cmdline/program.h"

enum name_kinds {
    NAMES_ADVICE = 1,
    NAMES_FAMILIES = 2,
    NAMES_TRAITS = 4,
    NAMES_ASKABLE = NAMES_ADVICE | NAMES_TRAITS,
    NAMES_ALL = NAMES_ASKABLE | NAMES_FAMILIES,
};

/* Fails with ERROR_INPUT, and the nearest name, unless `name` is of one of those kinds. */
MUST_CHECK bool names_check(const char *name, enum name_kinds kinds, struct error *error);

/* The `offer` of gputraits: those names, and each command's formats. */
bool names_offer(const struct completion *completion, const struct command *command,
                 unsigned option);
