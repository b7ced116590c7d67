#include "module.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_IDS = 1 << 16, MOST_WORDS = 256, LONGEST_LINE = 4096 };

static struct node *first_node, *by_id[MOST_IDS];

void refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    exit(EXIT_REFUSED);
}

const char *format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = allocate(size, 1);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *allocate(size_t count, size_t size)
{
    /* The chain keeps leak checkers content. */
    static struct allocation {
        struct allocation *previous;
        uint64_t contents[];
    } * newest;
    struct allocation *allocation = calloc(1, sizeof *allocation + count * size);
    if (!allocation)
        abort();
    allocation->previous = newest;
    newest = allocation;
    return allocation->contents;
}

bool equal(const char *first, const char *second)
{
    return strcmp(first, second) == 0;
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool is(const struct node *node, const char *op)
{
    return equal(node->op, op);
}

static _Noreturn void reject(const char *text)
{
    fprintf(stderr, "the input is not what spirv-dis --raw-id prints, at: %s\n", text);
    exit(EXIT_FAILURE);
}

static struct node **slot_of(const char *id)
{
    const unsigned long index = id[0] == '%' ? strtoul(id + 1, NULL, 10) : 0;
    if (index == 0 || index >= MOST_IDS)
        reject(id);
    return &by_id[index];
}

const char *word(const struct node *node, size_t index)
{
    if (index >= node->word_count)
        reject(node->op);
    return node->words[index];
}

unsigned number(const struct node *node, size_t index)
{
    return (unsigned)strtoul(word(node, index), NULL, 10);
}

struct node *operand(const struct node *node, size_t index)
{
    struct node *named = *slot_of(word(node, index));
    if (!named)
        reject(word(node, index));
    return named;
}

struct node *type_of(const struct node *value)
{
    return operand(value, 0);
}

unsigned constant_of(const struct node *constant)
{
    if (!is(constant, "Constant"))
        refuse("it has a variable where the translator needs a constant");
    return number(constant, 1);
}

/* Gives null for a blank line or a comment. */
static struct node *read_line(char *line)
{
    static const char separators[] = " \"\r\n";
    const char *words[MOST_WORDS];
    size_t count = 0;
    for (const char *at = strtok(line, separators); at; at = strtok(NULL, separators)) {
        if (at[0] == ';')
            break;
        if (count == MOST_WORDS)
            reject(at);
        words[count++] = format("%s", at);
    }
    if (count == 0)
        return NULL;
    const size_t op = count > 2 && equal(words[1], "=") ? 2 : 0;
    if (!starts_with(words[op], "Op"))
        reject(words[op]);
    struct node *node = allocate(1, sizeof *node);
    *node = (struct node){.op = words[op] + 2, .word_count = count - op - 1, .name = ""};
    node->words = allocate(count, sizeof *words);
    for (size_t i = 0; i < node->word_count; i++)
        node->words[i] = words[op + 1 + i];
    if (op)
        *slot_of(words[0]) = node;
    return node;
}

static void count_uses(const struct node *user)
{
    for (size_t i = 0; i < user->word_count; i++) {
        if (word(user, i)[0] != '%')
            continue;
        struct node *used = operand(user, i);
        used->uses++;
        used->leaves_block |= used->block != user->block || is(user, "Phi");
    }
}

void module_read(FILE *file)
{
    char line[LONGEST_LINE];
    struct node **link = &first_node;
    const struct node *block = NULL;
    while (fgets(line, sizeof line, file)) {
        struct node *node = read_line(line);
        if (!node)
            continue;
        if (is(node, "Label") || is(node, "FunctionEnd"))
            block = is(node, "Label") ? node : NULL;
        node->block = block;
        *link = node;
        link = &node->next;
    }
    if (!first_node)
        reject("its end");
    for (const struct node *node = first_node; node; node = node->next) {
        if (node->block)
            count_uses(node);
        /* A function's name is followed by its parameters in brackets. */
        if (is(node, "Name") && node->word_count > 1)
            operand(node, 0)->name =
                format("%.*s", (int)strcspn(word(node, 1), "("), word(node, 1));
    }
}

struct node *module_first(void)
{
    return first_node;
}

const char *decoration(const struct node *target, const char *kind)
{
    for (const struct node *node = first_node; node && !node->block; node = node->next)
        if (is(node, "Decorate") && operand(node, 0) == target && equal(word(node, 1), kind))
            return node->word_count > 2 ? word(node, 2) : "";
    return NULL;
}

const char *member_decoration(const struct node *structure, size_t member, const char *kind)
{
    for (const struct node *node = first_node; node && !node->block; node = node->next)
        if (is(node, "MemberDecorate") && operand(node, 0) == structure &&
            number(node, 1) == member && equal(word(node, 2), kind))
            return node->word_count > 3 ? word(node, 3) : "";
    return NULL;
}

const char *member_name(const struct node *structure, size_t member)
{
    for (const struct node *node = first_node; node && !node->block; node = node->next)
        if (is(node, "MemberName") && operand(node, 0) == structure && number(node, 1) == member)
            return word(node, 2);
    return "";
}

const char *imported_name(const struct node *node)
{
    static const char prefix[] = "wgsl_";
    return starts_with(node->name, prefix) ? node->name + strlen(prefix) : NULL;
}

bool is_exported(const char *name)
{
    return starts_with(name, "gt_");
}
