/* Finds adapters in what people paste into bug reports. docs/descriptions.md lists the forms. */
#pragma once

#include "base/error.h"
#include "report/adapter.h"

#include <stddef.h>

enum { DESCRIBE_MAX_BYTES = 16 << 20, DESCRIBE_MAX_ADAPTERS = 64 };

struct described_adapter {
    /* Only what the text says. `api` is always known: "vulkan", "metal", "d3d12", "d3d11", "gl",
     * "webgpu", or the name of another wgpu backend in lower case. */
    struct identity identity;
    struct advertised advertised; /* the limits that the text states */
    /* The text's own number for it, as in "GPU1:". Either all the adapters have one, each
     * different, or none has, and then their places in the list tell them apart. */
    struct optional_id index;
};

struct description {
    struct described_adapter adapters[DESCRIBE_MAX_ADAPTERS];
    size_t count;
};

/* Gives at least one adapter, each once and in the order of the text, or fails with ERROR_INPUT.
 * The result borrows from `arena` alone. `text` needs no terminator. */
MUST_CHECK bool describe_parse(const char *text, size_t length, struct description *description,
                               struct arena *arena, struct error *error);
