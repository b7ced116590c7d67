/* The names of Vulkan layers. */
#pragma once

#include <stdbool.h>

/* Whether a name is in a list that is written as the loader's filters are. `list` may be null. */
bool layer_is_listed(const char *name, const char *list);

/* Whether it is the validation layer or one that drivers install. These change no result. */
bool layer_is_harmless(const char *name);
