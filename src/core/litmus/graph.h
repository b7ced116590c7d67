/* Every state that a program can reach, and the steps between them. All models share this graph. */
#pragma once

#include "base/macros.h"
#include "litmus/program.h"

/* Enough for any program of 16 instructions: 4 threads of 4 have at most 6^4 positions (four
 * instructions, ended, not yet started) times 5^4 memories. */
enum { LITMUS_MAX_STATES = 1000000 };

/* A step is numbered `state * LITMUS_MAX_THREADS + thread`, after the state that it leaves. */
#define LITMUS_NO_STEP UINT32_MAX

struct litmus_state {
    uint32_t key;                           /* positions, memory and `started`, packed */
    uint32_t parent;                        /* the state from which the search first came here */
    uint32_t first_step;                    /* heads the list of the steps that lead here */
    uint32_t next_step[LITMUS_MAX_THREADS]; /* continues the list that each thread's step is in */
    uint8_t live, started, unexplored;      /* sets of threads */
};

/* A zeroed graph is ready for use, and keeps its memory from one program to the next. */
struct litmus_graph {
    struct litmus_state *states;
    uint32_t *postorder; /* the states, in the order in which a depth-first search left them */
    uint32_t count;
    /* For each thread, the instructions whose check matched in some state, and failed in some. */
    uint8_t matched[LITMUS_MAX_THREADS], failed[LITMUS_MAX_THREADS];

    uint32_t *table; /* open addressing by key; holds a state's index plus 1 */
    uint32_t table_size, allocated_size;
};

/* False if the program has more than LITMUS_MAX_STATES. */
MUST_CHECK bool litmus_graph_explore(struct litmus_graph *graph,
                                     const struct litmus_program *program);

void litmus_graph_finish(struct litmus_graph *graph);
