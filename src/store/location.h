/* The folder that a database lives in. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* Creates the folders above `path`. */
MUST_CHECK bool location_create(const char *path, struct error *error);

/* Whether `path` is on a file system that other machines may share, where WAL would corrupt it. */
bool location_is_remote(const char *path);

/* Whether the user chose the database. `path` is as for store_path(). */
bool location_is_named(const char *path);

/* Whether the path goes through a link that leads nowhere, as to a disk that is not mounted. */
bool location_is_cut_off(const char *path);
