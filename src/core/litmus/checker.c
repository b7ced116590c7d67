#include "litmus/checker.h"

#include "base/alloc.h"

#include <stdlib.h>

enum {
    WEAK_TO_STRONG = LITMUS_STRONG_HSA - LITMUS_WEAK_HSA,
    WEAK_MODELS = LITMUS_BIT(LITMUS_WEAK_FAIR + 1) - 1,
};

/* The weak models that promise to keep scheduling at least one of these threads. */
static unsigned models_scheduling(const struct litmus_state *state, unsigned threads)
{
    const unsigned live = state->live & threads;
    const unsigned lowest = state->live & -(unsigned)state->live & threads;
    const unsigned started = state->started;
    const unsigned up_to_highest_started = started | started >> 1 | started >> 2 | started >> 3;
    return (lowest ? LITMUS_BIT(LITMUS_WEAK_HSA) | LITMUS_BIT(LITMUS_WEAK_HSA_OBE) : 0) |
           (live & started ? LITMUS_BIT(LITMUS_WEAK_OBE) | LITMUS_BIT(LITMUS_WEAK_HSA_OBE) : 0) |
           (live & up_to_highest_started ? LITMUS_BIT(LITMUS_WEAK_LOBE) : 0) |
           (live ? LITMUS_BIT(LITMUS_WEAK_FAIR) : 0);
}

static uint32_t next_step(const struct litmus_graph *graph, uint32_t step)
{
    return graph->states[step / LITMUS_MAX_THREADS].next_step[step % LITMUS_MAX_THREADS];
}

/* A run can stay for ever in a strongly connected component that has a step inside it, unless the
 * model promises a turn to a thread that has none there. Threads neither start nor end within a
 * component, so any of its states shows the promises. The components are found by Kosaraju's
 * method: backwards from each state, in reverse postorder. */
unsigned litmus_weak_verdicts(const struct litmus_graph *graph)
{
    uint32_t *component = alloc_zeroed(graph->count, 2 * sizeof *component);
    uint32_t *pending = component + graph->count;
    unsigned verdicts = WEAK_MODELS;
    for (uint32_t rank = graph->count; rank > 0 && verdicts; rank--) {
        const uint32_t root = graph->postorder[rank - 1];
        if (component[root])
            continue;
        unsigned stepping = 0;
        component[root] = rank;
        pending[0] = root;
        for (uint32_t count = 1; count > 0;) {
            uint32_t step = graph->states[pending[--count]].first_step;
            for (; step != LITMUS_NO_STEP; step = next_step(graph, step)) {
                const uint32_t from = step / LITMUS_MAX_THREADS;
                if (!component[from]) {
                    component[from] = rank;
                    pending[count++] = from;
                }
                if (component[from] == rank)
                    stepping |= 1U << step % LITMUS_MAX_THREADS;
            }
        }
        if (stepping)
            verdicts &= models_scheduling(&graph->states[root], ~stepping);
    }
    alloc_free(component);
    return verdicts;
}

/* A program ends if, from every state, the promised threads alone can reach a state in which no
 * promise is left. That property spreads backwards from such states, for all models at once. */
unsigned litmus_strong_verdicts(const struct litmus_graph *graph)
{
    enum { MODELS = WEAK_MODELS & ~LITMUS_BIT(LITMUS_UNFAIR), PENDING = WEAK_MODELS + 1 };
    uint32_t *escapes = alloc_zeroed(graph->count, 2 * sizeof *escapes);
    uint32_t *pending = escapes + graph->count;
    uint32_t count = 0;
    for (uint32_t index = 0; index < graph->count; index++) {
        escapes[index] = MODELS & ~models_scheduling(&graph->states[index], ~0U);
        if (escapes[index]) {
            escapes[index] |= PENDING;
            pending[count++] = index;
        }
    }
    while (count > 0) {
        const uint32_t to = pending[--count];
        escapes[to] &= MODELS;
        uint32_t step = graph->states[to].first_step;
        for (; step != LITMUS_NO_STEP; step = next_step(graph, step)) {
            const uint32_t from = step / LITMUS_MAX_THREADS;
            const unsigned gained =
                escapes[to] & ~escapes[from] &
                models_scheduling(&graph->states[from], 1U << step % LITMUS_MAX_THREADS);
            if (!gained)
                continue;
            if (!(escapes[from] & PENDING))
                pending[count++] = from;
            escapes[from] |= gained | PENDING;
        }
    }
    unsigned verdicts = MODELS;
    for (uint32_t index = 0; index < graph->count; index++)
        verdicts &= escapes[index];
    alloc_free(escapes);
    return verdicts << WEAK_TO_STRONG;
}

bool litmus_classify(struct litmus_test *test, struct error *error)
{
    struct litmus_graph graph = {0};
    const bool fits = litmus_graph_explore(&graph, &test->program);
    if (fits)
        test->verdicts = litmus_weak_verdicts(&graph) | litmus_strong_verdicts(&graph);
    litmus_graph_finish(&graph);
    return fits || FAIL(error, ERROR_INPUT,
                        "the program reaches more than %d states; use fewer instructions or values",
                        LITMUS_MAX_STATES);
}
