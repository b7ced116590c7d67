#include "globals.h"

#include "gpu/wgsl_names.h"
#include "operations.h"
#include "types.h"

#include <stdlib.h>
#include <string.h>

struct needs needs;

static struct declaration {
    const char *text;
    struct declaration *next;
} * declarations;

void declare(const char *text)
{
    struct declaration **link = &declarations;
    for (; *link; link = &(*link)->next)
        if (equal((*link)->text, text))
            return;
    *link = allocate(1, sizeof **link);
    (*link)->text = text;
}

void print_declarations(void)
{
    for (const struct declaration *at = declarations; at; at = at->next)
        puts(at->text);
}

const char *global_name(void)
{
    static unsigned count;
    return format("g%u", count++);
}

static const char *literal_text(const struct node *constant)
{
    const char *type = type_text(type_of(constant)), *digits = word(constant, 1);
    /* The disassembler writes every f16 in hexadecimal, which WGSL reads too. */
    if (strchr(digits, 'x') && !equal(type, "f16"))
        refuse("the translator cannot write the number %s", digits);
    if (digits[0] == '-' || equal(type, "f16"))
        return format("%s(%s)", type, digits);
    return format("%s%c", digits, type[0]);
}

static const char *specialized_text(const struct node *constant, const char *id)
{
    const char *given = format(WGSL_CONSTANT_PREFIX "%s", id);
    if (is(type_of(constant), "TypeBool"))
        return format("(%s!=0u)", given);
    if (!signedness(type_of(constant)))
        refuse("the translator takes only integers and bools as specialization constants");
    return signedness(type_of(constant)) == 'i' ? format("i32(%s)", given) : given;
}

static const char *constant_operand(void *context, struct node *constant)
{
    (void)context;
    return constant_text(constant);
}

const char *constant_text(struct node *constant)
{
    const char *id = decoration(constant, "SpecId");
    if (id)
        return specialized_text(constant, id);
    if (is(constant, "Constant"))
        return literal_text(constant);
    if (is(constant, "ConstantTrue") || is(constant, "ConstantFalse"))
        return is(constant, "ConstantTrue") ? "true" : "false";
    if (is(constant, "ConstantNull"))
        return format("%s()", type_text(type_of(constant)));

    struct operation operation = {
        .node = constant, .op = "CompositeConstruct", .first = 1, .text_of = constant_operand};
    if (is(constant, "ConstantComposite") || is(constant, "SpecConstantComposite"))
        return operation_text(&operation);
    if (!is(constant, "SpecConstantOp"))
        refuse("it uses the result of Op%s where WGSL would have it out of scope", constant->op);
    if (!constant->text) {
        operation.op = word(constant, 1);
        operation.first = 2;
        const char *value = operation_text(&operation);
        constant->text = global_name();
        declare(format("const %s=%s;", constant->text, value));
    }
    return constant->text;
}

bool is_bare_block(const struct node *type)
{
    return decoration(type, "Block") && type->word_count == 1;
}

static const char *declare_buffer(const struct node *variable, struct node *block)
{
    const char *set = decoration(variable, "DescriptorSet");
    const char *decorated = decoration(variable, "Binding");
    const unsigned long binding = decorated ? strtoul(decorated, NULL, 10) : WGSL_PUSH_BINDING;
    if (!set || !equal(set, "0") || binding >= WGSL_PUSH_BINDING)
        refuse("its buffers must be in set 0, at bindings below %d", WGSL_PUSH_BINDING);
    check_layout(block);
    bool read_only = !contains_atomic(block);
    for (size_t i = 0; i < block->word_count; i++)
        read_only = read_only && member_decoration(block, i, "NonWritable");
    needs.bindings |= 1u << binding;
    needs.read_only_bindings |= (uint32_t)read_only << binding;

    const bool bare = is_bare_block(block);
    const char *name =
        bare && is_exported(member_name(block, 0)) ? member_name(block, 0) : global_name();
    declare(format("@group(0)@binding(%lu)var<storage,%s>%s:%s;", binding,
                   read_only ? "read" : "read_write", name,
                   bare ? atomic_type_text(operand(block, 0), is_atomic_member(block, 0))
                        : type_text(block)));
    return name;
}

const char *variable_text(struct node *variable)
{
    if (variable->text)
        return variable->text;
    struct node *type = operand(type_of(variable), 1);
    const char *storage = word(variable, 1);
    if (equal(storage, "StorageBuffer"))
        return variable->text = declare_buffer(variable, type);
    if (!equal(storage, "Workgroup") && !equal(storage, "Private"))
        refuse("the translator has no form for a variable in %s storage", storage);
    /* WGSL starts every variable at zero. */
    if (variable->word_count > 2 && !is(operand(variable, 2), "ConstantNull"))
        refuse("the translator has no form for a global variable's initial value");
    variable->text = global_name();
    declare(format("var<%s>%s:%s;", equal(storage, "Private") ? "private" : "workgroup",
                   variable->text, atomic_type_text(type, variable->atomic)));
    return variable->text;
}

/* The buffer is an array of vectors, as a uniform buffer would pad structures and other arrays. */
const char *push_constant_text(struct node *type, unsigned offset)
{
    if (is(type, "TypeVector")) {
        const char *parts = "";
        for (unsigned i = 0; i < number(type, 1); i++)
            parts = format("%s%s,", parts, push_constant_text(operand(type, 0), offset + 4 * i));
        return format("%s(%s)", type_text(type), parts);
    }
    const char *scalar = type_text(type);
    if (!signedness(type) && !equal(scalar, "f32"))
        refuse("the translator reads push constants only as 32-bit numbers and their vectors");
    if (offset >= WGSL_PUSH_BYTES)
        refuse("its push constants are longer than %d bytes", WGSL_PUSH_BYTES);
    needs.push = true;
    declare(format("@group(0)@binding(%d)var<uniform>P:array<vec4u,%d>;", WGSL_PUSH_BINDING,
                   WGSL_PUSH_BYTES / 16));
    const char *bits = format("P[%u].%c", offset / 16, "xyzw"[offset / 4 % 4]);
    return equal(scalar, "u32") ? bits : format("bitcast<%s>(%s)", scalar, bits);
}

static const struct {
    const char *spirv, *wgsl, *type;
} builtin_table[] = {
    {"LocalInvocationIndex", "local_invocation_index", "u32"},
    {"LocalInvocationId", "local_invocation_id", "vec3u"},
    {"GlobalInvocationId", "global_invocation_id", "vec3u"},
    {"WorkgroupId", "workgroup_id", "vec3u"},
    {"NumWorkgroups", "num_workgroups", "vec3u"},
    {"SubgroupSize", "subgroup_size", "u32"},
    {"SubgroupLocalInvocationId", "subgroup_invocation_id", "u32"},
    {"SubgroupId", "subgroup_id", "u32"},
    {"NumSubgroups", "num_subgroups", "u32"},
};

const char *builtin_text(const char *name, uint32_t *builtins)
{
    for (size_t i = 0; i < ARRAY_LENGTH(builtin_table); i++) {
        if (!equal(builtin_table[i].spirv, name))
            continue;
        needs.subgroups |= strstr(name, "Subgroup") != NULL;
        *builtins |= 1u << i;
        return format("b%zu", i);
    }
    return operation_text(&(struct operation){.op = name, .builtins = builtins});
}

const char *builtin_list(uint32_t builtins, enum builtin_list form)
{
    const char *list = "";
    for (size_t i = 0; i < ARRAY_LENGTH(builtin_table); i++) {
        if (!(builtins >> i & 1))
            continue;
        if (form == AS_ENTRY_PARAMETERS)
            list = format("%s@builtin(%s)", list, builtin_table[i].wgsl);
        list = form == AS_ARGUMENTS ? format("%sb%zu,", list, i)
                                    : format("%sb%zu:%s,", list, i, builtin_table[i].type);
    }
    return list;
}
