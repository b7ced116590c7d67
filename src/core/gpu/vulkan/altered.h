/* What makes an adapter behave otherwise than it would for a program run plainly. */
#pragma once

#include "report/report.h"

/* The names of those among `layers` (up to a null), and of this driver's settings in the
 * environment, that can change a result. Wine is named too, where the driver is not known. */
struct name_list altering_names(struct optional_id driver_id, const char *const *layers,
                                struct arena *arena);
