/* Tells one build of a loaded library from another. */
#pragma once

#include "base/arena.h"

/* The size and time of the file of a loaded library, named without "lib" and its ending. Where none
 * of that name is loaded, it may be linked into the program, whose file is then taken. */
const char *stamp_of_module(const char *name, struct arena *arena);
