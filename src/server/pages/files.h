/* The files that are built into the server. src/server/CMakeLists.txt says which they are. */
#pragma once

#include <stddef.h>

#define MANUAL_HOME "manual/README.md"

struct file {
    const char *path;           /* as it is served, without the first slash */
    const unsigned char *bytes; /* a terminator follows them */
    size_t size;
};

/* Null from the end of the list on. */
const struct file *file_at(size_t index);

/* Null if there is none. */
const struct file *file_find(const char *path);

/* One of the files in pages/text, which pages are made of. It must exist. */
const char *file_text(const char *name);
