/* A progress litmus program: a few threads that wait on, and release, each other. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    LITMUS_MAX_THREADS = 4,
    LITMUS_MAX_LENGTH = 8, /* instructions in one thread */
    LITMUS_LOCATIONS = 4,
    LITMUS_VALUES = 8,
    LITMUS_TEXT_SIZE = 2048,
};

/* One atomic step: read the location; go to `jump` if it held `check`, else to the next
 * instruction; and, either way, store `exchange` if `stores` is set. */
struct litmus_instruction {
    uint8_t location;
    uint8_t check;
    uint8_t jump; /* 0 to the thread's length, which ends the thread */
    bool stores;
    uint8_t exchange;
};

struct litmus_thread {
    uint8_t length; /* at least 1 */
    struct litmus_instruction code[LITMUS_MAX_LENGTH];
};

/* Memory starts at 0. Whatever is unused is zero, and there is no padding, so equal programs have
 * equal bytes. Every function that takes a program relies on its being within the limits. */
struct litmus_program {
    uint8_t thread_count; /* at least 1 */
    struct litmus_thread threads[LITMUS_MAX_THREADS];
};

unsigned litmus_instruction_count(const struct litmus_program *program);

/* A total order, as for qsort(), in which the program that is easier to read comes first: fewer
 * instructions, then fewer threads, then fewer locations, stores and gotos. */
int litmus_compare(const struct litmus_program *a, const struct litmus_program *b);

/* Pseudo-code such as "thread 0: while (m0 == 0) {}", with `separator` (up to 16 bytes) between
 * threads. */
void litmus_render(const struct litmus_program *program, const char *separator,
                   char text[LITMUS_TEXT_SIZE]);
