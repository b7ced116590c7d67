#include "memory.h"

#include "globals.h"
#include "types.h"

#include <stdlib.h>

/* SPIR-V's scopes and memory semantics. */
enum {
    SCOPE_WORKGROUP = 2,
    ORDERS = 0x1e,
    ACQUIRE_RELEASE = 0x8,
    BUFFER_MEMORY = 0x40,
    WORKGROUP_MEMORY = 0x100,
    MOST_MEMBERS = 64,
};

/* Where a pointer leads. */
struct place {
    struct node *root, *type;
    struct node *structure; /* the innermost structure that holds it, if any */
    size_t member;
};

static struct place place_of(struct node *pointer)
{
    if (!is(pointer, "AccessChain"))
        return (struct place){.root = pointer, .type = operand(type_of(pointer), 1)};
    struct place place = place_of(operand(pointer, 1));
    for (size_t i = 2; i < pointer->word_count; i++) {
        if (is(place.type, "TypeStruct")) {
            place.structure = place.type;
            place.member = constant_of(operand(pointer, i));
        }
        place.type = part_type(place.type, place.member);
    }
    return place;
}

static bool is_atomic(struct place place)
{
    return place.structure ? is_atomic_member(place.structure, place.member) : place.root->atomic;
}

static bool is_in(struct place place, const char *storage)
{
    return equal(word(type_of(place.root), 0), storage);
}

void memory_survey(void)
{
    for (const struct node *node = module_first(); node; node = node->next) {
        if (is(node, "TypeStruct") && node->word_count > MOST_MEMBERS)
            refuse("one of its structures has too many members for the translator");
        if (is(node, "Store"))
            place_of(operand(node, 0)).root->written = true;
        for (size_t i = 2; is(node, "FunctionCall") && i < node->word_count; i++)
            if (is(type_of(operand(node, i)), "TypePointer"))
                place_of(operand(node, i)).root->written = true;
        if (!starts_with(node->op, "Atomic"))
            continue;
        const struct place place = place_of(operand(node, is(node, "AtomicStore") ? 0 : 1));
        if (place.structure)
            place.structure->atomic_members |= UINT64_C(1) << place.member;
        else
            place.root->atomic = true;
    }
}

const char *reference_text(struct body *body, struct node *pointer)
{
    if (!is(pointer, "AccessChain")) {
        if (pointer->text)
            return pointer->text;
        const char *builtin = decoration(pointer, "BuiltIn");
        if (builtin)
            return builtin_text(builtin, &body->function->builtins);
        if (!pointer->block)
            return variable_text(pointer);
        body_variable(body, pointer, place_of(pointer).type);
        return pointer->text;
    }
    const char *text = reference_text(body, operand(pointer, 1));
    const struct node *type = place_of(operand(pointer, 1)).type;
    for (size_t i = 2; i < pointer->word_count; i++) {
        struct node *index = operand(pointer, i);
        const size_t member = is(type, "TypeStruct") ? constant_of(index) : 0;
        if (!is(type, "TypeStruct"))
            text = format("%s[%s]", text, value_take(index));
        else if (!is_bare_block(type))
            text = format("%s.%s", text, member_text(type, member));
        type = part_type(type, member);
    }
    return text;
}

static unsigned push_offset(struct node *pointer)
{
    if (!is(pointer, "AccessChain"))
        return 0;
    unsigned long offset = push_offset(operand(pointer, 1));
    const struct node *type = place_of(operand(pointer, 1)).type;
    for (size_t i = 2; i < pointer->word_count; i++) {
        const unsigned index = constant_of(operand(pointer, i));
        if (is(type, "TypeStruct"))
            offset += strtoul(member_decoration(type, index, "Offset"), NULL, 10);
        else if (is(type, "TypeArray"))
            offset += index * strtoul(decoration(type, "ArrayStride"), NULL, 10);
        else if (is(type, "TypeVector"))
            offset += index * 4ul;
        else
            refuse("the translator cannot lay out Op%s in push constants", type->op);
        type = part_type(type, index);
    }
    return (unsigned)offset;
}

static void check_plain_access(const struct node *node, struct place place)
{
    if (node->word_count > 2)
        refuse("WGSL has no access that is %s", word(node, 2));
    if (contains_atomic(place.type) || (is_atomic(place) && !is(place.type, "TypeInt")))
        refuse("WGSL cannot copy atomic or coherent words together");
}

static void load(struct body *body, struct node *node)
{
    struct node *pointer = operand(node, 1);
    const struct place place = place_of(pointer);
    check_plain_access(node, place);
    if (is_in(place, "PushConstant"))
        node->text = push_constant_text(place.type, push_offset(pointer));
    else if (is_atomic(place))
        body_evaluate(body, node, format("atomicLoad(&%s)", reference_text(body, pointer)));
    else
        body_define(body, node, reference_text(body, pointer));
}

/* glslang copies each argument to a variable of its own just before the call. One that the callee
 * does not write can go straight into the call. */
static bool is_mere_argument(const struct node *store)
{
    const struct node *variable = operand(store, 0), *call = store->next;
    if (!is(variable, "Variable") || !variable->block || variable->uses != 2)
        return false;
    while (call->block == store->block && !is(call, "FunctionCall"))
        call = call->next;
    if (call->block != store->block)
        return false;
    const struct node *parameter = operand(call, 1)->next;
    for (size_t i = 2; i < call->word_count; i++, parameter = parameter->next)
        if (operand(call, i) == variable)
            return !parameter->written;
    return false;
}

static void store(struct body *body, const struct node *node)
{
    struct node *pointer = operand(node, 0);
    const struct place place = place_of(pointer);
    check_plain_access(node, place);
    const char *value = value_take(operand(node, 1));
    if (is_mere_argument(node)) {
        body_defer(body, pointer, value);
        return;
    }
    body_statement(body, format(is_atomic(place) ? "atomicStore(&%s,%s);" : "%s=%s;",
                                reference_text(body, pointer), value));
}

static void check_relaxed(const struct node *semantics)
{
    if (constant_of(semantics) & ORDERS)
        refuse("WGSL has no atomic that acquires or releases");
}

/* WGSL's exchange may fail although the word was as expected, and is then tried again. */
static void compare_exchange(struct body *body, struct node *node)
{
    check_relaxed(operand(node, 4));
    body_settle(body);
    const char *expected = value_take(operand(node, 6));
    body_variable(body, node, type_of(node));
    body_statement(body, format("loop{let r=atomicCompareExchangeWeak(&%s,%s,%s);%s=r.old_value;"
                                "if r.exchanged|(r.old_value!=%s){break;}}",
                                reference_text(body, operand(node, 1)), expected,
                                value_take(operand(node, 5)), node->text, expected));
}

static void atomic(struct body *body, struct node *node)
{
    static const struct {
        const char *op, *function;
        char needs; /* this signedness of the word */
    } functions[] = {
        {"AtomicIAdd", "Add", 0},   {"AtomicISub", "Sub", 0},   {"AtomicAnd", "And", 0},
        {"AtomicOr", "Or", 0},      {"AtomicXor", "Xor", 0},    {"AtomicExchange", "Exchange", 0},
        {"AtomicUMin", "Min", 'u'}, {"AtomicUMax", "Max", 'u'}, {"AtomicSMin", "Min", 'i'},
        {"AtomicSMax", "Max", 'i'}, {"AtomicLoad", "Load", 0},  {"AtomicStore", "Store", 0},
    };
    const size_t pointer = is(node, "AtomicStore") ? 0 : 1, value = pointer + 3;
    check_relaxed(operand(node, pointer + 2));
    if (is(node, "AtomicCompareExchange")) {
        compare_exchange(body, node);
        return;
    }
    for (size_t i = 0; i < ARRAY_LENGTH(functions); i++) {
        if (!is(node, functions[i].op) ||
            (functions[i].needs && functions[i].needs != signedness(type_of(node))))
            continue;
        const char *call = format(
            "atomic%s(&%s%s)", functions[i].function, reference_text(body, operand(node, pointer)),
            value < node->word_count ? format(",%s", value_take(operand(node, value))) : "");
        if (node->uses || is(node, "AtomicLoad"))
            body_evaluate(body, node, call);
        else
            body_statement(body, format("%s;", call));
        return;
    }
    refuse("WGSL has no Op%s of this type", node->op);
}

static void barrier(struct body *body, const struct node *node)
{
    if (constant_of(operand(node, 0)) != SCOPE_WORKGROUP)
        refuse("WGSL has no subgroup barrier");
    const unsigned semantics = constant_of(operand(node, 2));
    if (constant_of(operand(node, 1)) != SCOPE_WORKGROUP ||
        (semantics & ~(unsigned)(ACQUIRE_RELEASE | BUFFER_MEMORY | WORKGROUP_MEMORY)))
        refuse("WGSL's barriers order only the buffers and shared memory of one workgroup");
    if (semantics & BUFFER_MEMORY)
        body_statement(body, "storageBarrier();");
    if (semantics & WORKGROUP_MEMORY || !(semantics & BUFFER_MEMORY))
        body_statement(body, "workgroupBarrier();");
}

bool memory_translate(struct body *body, struct node *node)
{
    if (is(node, "MemoryBarrier"))
        refuse("WGSL has no memory fence");
    if (is(node, "Load")) {
        load(body, node);
    } else if (is(node, "Store")) {
        store(body, node);
    } else if (starts_with(node->op, "Atomic")) {
        atomic(body, node);
    } else if (is(node, "ControlBarrier")) {
        barrier(body, node);
    } else if (is(node, "AccessChain")) {
        /* Its indices are taken wherever it is used, which must not evaluate them twice. */
        if (node->uses > 1 || node->leaves_block)
            body_settle(body);
    } else if (is(node, "Variable")) {
        if (node->word_count > 2)
            body_statement(body, format("%s=%s;", reference_text(body, node),
                                        constant_text(operand(node, 2))));
    } else {
        return false;
    }
    return true;
}
