/* The folder that a database lives in. */
#pragma once

#include <stdbool.h>

/* Whether the user chose the database. `path` is as for store_path(). */
bool location_is_named(const char *path);

/* Whether the path goes through a link that leads nowhere, as to a disk that is not mounted. */
bool location_is_cut_off(const char *path);
