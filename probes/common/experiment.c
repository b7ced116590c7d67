#include "probes/common/experiment.h"

#include "base/alloc.h"
#include "common.h"
#include "gpu/wgsl.h"

/* A fault that shows in one run of ten escapes this many once in 25,000 times. */
enum { CONFIRMING_REPEATS = 96 };

/* A busy host can keep runs from growing for a while. */
enum { GROWING_REPEATS = 8 };

const char *code_fingerprint(struct probe *probe, const struct gpu_code *code)
{
    uint32_t hash = 0;
    if (probe->features->wgsl) {
        const struct gpu_kernel_params params = {.code = code};
        for (const char *text = wgsl_source(&params, WGSL_NAGA, &probe->arena); text && *text;)
            hash = scramble(advance(hash) ^ (unsigned char)*text++);
        return TEXT(probe, "WGSL %08x", hash);
    }
    uint32_t *words = gpu_code_words(code);
    for (size_t i = 0; i < code->bytes / sizeof *words; i++)
        hash = scramble(advance(hash) ^ words[i]);
    alloc_free(words);
    return TEXT(probe, "SPIR-V %08x", hash);
}

static struct tally confirm_refusal(struct probe *probe, const struct experiment *experiment)
{
    /* A constant that the kernel does not use makes the driver compile it afresh. */
    struct gpu_kernel_params again = experiment->kernel;
    again.constants[GPU_MAX_CONSTANTS - 1] = 1;
    const bool accepted = gpu_kernel_accepted(probe->gpu, gpu_kernel(probe->gpu, &again));
    return (struct tally){
        .grade = accepted ? GRADE_FAILED_ONCE : GRADE_FAILED,
        .trials = 2,
        .refused = true,
        .witness = TEXT(probe, "%s: the driver refused %s (%s)", experiment->name,
                        again.code->entry_point, code_fingerprint(probe, again.code)),
    };
}

static bool lacks_size(const struct experiment *experiment, const struct tally *tally)
{
    return tally->grade == GRADE_PASSED && experiment->too_small && *experiment->too_small;
}

struct tally experiment_run(struct probe *probe, const struct experiment *experiment)
{
    struct gpu_kernel *kernel = gpu_kernel(probe->gpu, &experiment->kernel);
    if (!gpu_kernel_accepted(probe->gpu, kernel))
        return confirm_refusal(probe, experiment);
    if (!experiment->run)
        return (struct tally){.trials = 1};

    struct tally tally = {0};
    uint64_t wanted = experiment->repeats;
    while (tally.trials < wanted + (lacks_size(experiment, &tally) ? GROWING_REPEATS : 0) &&
           !gpu_failure(probe->gpu)) {
        const char *wrong = experiment->run(experiment->context, kernel);
        tally.trials++;
        if (!wrong)
            continue;
        if (tally.grade == GRADE_FAILED_ONCE) {
            tally.grade = GRADE_FAILED;
            break;
        }
        tally.grade = GRADE_FAILED_ONCE;
        tally.witness = TEXT(probe, "%s: %s", experiment->name, wrong);
        wanted += CONFIRMING_REPEATS;
    }
    if (lacks_size(experiment, &tally))
        tally.grade = GRADE_TOO_SMALL;
    return tally;
}

void tally_add(struct tally *total, struct tally part)
{
    const uint64_t trials = total->trials + part.trials;
    if (part.grade > total->grade)
        *total = part;
    total->trials = trials;
}

struct trait tally_trait(struct probe *probe, struct tally tally, const char *reason)
{
    if (tally.grade == GRADE_PASSED)
        return trait_holds(tally.trials);
    if (tally.grade == GRADE_TOO_SMALL)
        return trait_inconclusive(
            "the adapter is too slow to run enough workgroups in a safe time");
    if (tally.grade == GRADE_FAILED_ONCE)
        return trait_inconclusive(TEXT(probe, "once, and not again, %s", tally.witness));
    return trait_violated(tally.trials,
                          tally.refused ? "the driver refuses to compile a valid kernel" : reason,
                          tally.witness);
}
