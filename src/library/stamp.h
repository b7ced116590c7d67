/* Tells one build of a driver from another, where nothing that it says of itself does. */
#pragma once

#include "report/identity.h"

/* The size and time of the file of such a driver, or of the program if the driver is linked into
 * it. Empty for any other driver. */
const char *stamp_of_driver(const struct identity *identity, struct arena *arena);
