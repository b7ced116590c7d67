#include "advice/advice.h"

#include "probes/catalogue.h"
#include "report/driver.h"

#include <string.h>

const char *const answer_names[] = {
    [ANSWER_UNKNOWN] = "unknown",
    [ANSWER_NO] = "no",
    [ANSWER_YES] = "yes",
};

#define IN_WGSL "In WGSL, keep each flag and its data in the same atomic word"
#define LOOKBACK_IDIOM                                                                             \
    "a single-pass scan in which each workgroup takes one tile, and publishes its sum with a "     \
    "device-scope fence. " IN_WGSL

/* Generated enums follow this order, so new advice goes at the end. */
static const struct advice table[] = {
    {.name = "persistent_threads",
     .question = "May a fixed grid run a work queue?",
     .covers = "a queue that has workgroup barriers in its loop and does not first count the "
               "workgroups that are running. " IN_WGSL,
     .needs = {"loop.uncapped", "progress.obe", "progress.obe_across_barrier",
               "progress.queue_leader", "progress.queue_batched", "progress.mutex",
               "progress.work_queue", "fence.in_branch", "barrier.grid", "memory.message_passing",
               "memory.coherence"},
     .wgsl_needs = {"loop.uncapped", "progress.obe", "progress.obe_across_barrier",
                    "progress.queue_leader", "progress.queue_batched", "progress.mutex",
                    "progress.work_queue", "barrier.grid", "memory.one_word", "memory.coherence"}},
    {.name = "lookback_by_id",
     .question = "May a workgroup wait for a lower ID?",
     .covers = LOOKBACK_IDIOM,
     .needs = {"loop.uncapped", "progress.hsa", "progress.lookback_by_id",
               "progress.lookback_packed", "memory.message_passing", "memory.coherence"},
     .wgsl_needs = {"loop.uncapped", "progress.hsa", "progress.lookback_by_id",
                    "progress.lookback_packed", "memory.one_word", "memory.coherence"}},
    {.name = "lookback_by_ticket",
     .question = "May a workgroup wait for an earlier ticket?",
     .covers = LOOKBACK_IDIOM,
     .needs = {"loop.uncapped", "progress.obe", "progress.lookback_by_ticket",
               "progress.lookback_packed", "memory.message_passing", "memory.coherence"},
     .wgsl_needs = {"loop.uncapped", "progress.obe", "progress.lookback_by_ticket",
                    "progress.lookback_packed", "memory.one_word", "memory.coherence"}},
    {.name = "lane_spin_lock",
     .question = "May lanes of a subgroup share a spin lock?",
     .covers = "a lock that is released after the loop that takes it",
     .needs = {"loop.uncapped", "progress.lanes_independent"}},
    {.name = "subgroup_operations",
     .question = "Do subgroup operations give right results?",
     .covers = "each class of operation that the driver advertises, over the lanes that are active",
     .needs = {"subgroup.operations"}},
    {.name = "fixed_subgroup_width",
     .question = "Are subgroups always as wide as advertised?",
     .covers = "kernels that do not ask for a subgroup size. Vulkan allows other widths, so a no "
               "is not a driver bug",
     .needs = {"subgroup.width_as_advertised"}},
    {.name = "grid_barrier",
     .question = "May running workgroups meet at a barrier?",
     .covers = "a kernel that first counts the workgroups that are really running, as grid.glsl "
               "does. " IN_WGSL,
     .needs = {"loop.uncapped", "progress.obe", "progress.mutex", "progress.work_queue",
               "barrier.grid", "memory.message_passing", "memory.coherence"},
     .wgsl_needs = {"loop.uncapped", "progress.obe", "progress.mutex", "progress.work_queue",
                    "barrier.grid", "memory.one_word", "memory.coherence"}},
    {.name = "storage_barrier_publishes",
     .question = "May WGSL publish other words with storageBarrier()?",
     .covers =
         "data that one workgroup writes before storageBarrier() and a flag, and another reads "
         "after the flag and storageBarrier(), whether or not the data is atomic. WGSL does not "
         "promise this, and only a run through wgpu or a browser tests it",
     .needs = {"loop.uncapped", "memory.storage_barrier_atomic", "memory.storage_barrier_plain",
               "barrier.storage_barrier"}},
    {.name = "float16",
     .question = "Do 16-bit floats give right results?",
     .covers = "arithmetic, and each advertised use in buffers, shared memory and subgroups, on "
               "values that neither overflow nor are subnormal",
     .needs = {"float16.correct"}},
    {.name = "int8_dot",
     .question = "Do packed 8-bit dot products give right results?",
     .covers = "each advertised kind of packed dot product, and each advertised use of 8-bit "
               "integers",
     .needs = {"int8_dot.correct"}},
    {.name = "cooperative_matrix",
     .question = "Do cooperative matrices give right results?",
     .covers = "each advertised shape in a full subgroup of the advertised width, loaded at "
               "offsets and strides that are multiples of 16 bytes",
     .needs = {"cooperative_matrix.correct"}},
};

const char *const *advice_needs(const struct advice *advice, bool under_runtime)
{
    return under_runtime && *advice->wgsl_needs ? advice->wgsl_needs : advice->needs;
}

const struct advice *advice_at(size_t index)
{
    return index < ARRAY_LENGTH(table) ? &table[index] : NULL;
}

const struct advice *advice_named(const char *name)
{
    for (size_t i = 0; i < ARRAY_LENGTH(table); i++)
        if (strcmp(table[i].name, name) == 0)
            return &table[i];
    return NULL;
}

bool advice_is_retired(const struct trait *trait)
{
    const struct family *family = catalogue_family_of(trait->name);
    if (!family)
        return false;
    /* Without a version, there is no telling what a pass has shown. */
    if (!trait->probe_version)
        return trait->status == TRAIT_HOLDS;
    return trait->uncounted || trait->probe_version < family->oldest_trusted;
}

enum answer advice_weigh(const struct trait *trait)
{
    if (!trait || advice_is_retired(trait))
        return ANSWER_UNKNOWN;
    if (trait->status == TRAIT_VIOLATED || trait->failure == FAILURE_HANG ||
        trait->failure == FAILURE_DEVICE_LOST)
        return ANSWER_NO;
    return trait->status == TRAIT_HOLDS && trait->failure == FAILURE_NONE ? ANSWER_YES
                                                                          : ANSWER_UNKNOWN;
}

/* MoltenVK may drop a device-scope fence, and nothing tells which builds do. A kernel that passes
 * messages without one was lucky. */
bool advice_is_provable(const char *trait, const struct identity *identity)
{
    static const char idioms[] = "memory.message_passing";
    return !driver_is(identity, DRIVER_MOLTENVK) || strncmp(trait, idioms, sizeof idioms - 1) != 0;
}

struct verdict advice_derive(const struct advice *advice, const struct report_adapter *adapter)
{
    struct verdict by_answer[] = {
        [ANSWER_UNKNOWN] = {.answer = ANSWER_UNKNOWN},
        [ANSWER_NO] = {.answer = ANSWER_NO},
        [ANSWER_YES] = {.answer = ANSWER_YES},
    };
    for (const char *const *need = advice_needs(advice, adapter->adapter.identity.runtime); *need;
         need++) {
        enum answer answer = advice_weigh(trait_find(adapter->traits, adapter->trait_count, *need));
        if (answer == ANSWER_YES && !advice_is_provable(*need, &adapter->adapter.identity))
            answer = ANSWER_UNKNOWN;
        struct verdict *verdict = &by_answer[answer];
        verdict->because[verdict->because_count++] = *need;
    }
    if (by_answer[ANSWER_NO].because_count)
        return by_answer[ANSWER_NO];
    return by_answer[by_answer[ANSWER_UNKNOWN].because_count ? ANSWER_UNKNOWN : ANSWER_YES];
}

void advice_write(struct json_writer *writer, const struct report_adapter *adapter)
{
    json_begin_object(writer, "advice");
    const struct advice *advice;
    for (size_t i = 0; (advice = advice_at(i)); i++) {
        const struct verdict verdict = advice_derive(advice, adapter);
        json_begin_object(writer, advice->name);
        json_write_string(writer, "answer", answer_names[verdict.answer]);
        json_write_strings(writer, "because", verdict.because, verdict.because_count);
        json_write_string(writer, "covers", advice->covers);
        json_end_object(writer);
    }
    json_end_object(writer);
}
