/* An open adapter, as a probe sees it: make buffers and kernels, record commands, submit.
 *
 * Failure is sticky. After the first, every call does nothing, what is read is GPU_SENTINEL and
 * gpu_submit() gives false, so a probe checks only where it submits. Buffers and kernels belong to
 * the adapter and last until gpu_release(). */
#pragma once

#include "base/macros.h"
#include "gpu/numeric.h"
#include "host/host.h"
#include "report/adapter.h"
#include "report/trait.h"

struct gpu;
struct gpu_buffer;
struct gpu_kernel;

/* What every new buffer is filled with. */
#define GPU_SENTINEL 0xdeadc0deu

enum {
    GPU_MAX_BINDINGS = 4,
    GPU_MAX_CONSTANTS = 8,
    GPU_MAX_PUSH_BYTES = 128,
    GPU_MAX_DISPATCHES = 1024,        /* changes of buffers in one submission */
    GPU_MAX_TRANSFER_WORDS = 2 << 20, /* written and read in one submission, together */
};

/* Kinds of subgroup operation, as bits of a set. */
enum gpu_subgroup_class {
    GPU_SUBGROUP_BASIC = 1 << 0,
    GPU_SUBGROUP_VOTE = 1 << 1,
    GPU_SUBGROUP_ARITHMETIC = 1 << 2,
    GPU_SUBGROUP_BALLOT = 1 << 3,
    GPU_SUBGROUP_SHUFFLE = 1 << 4,
    GPU_SUBGROUP_SHUFFLE_RELATIVE = 1 << 5,
    GPU_SUBGROUP_CLUSTERED = 1 << 6,
    GPU_SUBGROUP_QUAD = 1 << 7,
};

/* Optional features, all enabled where offered. */
struct gpu_features {
    bool wgsl;         /* kernels run in their WGSL form, so there is no fence between workgroups */
    bool memory_model; /* the Vulkan memory model, with device scope */
    bool zero_initialize_shared;
    bool second_queue;
    bool portability_subset;     /* the driver translates to another API, and falls short */
    uint32_t subgroup_classes;   /* in compute kernels */
    bool subgroup_size_may_vary; /* the compiler has several to choose from, if allowed */
    /* Size control, with full subgroups. All zero where a kernel cannot ask for a size. */
    uint32_t min_subgroup_size, max_subgroup_size, max_subgroups_per_workgroup;
    uint32_t timestamp_bits; /* zero where the queue has no timestamps */
    struct gpu_numerics numeric;
    /* The shortest submission that each clock can tell from an empty one. Browsers round both
     * clocks, and are late to say that work has ended. Zero where a clock is fine enough. */
    double host_resolution_ns, timestamp_resolution_ns;
};

const struct adapter *gpu_adapter(const struct gpu *gpu);
const struct gpu_features *gpu_features(const struct gpu *gpu);

/* Records a failure, unless there is one already. Probes use it for output that is not credible,
 * which becomes a lost device if that is what the adapter then admits to. */
PRINTF_LIKE(3, 4) void gpu_fail(struct gpu *gpu, enum failure failure, const char *format, ...);
enum failure gpu_failure(const struct gpu *gpu);
const char *gpu_failure_reason(const struct gpu *gpu);

/* Whether the device can never be used again: it is lost, or the end of its work was not seen. */
bool gpu_broken(const struct gpu *gpu);

/* Whether the caller has cancelled. From then on the adapter acts as if it had failed, also past
 * gpu_release(), so that probes end. That failure is not the adapter's, and is never reported. */
bool gpu_cancelled(const struct gpu *gpu);

/* Destroys every buffer and kernel and forgets the failure, unless the device is broken. */
void gpu_release(struct gpu *gpu);

/* A buffer of 32-bit words in the adapter's own memory. */
struct gpu_buffer *gpu_buffer(struct gpu *gpu, size_t words);

/* The size that a probe's buffers together should stay under. One buffer may have all of it. */
size_t gpu_affordable_words(const struct gpu *gpu);

/* A kernel's WGSL form, or why it has none. wgsl.h says how a back end uses it. */
struct gpu_wgsl {
    const void *text;                      /* null if there is none */
    size_t bytes;                          /* of a deflated text, once it is inflated */
    const char *refusal;                   /* the reason, in that case */
    const char *library;                   /* the WGSL of include/gputraits, if the text calls it */
    uint32_t bindings, read_only_bindings; /* a bit for each */
    bool push, subgroups, f16;             /* whether it uses these */
};

/* A kernel as SPIR-V and as WGSL. GPUTRAITS_WGSL_ONLY leaves out the SPIR-V.
 * The build makes one, FAMILY_NAME_code in "FAMILY/NAME.comp.h", from each kernel. */
struct gpu_code {
    const char *entry_point;
    const void *spirv;
    size_t bytes; /* of the SPIR-V, once it is inflated */
    struct gpu_wgsl wgsl;
    bool deflated; /* whether `spirv` and `wgsl.text` are compressed, as the build's are */
};

/* The SPIR-V, which the caller frees with alloc_free(). */
uint32_t *gpu_code_words(const struct gpu_code *code);

struct gpu_kernel_params {
    const struct gpu_code *code;
    uint32_t local_size[3];                /* specialization constants 0 to 2; zero is 1 */
    uint32_t constants[GPU_MAX_CONSTANTS]; /* specialization constants 3 and up */
    uint32_t subgroup_size;                /* asks for full subgroups of this size */
    bool varying_subgroup_size;            /* lets the compiler choose, as SPIR-V 1.6 always does */
    bool needs_zeroing; /* of shared memory, which a runtime may otherwise leave out */
    /* One of the features' shapes, for a kernel with cooperative matrices. It gets full subgroups,
     * and its float16_t, uint16_t and float become the types of A, B and C. It may load and store
     * those and make matrices of them, but computes on them only with coopMatMulAdd(). */
    const struct gpu_matrix_shape *matrix;
};

/* Starts compiling in the background, so ask for all kernels before running the first. Equal
 * parameters give the same kernel. */
struct gpu_kernel *gpu_kernel(struct gpu *gpu, const struct gpu_kernel_params *params);

/* Waits for the kernel, and tells whether the driver took it. Dispatching a refused kernel is a
 * failure; asking is not, unless a runtime found the kernel invalid. */
bool gpu_kernel_accepted(struct gpu *gpu, struct gpu_kernel *kernel);

/* Until gpu_release(), the adapter acts as if it had failed, except that kernels are compiled.
 * Those are kept past gpu_release() until they are asked for again, so that the kernels of many
 * probes can be compiled at once. */
void gpu_rehearse(struct gpu *gpu);

/* Waits for every kernel, so that compiling does not compete with a measurement. */
void gpu_finish_compiling(struct gpu *gpu);

/* Whether any kernel has not yet been waited for. */
bool gpu_may_be_compiling(const struct gpu *gpu);

/* Commands run in the order recorded, and each sees all that the earlier ones wrote. */

void gpu_fill(struct gpu *gpu, struct gpu_buffer *buffer, size_t first, size_t words,
              uint32_t value);
void gpu_write(struct gpu *gpu, struct gpu_buffer *buffer, size_t first, size_t words,
               const void *data);

/* Where these words will be after gpu_submit(), until the next command is recorded. */
const void *gpu_read(struct gpu *gpu, struct gpu_buffer *buffer, size_t first, size_t words);

struct gpu_dispatch {
    struct gpu_kernel *kernel;
    struct gpu_buffer *buffers[GPU_MAX_BINDINGS]; /* by binding, in set 0 */
    uint32_t workgroups[3];                       /* zero is 1 */
    struct gpu_buffer *indirect;                  /* or the counts are this one's first 3 words */
    const void *push;
    size_t push_bytes;
};

/* For a struct gpu_dispatch initialiser. */
#define GPU_PUSH(object) .push = &(object), .push_bytes = sizeof(object)

void gpu_dispatch(struct gpu *gpu, const struct gpu_dispatch *dispatch);

/* Runs this dispatch on the second queue beside the next submission, which then waits for both.
 * The two must share no buffer. */
void gpu_compete(struct gpu *gpu, const struct gpu_dispatch *dispatch);

struct gpu_time {
    double host_ns;   /* the whole submission, by the host's clock */
    double device_ns; /* from its first dispatch to its last, by timestamps; zero without them */
    double cpu_ns;    /* that this process used meanwhile, which a busy host does not inflate */
    uint64_t first_tick, last_tick; /* counted on, where the adapter's counter wraps */
    /* The figure to use: device_ns where timestamps are trusted and within host_ns, or host_ns. */
    double ns;
    double resolution_ns; /* of the clock that gave `ns`, which is never less */
};

/* Runs what was recorded, and waits for it. `time` may be null. */
MUST_CHECK bool gpu_submit(struct gpu *gpu, struct gpu_time *time);

/* Timestamps are not trusted until this says so. */
void gpu_trust_timestamps(struct gpu *gpu, bool trusted);

/* The longest host_ns since gpu_release(). */
double gpu_longest_submission_ns(const struct gpu *gpu);

/* The caller's cap on the time of a submission; zero if it set none. */
double gpu_submission_cap_ns(const struct gpu *gpu);

/* Leaves the adapter idle for at least this long, unless it has failed or is cancelled. */
void gpu_sleep(struct gpu *gpu, double ns);
