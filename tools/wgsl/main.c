/* Translates one kernel to WGSL when the project is built. See docs/architecture.md.
 *
 * It reads what `spirv-dis --raw-id` prints for glslang's unoptimised output. It prints a comment
 * with the fields of a struct gpu_wgsl and then the WGSL, or else why there is none. */
#include "functions.h"
#include "globals.h"
#include "memory.h"

#include <stdlib.h>

/* The decorations that the translation honours, or that only permit an optimisation. */
static bool is_known_decoration(const char *kind)
{
    static const char *const known[] = {
        "ArrayStride", "Binding",     "Block",  "BuiltIn",          "Coherent", "DescriptorSet",
        "NonReadable", "NonWritable", "Offset", "RelaxedPrecision", "Restrict", "SpecId",
    };
    for (size_t i = 0; i < ARRAY_LENGTH(known); i++)
        if (equal(kind, known[i]))
            return true;
    return false;
}

static void check_annotation(const struct node *node)
{
    if (is(node, "MemoryModel") && !equal(word(node, 1), "GLSL450"))
        refuse("WGSL has no Vulkan memory model");
    if (!is(node, "Decorate") && !is(node, "MemberDecorate"))
        return;
    const char *kind = word(node, is(node, "Decorate") ? 1 : 2);
    if (!is_known_decoration(kind))
        refuse("WGSL has nothing that is %s", kind);
    /* Newer versions of glslang repeat on a buffer's variable what its members say. */
    if (is(node, "Decorate") && equal(kind, "Coherent") &&
        !equal(word(operand(node, 0), 1), "StorageBuffer"))
        refuse("the translator takes only buffers as coherent");
}

static bool is_specialized_local_size(const struct node *node)
{
    const char *builtin = is(node, "SpecConstantComposite") ? decoration(node, "BuiltIn") : NULL;
    if (!builtin || !equal(builtin, "WorkgroupSize"))
        return false;
    for (unsigned axis = 0; axis < 3; axis++) {
        const char *id = decoration(operand(node, 1 + axis), "SpecId");
        if (!id || !equal(id, format("%u", axis)))
            return false;
    }
    return true;
}

int main(void)
{
    module_read(stdin);
    struct node *entry_point = NULL;
    bool is_specialized = false;
    for (const struct node *node = module_first(); node; node = node->next) {
        check_annotation(node);
        is_specialized = is_specialized || is_specialized_local_size(node);
        needs.f16 |= is(node, "TypeFloat") && number(node, 0) == 16;
        if (is(node, "EntryPoint"))
            entry_point = operand(node, 1);
    }
    if (!entry_point || !is_specialized)
        refuse("its local size must be specialization constants 0 to 2");

    memory_survey();
    declare_entry_point(entry_point);
    for (struct node *node = module_first(); node && needs.library; node = node->next)
        if (is(node, "Function") && is_exported(node->name))
            function_text(node);

    printf(
        "// .bindings = %u, .read_only_bindings = %u, .push = %d, .subgroups = %d, .f16 = %d%s\n",
        (unsigned)needs.bindings, (unsigned)needs.read_only_bindings, needs.push, needs.subgroups,
        needs.f16, needs.library ? ", .library = probes_wgsl_library" : "");
    print_declarations();
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
