#include "gpu/wgsl.h"

#include "base/inflate.h"

_Static_assert((int)WGSL_PUSH_BINDING == (int)GPU_MAX_BINDINGS, "it follows the buffers");
_Static_assert((int)WGSL_PUSH_BYTES == (int)GPU_MAX_PUSH_BYTES, "it holds any push constants");

/* The probes run subgroup operations on lanes that have diverged, which WGSL allows if told. */
static const char subgroup_directives[] =
    "enable subgroups;\ndiagnostic(off, subgroup_uniformity);\n";

static const char *plain_text(const struct gpu_code *code, struct arena *arena)
{
    if (!code->deflated)
        return code->wgsl.text;
    char *text = arena_alloc(arena, code->wgsl.bytes + 1, 1);
    inflate_embedded(code->wgsl.text, text, code->wgsl.bytes);
    return text;
}

const char *wgsl_source(const struct gpu_kernel_params *params, enum wgsl_dialect dialect,
                        struct arena *arena)
{
    const struct gpu_wgsl *wgsl = &params->code->wgsl;
    if (!wgsl->text)
        return NULL;
    const size_t axes = ARRAY_LENGTH(params->local_size);
    const char *constants = "";
    for (size_t id = 0; id < axes + GPU_MAX_CONSTANTS; id++) {
        const uint32_t value =
            id < axes ? MAXIMUM(params->local_size[id], 1) : params->constants[id - axes];
        constants = arena_format(arena, "%sconst " WGSL_CONSTANT_PREFIX "%zu = %uu;\n", constants,
                                 id, value);
    }
    return arena_format(arena, "%s%s%s%s%s", wgsl->f16 ? "enable f16;\n" : "",
                        wgsl->subgroups && dialect == WGSL_STANDARD ? subgroup_directives : "",
                        constants, wgsl->library ? wgsl->library : "",
                        plain_text(params->code, arena));
}
