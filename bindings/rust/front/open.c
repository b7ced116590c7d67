#include "open.h"

#include "library/front.h"
#include "library/runtime.h"

struct given {
    const struct seam_adapter *adapter;
    const char *build;
};

static bool describe(void *context, struct asker *asker, struct arena *arena, struct error *error)
{
    const struct given *given = context;
    if (!given->adapter->facts.api)
        return FAIL(error, ERROR_INPUT, "its back end in wgpu runs no kernels");
    struct adapter *adapter = arena_alloc(arena, 1, sizeof *adapter);
    *adapter = runtime_adapter(&given->adapter->facts, arena);
    const struct identity *identity = &adapter->identity;

    struct seam_adapter *source = arena_alloc(arena, 1, sizeof *source);
    *source = *given->adapter;
    struct runtime_facts *facts = &source->facts;
    facts->runtime = identity->runtime;
    facts->api = identity->api;
    facts->name = identity->name;
    facts->driver = identity->driver_name;
    facts->driver_info = identity->driver_info;

    asker->backend = &seam_backend;
    asker->source = source;
    front_describe_runtime(asker, adapter, given->build, arena);
    return true;
}

struct gputraits *gputraits_open_seam(const struct seam_adapter *adapter, const char *build,
                                      const struct gputraits_options *options)
{
    struct given given = {adapter, build};
    return front_open(describe, &given, options);
}
