#include "types.h"

#include "globals.h"

#include <stdlib.h>

static bool is_array(const struct node *type)
{
    return is(type, "TypeArray") || is(type, "TypeRuntimeArray");
}

struct node *part_type(const struct node *type, size_t member)
{
    return operand(type, is(type, "TypeStruct") ? member : 0);
}

char signedness(const struct node *type)
{
    if (is(type, "TypeVector"))
        return signedness(operand(type, 0));
    if (!is(type, "TypeInt"))
        return 0;
    return number(type, 1) ? 'i' : 'u';
}

const char *with_signedness(const char *text, const struct node *type, char wanted)
{
    if (!wanted || !signedness(type) || signedness(type) == wanted)
        return text;
    return is(type, "TypeVector") ? format("vec%u%c(%s)", number(type, 1), wanted, text)
                                  : format("%c32(%s)", wanted, text);
}

const char *member_text(const struct node *structure, size_t member)
{
    return imported_name(structure) ? member_name(structure, member) : format("m%zu", member);
}

/* Other workgroups see the accesses to a coherent word, which in WGSL takes an atomic. */
bool is_atomic_member(const struct node *structure, size_t member)
{
    return (structure->atomic_members >> member & 1) ||
           member_decoration(structure, member, "Coherent");
}

bool contains_atomic(const struct node *type)
{
    if (is_array(type))
        return contains_atomic(operand(type, 0));
    for (size_t i = 0; is(type, "TypeStruct") && i < type->word_count; i++)
        if (is_atomic_member(type, i) || contains_atomic(operand(type, i)))
            return true;
    return false;
}

static const char *structure_text(struct node *type)
{
    if (imported_name(type))
        return imported_name(type);
    if (type->text)
        return type->text;
    const char *members = "";
    for (size_t i = 0; i < type->word_count; i++)
        members = format("%s%s:%s,", members, member_text(type, i),
                         atomic_type_text(operand(type, i), is_atomic_member(type, i)));
    type->text = global_name();
    declare(format("struct %s{%s}", type->text, members));
    return type->text;
}

const char *atomic_type_text(struct node *type, bool atomic)
{
    if (is(type, "TypeArray"))
        return format("array<%s,%s>", atomic_type_text(operand(type, 0), atomic),
                      constant_text(operand(type, 1)));
    if (is(type, "TypeRuntimeArray"))
        return format("array<%s>", atomic_type_text(operand(type, 0), atomic));
    if (atomic && !is(type, "TypeInt"))
        refuse("only integers can be atomic or coherent in WGSL");
    return atomic ? format("atomic<%s>", type_text(type)) : type_text(type);
}

const char *type_text(struct node *type)
{
    if (is_array(type))
        return atomic_type_text(type, false);
    if (is(type, "TypeStruct"))
        return structure_text(type);
    if (is(type, "TypeBool"))
        return "bool";
    if (is(type, "TypeInt") && number(type, 0) == 32)
        return signedness(type) == 'i' ? "i32" : "u32";
    if (is(type, "TypeFloat") && type->word_count > 1)
        refuse("WGSL has no float in the encoding %s", word(type, 1));
    if (is(type, "TypeFloat") && (number(type, 0) == 32 || number(type, 0) == 16))
        return format("f%u", number(type, 0));
    if (is(type, "TypeVector"))
        return format("vec%u<%s>", number(type, 1), type_text(operand(type, 0)));
    if (is(type, "TypeMatrix"))
        return format("mat%ux%u<%s>", number(type, 1), number(operand(type, 0), 1),
                      type_text(operand(operand(type, 0), 0)));
    refuse("WGSL has no type like Op%s %s", type->op, type->word_count ? word(type, 0) : "");
}

struct layout {
    unsigned size, alignment;
};

/* Every alignment is a power of two. */
static unsigned round_up(unsigned bytes, unsigned alignment)
{
    return (bytes + alignment - 1) & ~(alignment - 1);
}

static void expect_bytes(const char *decorated, unsigned bytes)
{
    if (!decorated || strtoul(decorated, NULL, 10) != bytes)
        refuse("WGSL would lay out one of its buffers differently");
}

static struct layout layout_of(const struct node *type)
{
    if (is(type, "TypeInt") || is(type, "TypeFloat"))
        return (struct layout){number(type, 0) / 8, number(type, 0) / 8};
    if (is(type, "TypeVector")) {
        const unsigned each = layout_of(operand(type, 0)).size, count = number(type, 1);
        return (struct layout){each * count, each * (count == 3 ? 4 : count)};
    }
    if (is_array(type)) {
        const struct layout element = layout_of(operand(type, 0));
        const unsigned stride = round_up(element.size, element.alignment);
        expect_bytes(decoration(type, "ArrayStride"), stride);
        const unsigned count = is(type, "TypeArray") ? constant_of(operand(type, 1)) : 1;
        return (struct layout){stride * count, element.alignment};
    }
    if (!is(type, "TypeStruct"))
        refuse("the translator cannot lay out Op%s in a buffer", type->op);
    struct layout whole = {0, 1};
    for (size_t i = 0; i < type->word_count; i++) {
        const struct layout member = layout_of(operand(type, i));
        const unsigned offset = round_up(whole.size, member.alignment);
        expect_bytes(member_decoration(type, i, "Offset"), offset);
        whole = (struct layout){offset + member.size, MAXIMUM(whole.alignment, member.alignment)};
    }
    return (struct layout){round_up(whole.size, whole.alignment), whole.alignment};
}

void check_layout(const struct node *type)
{
    layout_of(type);
}
