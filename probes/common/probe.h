/* What a probe is given, and how it gives its results. */
#pragma once

#include "base/arena.h"
#include "base/random.h"
#include "probes/run.h"

#define MILLISECOND 1e6 /* in nanoseconds */

/* A time that is used to size work is at least this many times its clock's resolution. */
enum { FEWEST_CLOCK_STEPS = 3 };

struct probe {
    struct gpu *gpu;
    const struct advertised *limits;
    const struct gpu_features *features;
    enum level level;
    bool allow_device_loss;
    /* The host's scheduler runs the workgroups: waits must be longer, slowness may be the host's
     * doing, and no watchdog is near. */
    bool on_cpu;
    /* The total of loop iterations that one invocation can count on. */
    uint32_t loop_limit;
    /* Work is not grown past this time for a submission. */
    double submission_limit_ns;
    /* What a spin last took on a GPU's first grid, for the next kernel to start from; or zero. */
    double first_spin_ns;
    struct random random;
    struct arena arena; /* lasts as long as the probe */

    const struct family *family;
    const struct probe_params *params;
    bool *emitted; /* by the family's declarations */
};

#define PROBE(name) void name##_probe(struct probe *probe);
#include "probes/registry.h"
#undef PROBE

#define BY_LEVEL(probe, quick, standard, thorough)                                                 \
    ((probe)->level == LEVEL_QUICK      ? (quick)                                                  \
     : (probe)->level == LEVEL_STANDARD ? (standard)                                               \
                                        : (thorough))

/* `family` is null for work that emits no traits. Finishing releases buffers and kernels. */
void probe_init(struct probe *probe, const struct family *family,
                const struct probe_params *params);
void probe_finish(struct probe *probe);

/* Whether the caller wants this trait. One that it does not want need not be emitted. */
bool probe_wants(const struct probe *probe, const char *name);

/* Gives one result. Once the adapter has failed, the trait becomes `error` whatever it says, so a
 * probe need not check before it emits, and may return early after a failure. */
void probe_emit(struct probe *probe, const char *name, struct trait trait);

/* Gives this as the result of each trait of the family that has none yet. */
void probe_emit_rest(struct probe *probe, struct trait trait);

/* The reason, and then the caller's hint if there is one. */
const char *probe_hinted(struct probe *probe, const char *reason, const char *hint);

/* The same for a step that was left out because it may lose the device. */
const char *probe_risks_device(struct probe *probe, const char *reason);

/* For a family too slow for the quick level: there, gives every trait as skipped, and true. */
bool probe_skip_when_quick(struct probe *probe);

/* A result of an earlier family, or null. */
const struct trait *probe_earlier(const struct probe *probe, const char *name);

/* Whether a kernel's output is `expected`. If not, the adapter has failed: with "no trace" where
 * the output is still the sentinel, and otherwise with "wrong output". `what` names the output. */
MUST_CHECK bool probe_expect(struct probe *probe, uint32_t found, uint32_t expected,
                             const char *what);

/* Whether the driver was seen to end loops by itself, at `loop_limit`. */
bool probe_loops_are_capped(const struct probe *probe);

/* Whether fences may be run where only part of a workgroup reaches them. A translator to Metal can
 * make a fence a barrier, which there deadlocks some GPUs. */
bool probe_may_fence_in_branch(const struct probe *probe);

/* The result of a trait whose kernel may not run for that reason. */
struct trait trait_unsafe_to_fence(struct probe *probe);

/* Why the kernel cannot run on this adapter, which takes only WGSL; null if it can. */
const char *probe_missing_form(const struct probe *probe, const struct gpu_code *code);

/* The result, under Vulkan, of a trait that asks about WGSL. */
struct trait trait_only_for_wgsl(void);

/* `wanted`, or the most that the adapter advertises along x if that is less. */
uint32_t probe_local_size(const struct probe *probe, uint32_t wanted);

/* Adds a point to a series, in the probe's arena. */
void probe_add_point(struct probe *probe, struct series *series, struct series_point point);

/* Formats text that lasts as long as the probe. */
#define TEXT(probe, ...) arena_format(&(probe)->arena, __VA_ARGS__)

/* The shapes that results come in. */
struct trait trait_holds(uint64_t trials);
struct trait trait_violated(uint64_t trials, const char *reason, const char *witness);
struct trait trait_exact(double value);
struct trait trait_inconclusive(const char *reason);
struct trait trait_unsupported(const char *reason);
struct trait trait_skipped(const char *reason);
