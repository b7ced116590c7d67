/* A kernel that turns random input into output which the host judges. */
#pragma once

#include "probes/common/experiment.h"

struct exercise {
    struct gpu_kernel_params kernel; /* reads binding 0, and writes binding 1 */
    uint32_t workgroups;
    size_t input_words, output_words;
    const void *push;
    size_t push_bytes;
    const void *subject; /* for the two functions */
    void (*draw)(const void *subject, struct random *random, uint32_t *input);
    /* Says what is wrong, or gives null. Words that the kernel leaves alone are GPU_SENTINEL. */
    const char *(*judge)(const void *subject, const uint32_t *input, const uint32_t *output,
                         struct arena *arena);
};

/* The buffers that one probe's exercises share. Start it as {.probe = probe}. */
struct desk {
    struct probe *probe;
    struct gpu_buffer *input, *output;
    uint32_t *drawn;
    size_t words; /* of each of those three */
};

/* `name` begins a witness. */
struct tally exercise_run(struct desk *desk, const struct exercise *exercise, const char *name);

/* A trait that one exercise decides. */
struct part {
    const char *trait;
    uint32_t needs; /* of enum gpu_numeric */
    uint32_t subgroup_classes;
    struct exercise exercise;
    const char *fault; /* the reason, if violated */
};

/* Runs and emits each part. `summary` is a trait that sums up those which it declares as its parts,
 * and which is unsupported without `feature`. Gives whether that holds. */
bool parts_run(struct probe *probe, const struct part *parts, size_t count, const char *summary,
               enum gpu_numeric feature);

bool numeric_is_offered(const struct probe *probe, uint32_t needs);

/* Names the first of `needs` that the adapter lacks. */
struct trait trait_not_offered(struct probe *probe, uint32_t needs);

/* False where the build's compiler was too old for the kernel, and the result to give then. */
bool kernel_is_built(const struct gpu_code *code);
struct trait trait_not_built(void);
