#include "probes/numeric/exercise.h"

#include <string.h>

/* Enough for most exercises, so that buffers are seldom made twice. */
enum { FEWEST_WORDS = 1 << 16 };

struct sitting {
    struct desk *desk;
    const struct exercise *exercise;
};

static void make_room(struct desk *desk, size_t words)
{
    if (words <= desk->words)
        return;
    desk->words = MAXIMUM(words, FEWEST_WORDS);
    desk->input = gpu_buffer(desk->probe->gpu, desk->words);
    desk->output = gpu_buffer(desk->probe->gpu, desk->words);
    desk->drawn = arena_alloc(&desk->probe->arena, desk->words, sizeof *desk->drawn);
}

static bool is_untouched(const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (words[i] != GPU_SENTINEL)
            return false;
    return true;
}

static const char *run_once(void *context, struct gpu_kernel *kernel)
{
    const struct sitting *sitting = context;
    const struct exercise *exercise = sitting->exercise;
    struct desk *desk = sitting->desk;
    struct probe *probe = desk->probe;
    exercise->draw(exercise->subject, &probe->random, desk->drawn);
    gpu_write(probe->gpu, desk->input, 0, exercise->input_words, desk->drawn);
    gpu_fill(probe->gpu, desk->output, 0, exercise->output_words, GPU_SENTINEL);
    gpu_dispatch(probe->gpu, &(struct gpu_dispatch){.kernel = kernel,
                                                    .buffers = {desk->input, desk->output},
                                                    .workgroups = {exercise->workgroups},
                                                    .push = exercise->push,
                                                    .push_bytes = exercise->push_bytes});
    const uint32_t *output = gpu_read(probe->gpu, desk->output, 0, exercise->output_words);
    if (!gpu_submit(probe->gpu, NULL))
        return NULL;
    if (is_untouched(output, exercise->output_words) &&
        !probe_expect(probe, GPU_SENTINEL, 0, "any result"))
        return NULL;
    return exercise->judge(exercise->subject, desk->drawn, output, &probe->arena);
}

struct tally exercise_run(struct desk *desk, const struct exercise *exercise, const char *name)
{
    make_room(desk, MAXIMUM(exercise->input_words, exercise->output_words));
    struct sitting sitting = {desk, exercise};
    return experiment_run(desk->probe,
                          &(struct experiment){.name = name,
                                               .kernel = exercise->kernel,
                                               .run = run_once,
                                               .context = &sitting,
                                               .repeats = BY_LEVEL(desk->probe, 1, 3, 48)});
}

bool numeric_is_offered(const struct probe *probe, uint32_t needs)
{
    return (probe->features->numeric.offered & needs) == needs;
}

struct trait trait_not_offered(struct probe *probe, uint32_t needs)
{
    static const struct {
        enum gpu_numeric feature;
        const char *name;
    } names[] = {
        {GPU_FLOAT16, "16-bit float arithmetic"},
        {GPU_INT8, "8-bit integer arithmetic"},
        {GPU_BFLOAT16, "bfloat16"},
        {GPU_DOT, "packed dot products"},
        {GPU_DOT_VARIANTS, "saturating or mixed-sign dot products"},
        {GPU_MATRIX, "cooperative matrices"},
        {GPU_STORAGE_16, "16-bit numbers in buffers"},
        {GPU_STORAGE_8, "8-bit numbers in buffers"},
    };
    const char *name = "these subgroup operations on narrow numbers";
    for (size_t i = ARRAY_LENGTH(names); i-- > 0;)
        if (needs & ~probe->features->numeric.offered & names[i].feature)
            name = names[i].name;
    return trait_unsupported(TEXT(probe, "the adapter does not advertise %s%s", name,
                                  probe->features->wgsl ? " to WGSL" : ""));
}

bool kernel_is_built(const struct gpu_code *code)
{
    return code->bytes || code->wgsl.text;
}

struct trait trait_not_built(void)
{
    return trait_skipped("this build lacks the kernel; install a current glslang and SPIRV-Tools, "
                         "such as conda-forge's, and build again");
}

/* If the part cannot run, gives false and the result that says why. */
static bool can_run(struct probe *probe, const struct part *part, struct trait *otherwise)
{
    const struct gpu_code *code = part->exercise.kernel.code;
    if (!numeric_is_offered(probe, part->needs) ||
        (probe->features->subgroup_classes & part->subgroup_classes) != part->subgroup_classes)
        *otherwise = trait_not_offered(probe, part->needs);
    else if (probe_missing_form(probe, code))
        *otherwise = trait_unsupported(probe_missing_form(probe, code));
    else if (!kernel_is_built(code))
        *otherwise = trait_not_built();
    else
        return true;
    return false;
}

static bool is_part_of(const char *summary, const char *trait)
{
    for (const char *const *name = catalogue_trait(summary)->parts; *name; name++)
        if (strcmp(*name, trait) == 0)
            return true;
    return false;
}

bool parts_run(struct probe *probe, const struct part *parts, size_t count, const char *summary,
               enum gpu_numeric feature)
{
    struct trait otherwise;
    for (const struct part *part = parts; part < parts + count; part++)
        if (can_run(probe, part, &otherwise))
            gpu_kernel(probe->gpu, &part->exercise.kernel);

    struct desk desk = {.probe = probe};
    struct tally total = {0};
    const char *fault = NULL;
    for (const struct part *part = parts; part < parts + count; part++) {
        if (!can_run(probe, part, &otherwise)) {
            probe_emit(probe, part->trait, otherwise);
            continue;
        }
        const struct tally tally = exercise_run(&desk, &part->exercise, part->trait);
        probe_emit(probe, part->trait, tally_trait(probe, tally, part->fault));
        if (!is_part_of(summary, part->trait))
            continue;
        if (tally.grade > total.grade)
            fault = part->fault;
        tally_add(&total, tally);
    }
    const struct trait overall = numeric_is_offered(probe, feature)
                                     ? tally_trait(probe, total, fault)
                                     : trait_not_offered(probe, feature);
    probe_emit(probe, summary, overall);
    return overall.status == TRAIT_HOLDS;
}
