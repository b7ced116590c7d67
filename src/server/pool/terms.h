/* What a search asks for, and which devices and driver versions fit it. */
#pragma once

#include "advice/key.h"
#include "report/report.h"

struct terms {
    struct name_list words;    /* of a device */
    struct name_list versions; /* dotted numbers, of its driver, compiler or runtime */
};

/* Null has no terms, which everything fits. */
struct terms terms_read(const char *text, struct arena *arena);

/* The text in which a device's words are sought: its name, driver, OS, API, runtime and IDs, and
 * what people call them. */
const char *terms_device_text(const struct key *key, struct arena *arena);

bool terms_fit_device(const struct terms *terms, const char *device_text);
bool terms_fit_version(const struct terms *terms, const struct identity *identity);
