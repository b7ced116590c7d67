/* Creating the folders of a path. */
#pragma once

#include "base/error.h"

#ifdef _WIN32
#define FOLDER_SEPARATORS "/\\"
#else
#define FOLDER_SEPARATORS "/"
#endif

/* Creates each folder of `path` that is missing, up to its last slash. Fails with ERROR_STORAGE. */
MUST_CHECK bool folder_create_for(const char *path, struct error *error);
