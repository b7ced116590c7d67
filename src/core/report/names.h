/* The public names of the enumerations, as JSON, SQL and the terminal spell them. */
#pragma once

#include "report/identity.h"
#include "report/level.h"
#include "report/trait.h"
#include "text/text.h"

extern const char *const level_names[LEVEL_COUNT];
extern const char *const trait_status_names[TRAIT_ERROR + 1];
extern const char *const failure_names[FAILURE_DRIVER + 1];   /* null for FAILURE_NONE */
extern const char *const adapter_type_names[ADAPTER_CPU + 1]; /* null for ADAPTER_TYPE_UNKNOWN */
