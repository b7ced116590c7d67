/* The core's storage, as the files of one folder, on POSIX and Windows. */
#pragma once

#include "ask/asker.h"

/* Touches no file. The folder is made when something is first written. A null or empty path gives a
 * storage that is empty and cannot be written. It lasts as long as the arena. */
struct storage folder_storage(const char *path, struct arena *arena);
