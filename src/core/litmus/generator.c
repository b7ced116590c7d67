#include "litmus/generator.h"

#include "base/alloc.h"
#include "base/random.h"

#include <assert.h>
#include <limits.h>
#include <stdlib.h>

enum {
    LOCATIONS = 2,
    VALUES = 2,
    MAX_LENGTH = LITMUS_SUITE_INSTRUCTIONS - 1,
    MAX_CHOICES = LOCATIONS * VALUES * (MAX_LENGTH + 1) * (VALUES + 1),
};

/* The ways to share instructions among threads, fewest instructions first. */
static const uint8_t shapes[][LITMUS_SUITE_THREADS] = {
    {1, 1}, {1, 1, 1}, {1, 2}, {2, 1}, {1, 1, 2}, {1, 2, 1}, {2, 1, 1}, {2, 2}, {1, 3}, {3, 1},
};

/* The instructions that may stand at one place. */
struct choices {
    struct litmus_instruction list[MAX_CHOICES];
    uint32_t count;
};

/* The programs of one shape. A stem is a program without its last instruction; stems are numbered
 * by their choices, and a walk visits each once. */
struct space {
    struct litmus_program blank;
    struct choices places[LITMUS_SUITE_INSTRUCTIONS];
    uint32_t size, position, stride, visited;
};

/*
 * What can be told of a program without running it. All but the last field are sets of locations.
 */
struct outline {
    uint8_t stored[LITMUS_SUITE_THREADS];
    uint8_t tested_by_others[LITMUS_SUITE_THREADS];
    uint8_t tested, raised;
    bool jumps_back;
};

struct search {
    struct litmus_graph graph;
    struct litmus_suite suite;
    size_t capacity;
    unsigned wanted[LITMUS_CLASS_COUNT];
};

/* Each instruction stores or branches. */
static void list_choices(struct choices *choices, unsigned pc, uint8_t length, uint8_t locations)
{
    for (uint8_t location = 0; location < locations; location++) {
        for (uint8_t jump = 0; jump <= length; jump++) {
            const bool branches = jump != pc + 1;
            const uint8_t checks = branches ? VALUES : 1;
            for (uint8_t check = 0; check < checks; check++) {
                struct litmus_instruction choice = {location, check, jump, false, 0};
                if (branches)
                    choices->list[choices->count++] = choice;
                for (choice.stores = true; choice.exchange < VALUES; choice.exchange++)
                    choices->list[choices->count++] = choice;
            }
        }
    }
}

static struct space space_of(const uint8_t *shape, struct random *random)
{
    struct space space = {.size = 1};
    unsigned place = 0;
    for (unsigned t = 0; t < LITMUS_SUITE_THREADS && shape[t]; t++) {
        space.blank.threads[space.blank.thread_count++].length = shape[t];
        for (unsigned pc = 0; pc < shape[t]; pc++, place++) {
            /* Starting at location 0 removes the one symmetry that two boolean locations have. */
            list_choices(&space.places[place], pc, shape[t], place ? LOCATIONS : 1);
            space.size *= space.places[place].count;
        }
    }
    space.size /= space.places[place - 1].count;
    space.position = random_below(random, space.size);
    space.stride = random_coprime(random, space.size);
    return space;
}

static void add_to_outline(struct outline *outline, unsigned thread, unsigned pc,
                           const struct litmus_instruction *step)
{
    const uint8_t tested = (uint8_t)((step->jump != pc + 1) << step->location);
    outline->stored[thread] |= (uint8_t)(step->stores << step->location);
    outline->raised |= (uint8_t)(step->exchange << step->location);
    outline->tested |= tested;
    outline->jumps_back |= step->jump <= pc;
    for (unsigned other = 0; other < LITMUS_SUITE_THREADS; other++)
        outline->tested_by_others[other] |= other == thread ? 0 : tested;
}

/* Every store is to a location on which another thread branches. The other two conditions follow
 * from the rules on the graph, and save building it. */
static bool looks_worthwhile(const struct outline *outline)
{
    int unheard = 0;
    for (unsigned t = 0; t < LITMUS_SUITE_THREADS; t++)
        unheard |= outline->stored[t] & ~outline->tested_by_others[t];
    return !unheard && outline->jumps_back && !(outline->tested & ~outline->raised);
}

/* Whether a thread ends if no other runs. */
static bool ends_alone(const struct litmus_thread *thread, uint8_t memory[LOCATIONS])
{
    unsigned pc = 0;
    for (int states = thread->length * VALUES * VALUES; states > 0 && pc < thread->length;
         states--) {
        const struct litmus_instruction *step = &thread->code[pc];
        pc = memory[step->location] == step->check ? step->jump : pc + 1;
        if (step->stores)
            memory[step->location] = step->exchange;
    }
    return pc == thread->length;
}

/* Every instruction runs, and every branch goes both ways. */
static bool is_covered(const struct litmus_program *program, const struct litmus_graph *graph)
{
    for (unsigned t = 0; t < program->thread_count; t++) {
        for (unsigned pc = 0; pc < program->threads[t].length; pc++) {
            const int ways = (graph->matched[t] >> pc & 1) + (graph->failed[t] >> pc & 1);
            if (ways < (program->threads[t].code[pc].jump == pc + 1 ? 1 : 2))
                return false;
        }
    }
    return true;
}

/* Keeps a program that some scheduler hangs and a strongly fair one does not. */
static void consider(struct search *search, const struct litmus_program *program)
{
    if (!litmus_graph_explore(&search->graph, program) || !is_covered(program, &search->graph))
        return;
    unsigned verdicts = litmus_weak_verdicts(&search->graph);
    unsigned *wanted = &search->wanted[litmus_class_of(verdicts)];
    if (verdicts & LITMUS_BIT(LITMUS_UNFAIR) || !*wanted)
        return;
    verdicts |= litmus_strong_verdicts(&search->graph);
    if (!(verdicts & LITMUS_BIT(LITMUS_STRONG_FAIR)))
        return;

    --*wanted;
    struct litmus_suite *suite = &search->suite;
    if (suite->count == search->capacity) {
        search->capacity *= 2;
        suite->tests = alloc_resize(suite->tests, search->capacity, sizeof *suite->tests);
    }
    suite->tests[suite->count++] = (struct litmus_test){*program, verdicts};
}

/* Considers every program of the space's next stem. */
static void search_stem(struct search *search, struct space *space)
{
    space->visited++;
    space->position = (space->position + space->stride) % space->size;
    struct litmus_program program = space->blank;
    const unsigned last_thread = program.thread_count - 1U;
    struct outline stem = {0};
    uint32_t number = space->position;
    const struct choices *place = space->places;
    for (unsigned t = 0; t <= last_thread; t++) {
        for (unsigned pc = 0; pc + (t == last_thread) < program.threads[t].length; pc++, place++) {
            program.threads[t].code[pc] = place->list[number % place->count];
            number /= place->count;
            add_to_outline(&stem, t, pc, &program.threads[t].code[pc]);
        }
    }

    /* Every model short of full fairness allows running the threads one by one, in order. Most
     * programs hang on that, so it speeds up the search for the rare classes. */
    const bool must_end_in_order =
        !search->wanted[LITMUS_CLASS_FAIR] && !search->wanted[LITMUS_CLASS_STRONG];
    uint8_t memory[LOCATIONS] = {0};
    for (unsigned t = 0; must_end_in_order && t < last_thread; t++)
        if (!ends_alone(&program.threads[t], memory))
            return;

    struct litmus_thread *last = &program.threads[last_thread];
    for (uint32_t choice = 0; choice < place->count; choice++) {
        struct outline outline = stem;
        add_to_outline(&outline, last_thread, last->length - 1U, &place->list[choice]);
        if (!looks_worthwhile(&outline))
            continue;
        last->code[last->length - 1] = place->list[choice];
        if (!must_end_in_order || ends_alone(last, (uint8_t[]){memory[0], memory[1]}))
            consider(search, &program);
    }
}

static bool is_wanted(const struct search *search, const struct space *space)
{
    for (unsigned group = 0; group < LITMUS_CLASS_COUNT; group++) {
        /* With two threads, whatever ends under LOBE ends under HSA+OBE. */
        if (search->wanted[group] && (group != LITMUS_CLASS_LOBE || space->blank.thread_count > 2))
            return space->visited < space->size;
    }
    return false;
}

/* The shapes take turns, so that a sample has some of each. */
static void search_length(struct search *search, unsigned max_threads, unsigned instructions,
                          struct random *random)
{
    struct space spaces[ARRAY_LENGTH(shapes)];
    unsigned count = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(shapes); i++) {
        spaces[count] = space_of(shapes[i], random);
        const struct litmus_program *blank = &spaces[count].blank;
        if (blank->thread_count <= max_threads && litmus_instruction_count(blank) == instructions)
            count++;
    }
    for (bool busy = true; busy;) {
        busy = false;
        for (struct space *space = spaces; space < spaces + count; space++) {
            if (!is_wanted(search, space))
                continue;
            search_stem(search, space);
            busy = true;
        }
    }
}

static int compare_tests(const void *a, const void *b)
{
    return litmus_compare(&((const struct litmus_test *)a)->program,
                          &((const struct litmus_test *)b)->program);
}

static struct litmus_suite search_suite(unsigned max_threads, unsigned max_instructions,
                                        unsigned per_class, uint64_t seed)
{
    assert(max_threads <= LITMUS_SUITE_THREADS && max_instructions <= LITMUS_SUITE_INSTRUCTIONS);
    struct search search = {.capacity = 64};
    search.suite.tests = alloc_zeroed(search.capacity, sizeof *search.suite.tests);
    for (unsigned group = 0; group < LITMUS_CLASS_COUNT; group++)
        search.wanted[group] = per_class;
    struct random random = {seed};
    for (unsigned instructions = 2; instructions <= max_instructions; instructions++)
        search_length(&search, max_threads, instructions, &random);
    litmus_graph_finish(&search.graph);
    qsort(search.suite.tests, search.suite.count, sizeof *search.suite.tests, compare_tests);
    return search.suite;
}

struct litmus_suite litmus_generate(unsigned max_threads, unsigned max_instructions)
{
    return search_suite(max_threads, max_instructions, UINT_MAX, 0);
}

struct litmus_suite litmus_sample(unsigned per_class, uint64_t seed)
{
    return search_suite(LITMUS_SUITE_THREADS, LITMUS_SUITE_INSTRUCTIONS, per_class, seed);
}
