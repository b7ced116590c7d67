/* The state of an open adapter, above its back end. Private to this folder, where each of
 * failure.c, kernel.c, commands.c, buffer.c, subgroup_size.c and device.c calls only those before
 * it. */
#pragma once

#include "gpu/open.h"

struct gpu_buffer {
    struct gpu_buffer *next;
    void *handle; /* null if the adapter had failed */
    size_t words;
};

struct gpu {
    const struct gpu_backend *backend;
    struct gpu_device device;
    const struct adapter *adapter;
    struct adapter completed; /* what `adapter` points to, once it has had to be added to */
    struct gpu_params params;

    enum failure failure;
    char failure_reason[2 * GPU_REASON_BYTES];
    bool cancelled, abandoned;

    struct gpu_buffer *buffers;
    struct gpu_kernel *kernels;
    bool rehearsing;

    /* What the next submission holds. */
    struct gpu_command *commands;
    uint32_t command_count, command_capacity;
    uint32_t transfer_words;

    uint64_t latest_tick;
    bool timestamps_trusted;
    double longest_submission_ns;
};

/* failure.c */
/* Whether a call of the back end succeeded. If not, its trouble becomes the adapter's failure. */
bool gpu_check(struct gpu *gpu, const struct gpu_trouble *trouble);
void gpu_poll_cancel(struct gpu *gpu);
void gpu_report_progress(const struct gpu *gpu);

/* kernel.c */
/* Waits for the kernel. A refused one is a failure, and after any failure it gives null. */
void *gpu_kernel_handle(struct gpu *gpu, struct gpu_kernel *kernel);
void gpu_release_kernels(struct gpu *gpu, bool rehearsed_too);

/* commands.c */
void gpu_discard_commands(struct gpu *gpu);

/* buffer.c */
void gpu_release_buffers(struct gpu *gpu);

/* subgroup_size.c */
void gpu_learn_subgroup_size(struct gpu *gpu);
