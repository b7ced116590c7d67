/* Tells one build or setting of a driver from another, where nothing that it says does. */
#pragma once

#include "report/report.h"

/* The size and time of the file of such a driver, or of the program if the driver is linked into
 * it. Empty for any other driver. */
const char *stamp_of_driver(const struct identity *identity, struct arena *arena);

/* The values of those among `names` that are environment variables. */
const char *stamp_of_variables(const struct name_list *names, struct arena *arena);
