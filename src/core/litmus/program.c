#include "litmus/program.h"

#include "base/macros.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

unsigned litmus_instruction_count(const struct litmus_program *program)
{
    unsigned count = 0;
    for (unsigned t = 0; t < program->thread_count; t++)
        count += program->threads[t].length;
    return count;
}

static bool needs_label(const struct litmus_thread *thread, unsigned pc)
{
    const unsigned jump = thread->code[pc].jump;
    return jump != pc && jump != pc + 1 && jump != thread->length;
}

static unsigned size_of(const struct litmus_program *program)
{
    unsigned locations = 0;
    unsigned clutter = 0;
    for (unsigned t = 0; t < program->thread_count; t++) {
        const struct litmus_thread *thread = &program->threads[t];
        for (unsigned pc = 0; pc < thread->length; pc++) {
            locations |= 1U << thread->code[pc].location;
            clutter += thread->code[pc].stores;
            clutter += thread->code[pc].jump != pc + 1;
            clutter += needs_label(thread, pc);
        }
    }
    unsigned location_count = 0;
    for (; locations; locations >>= 1)
        location_count += locations & 1;
    return litmus_instruction_count(program) << 24 | (unsigned)program->thread_count << 16 |
           location_count << 8 | clutter;
}

int litmus_compare(const struct litmus_program *a, const struct litmus_program *b)
{
    const int order = (int)size_of(a) - (int)size_of(b);
    return order ? order : memcmp(a, b, sizeof *a);
}

PRINTF_LIKE(2, 3) static void append(char *text, const char *format, ...)
{
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    const int added = vsnprintf(text + used, LITMUS_TEXT_SIZE - used, format, arguments);
    va_end(arguments);
    assert(used + (size_t)added < LITMUS_TEXT_SIZE);
}

static void render_instruction(const struct litmus_thread *thread, unsigned pc, char *text)
{
    const struct litmus_instruction *step = &thread->code[pc];
    if (step->jump == pc + 1) {
        if (step->stores)
            append(text, " m%d = %d;", step->location, step->exchange);
        else
            append(text, " load(m%d);", step->location);
        return;
    }
    const char *keyword = step->jump == pc ? "while" : "if";
    if (step->stores)
        append(text, " %s (exchange(m%d, %d) == %d)", keyword, step->location, step->exchange,
               step->check);
    else
        append(text, " %s (m%d == %d)", keyword, step->location, step->check);
    if (needs_label(thread, pc))
        append(text, " goto L%d;", step->jump);
    else
        append(text, "%s", step->jump == pc ? " {}" : " return;");
}

void litmus_render(const struct litmus_program *program, const char *separator,
                   char text[LITMUS_TEXT_SIZE])
{
    text[0] = '\0';
    for (unsigned t = 0; t < program->thread_count; t++) {
        const struct litmus_thread *thread = &program->threads[t];
        unsigned labelled = 0;
        for (unsigned pc = 0; pc < thread->length; pc++)
            if (needs_label(thread, pc))
                labelled |= 1U << thread->code[pc].jump;
        append(text, "%sthread %u:", t ? separator : "", t);
        for (unsigned pc = 0; pc < thread->length; pc++) {
            if (labelled >> pc & 1)
                append(text, " L%u:", pc);
            render_instruction(thread, pc, text);
        }
    }
}
