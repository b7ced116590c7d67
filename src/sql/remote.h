/* Tells network file systems from local ones, since SQLite needs another journal mode there. */
#pragma once

#include <stdbool.h>

/* Whether `path` is on a file system that other machines may share, where WAL would corrupt it. */
bool file_is_remote(const char *path);
