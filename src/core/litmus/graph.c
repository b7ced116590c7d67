#include "litmus/graph.h"

#include "base/alloc.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    POSITION_BITS = 4,
    VALUE_BITS = 3,
    MEMORY_SHIFT = LITMUS_MAX_THREADS * POSITION_BITS,
    STARTED_SHIFT = MEMORY_SHIFT + LITMUS_LOCATIONS * VALUE_BITS,
    FIRST_TABLE_SIZE = 256,
};
static_assert(LITMUS_MAX_LENGTH < 1 << POSITION_BITS && LITMUS_VALUES == 1 << VALUE_BITS &&
                  STARTED_SHIFT + LITMUS_MAX_THREADS <= 32,
              "a state fits its key");

static uint32_t *slot_of(const struct litmus_graph *graph, uint32_t key)
{
    uint32_t slot = (uint32_t)((uint64_t)(key * 0x9E3779B1U) * graph->table_size >> 32);
    while (graph->table[slot] && graph->states[graph->table[slot] - 1].key != key)
        slot = (slot + 1) & (graph->table_size - 1);
    return &graph->table[slot];
}

/* Leaves room for half as many states as slots. */
static void resize_table(struct litmus_graph *graph, uint32_t size)
{
    if (size > graph->allocated_size) {
        graph->table = alloc_resize(graph->table, size, sizeof *graph->table);
        graph->states = alloc_resize(graph->states, size / 2, sizeof *graph->states);
        graph->postorder = alloc_resize(graph->postorder, size / 2, sizeof *graph->postorder);
        graph->allocated_size = size;
    }
    graph->table_size = size;
    memset(graph->table, 0, size * sizeof *graph->table);
    for (uint32_t index = 0; index < graph->count; index++)
        *slot_of(graph, graph->states[index].key) = index + 1;
}

static void add_state(struct litmus_graph *graph, uint32_t *slot, uint32_t key, uint32_t parent,
                      unsigned live)
{
    graph->states[graph->count++] = (struct litmus_state){
        .key = key,
        .parent = parent,
        .first_step = LITMUS_NO_STEP,
        .live = (uint8_t)live,
        .started = (uint8_t)(key >> STARTED_SHIFT),
        .unexplored = (uint8_t)live,
    };
    *slot = graph->count;
    if (graph->count == graph->table_size / 2)
        resize_table(graph, graph->table_size * 2);
}

/* Adds one thread's step. Returns the state that it leads to if that is new, else `from`. */
static uint32_t add_step(struct litmus_graph *graph, const struct litmus_program *program,
                         uint32_t from, unsigned thread)
{
    uint32_t key = graph->states[from].key;
    const unsigned pc = key >> thread * POSITION_BITS & ((1U << POSITION_BITS) - 1);
    const struct litmus_instruction *instruction = &program->threads[thread].code[pc];
    const unsigned value_shift = MEMORY_SHIFT + (unsigned)instruction->location * VALUE_BITS;
    const unsigned value = key >> value_shift & (LITMUS_VALUES - 1);
    const unsigned matches = value == instruction->check;
    const unsigned next_pc = matches ? instruction->jump : pc + 1;
    const unsigned next_value = instruction->stores ? instruction->exchange : value;
    graph->matched[thread] |= (uint8_t)(matches << pc);
    graph->failed[thread] |= (uint8_t)((matches ^ 1) << pc);
    key ^= (pc ^ next_pc) << thread * POSITION_BITS | (value ^ next_value) << value_shift;
    key |= 1U << (STARTED_SHIFT + thread);

    uint32_t *slot = slot_of(graph, key);
    const bool is_new = !*slot;
    const uint32_t to = is_new ? graph->count : *slot - 1;
    if (is_new) {
        const unsigned ends = next_pc == program->threads[thread].length;
        add_state(graph, slot, key, from, graph->states[from].live & ~(ends << thread));
    }
    graph->states[from].next_step[thread] = graph->states[to].first_step;
    graph->states[to].first_step = from * LITMUS_MAX_THREADS + thread;
    return is_new ? to : from;
}

bool litmus_graph_explore(struct litmus_graph *graph, const struct litmus_program *program)
{
    graph->count = 0;
    memset(graph->matched, 0, sizeof graph->matched);
    memset(graph->failed, 0, sizeof graph->failed);
    resize_table(graph, FIRST_TABLE_SIZE);
    add_state(graph, slot_of(graph, 0), 0, 0, (1U << program->thread_count) - 1);

    uint32_t current = 0;
    for (uint32_t left = 0; left < graph->count;) {
        struct litmus_state *state = &graph->states[current];
        if (state->unexplored) {
            unsigned thread = 0;
            while (!(state->unexplored & 1U << thread))
                thread++;
            state->unexplored ^= (uint8_t)(1U << thread);
            current = add_step(graph, program, current, thread);
            if (graph->count > LITMUS_MAX_STATES)
                return false;
        } else {
            graph->postorder[left++] = current;
            current = state->parent;
        }
    }
    return true;
}

void litmus_graph_finish(struct litmus_graph *graph)
{
    alloc_free(graph->states);
    alloc_free(graph->postorder);
    alloc_free(graph->table);
    *graph = (struct litmus_graph){0};
}
