#include "canonical.h"

#include "base/macros.h"

/* Hands out the names 1, 2, 3... in order of first use. */
struct renaming {
    uint8_t names[MAXIMUM(LITMUS_LOCATIONS, LITMUS_VALUES)];
    uint8_t count;
};

static uint8_t new_name(struct renaming *renaming, uint8_t old)
{
    if (!renaming->names[old])
        renaming->names[old] = ++renaming->count;
    return renaming->names[old];
}

struct litmus_program litmus_canonical(const struct litmus_program *program)
{
    struct litmus_program canonical = {.thread_count = program->thread_count};
    struct renaming locations = {0};
    struct renaming values[LITMUS_LOCATIONS] = {0};
    for (unsigned t = 0; t < program->thread_count; t++) {
        canonical.threads[t].length = program->threads[t].length;
        for (unsigned pc = 0; pc < program->threads[t].length; pc++) {
            const struct litmus_instruction *from = &program->threads[t].code[pc];
            struct litmus_instruction *to = &canonical.threads[t].code[pc];
            to->location = (uint8_t)(new_name(&locations, from->location) - 1);
            to->jump = from->jump;
            to->stores = from->stores;
            if (from->check && from->jump != pc + 1)
                to->check = new_name(&values[from->location], from->check);
            if (from->exchange && from->stores)
                to->exchange = new_name(&values[from->location], from->exchange);
        }
    }
    return canonical;
}
