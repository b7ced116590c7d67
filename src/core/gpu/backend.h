/* What a back end does for gpu.h: the calls of one GPU API, and no policy.
 *
 * The layer above keeps the sticky failure, fills in sentinels, checks limits, caches kernels,
 * records commands, reads the host's clock and decides when each object is destroyed. So a back end
 * is given only valid work, and is given it a whole submission at a time.
 *
 * A device is called from one thread at a time, and shares no state with another. Devices, buffers
 * and kernels are handles that mean something to the back end alone, and are never null. Every
 * function returns when its work is done, unless it says otherwise, and none has a time-out. */
#pragma once

#include "gpu/gpu.h"

enum gpu_trouble_kind {
    GPU_REFUSED,   /* the call failed, and the device can still be used */
    GPU_INVALID,   /* the same, but for the runtime's own reason or for want of memory */
    GPU_LOST,      /* the API says that the device is lost, which counts against the adapter */
    GPU_ABANDONED, /* work may still be running, or the runtime broke: not the adapter's fault */
};

enum { GPU_REASON_BYTES = 512 };

/* A function that can fail returns null, or one of these that lasts until the next call. After
 * GPU_LOST or GPU_ABANDONED nothing is created or submitted. After GPU_ABANDONED nothing is
 * destroyed or closed either, since it may be in use. */
struct gpu_trouble {
    enum gpu_trouble_kind kind;
    char reason[GPU_REASON_BYTES];
};

/* What opening a device gives. */
struct gpu_device {
    /* These two are given to open(). Unless the function is null, a back end may call it on any
     * thread, and once it gives true, refuse the kernels that it has not begun to compile. */
    bool (*should_cancel)(void *context);
    void *context;

    void *handle;
    struct gpu_features features;
    double tick_ns; /* the length of one step of its timestamps */
    /* GPU_MAX_TRANSFER_WORDS words of the host's memory, which carry writes and reads. They stay
     * at this address until the device is closed. */
    uint32_t *transfer;
};

enum gpu_command_kind {
    GPU_FILL,     /* sets a range of buffers[0] to `value` */
    GPU_WRITE,    /* copies from the transfer words to a range of buffers[0] */
    GPU_READ,     /* copies from a range of buffers[0] to the transfer words */
    GPU_DISPATCH, /* runs a kernel */
    GPU_COMPETE,  /* runs a kernel on the second queue, where the features have one */
};

struct gpu_command {
    enum gpu_command_kind kind;
    void *buffers[GPU_MAX_BINDINGS]; /* by binding; null where there is none */

    /* For a fill, a write or a read. All count in words. */
    uint32_t first, words;
    uint32_t value;
    uint32_t transfer_first;

    /* For a dispatch. The kernel has been awaited and accepted. */
    void *kernel;
    void *indirect; /* if not null, a buffer whose first 3 words replace `workgroups` */
    uint32_t workgroups[3];
    uint32_t push_bytes;
    uint8_t push[GPU_MAX_PUSH_BYTES];
    bool starts_timing, ends_timing; /* take a timestamp just before it, or just after it */
};

/* The timestamps of a submission, as the adapter gave them. */
struct gpu_ticks {
    uint64_t start, end;
    bool known;
};

struct gpu_backend {
    /* Makes a device of its own on `source`, with every optional feature that is offered and the
     * adapter's own limits. Each back end says what its source is. If it fails after setting the
     * handle, the device is still closed. */
    const struct gpu_trouble *(*open)(void *source, struct gpu_device *device);

    /* Comes after every buffer and kernel has been destroyed. */
    void (*close)(void *device);

    /* A buffer that every kind of command can use. Its contents do not matter. If it fails after
     * setting `buffer`, that is still destroyed. */
    const struct gpu_trouble *(*create_buffer)(void *device, uint32_t words, void **buffer);
    void (*destroy_buffer)(void *device, void *buffer);

    /* Returns at once, and compiles in the background if it can. The parameters last as long as
     * the kernel, and their local size has no zero. Any trouble is for await_kernel() to tell. */
    void *(*start_kernel)(void *device, const struct gpu_kernel_params *params);

    /* Is called once for each kernel, before it is used or destroyed. The reason for GPU_REFUSED
     * follows the words "the driver refused the kernel NAME with", and probes may hold that against
     * the adapter. So source that the runtime does not accept is GPU_INVALID. */
    const struct gpu_trouble *(*await_kernel)(void *device, void *kernel);
    void (*destroy_kernel)(void *device, void *kernel);

    /* A submission takes three calls, so that the host's clock can time the second alone. Trouble
     * in one ends the submission, and the back end then forgets it.
     *
     * encode() translates the commands, of which there may be none. Each sees all that earlier ones
     * on its queue, and earlier submissions, wrote. It also hands the first `transfer_words` of the
     * transfer words to the adapter, so that a read that never ran brings back their sentinels. */
    const struct gpu_trouble *(*encode)(void *device, const struct gpu_command *commands,
                                        uint32_t count, uint32_t transfer_words);

    /* Submits, to the second queue first, and waits for both queues. It submits even if there are
     * no commands, which is how a lost device is found out. */
    const struct gpu_trouble *(*run)(void *device);

    /* Brings the transfer words back. Unless `ticks` is null, the submission was timed, and it
     * fills them in if the adapter has them. */
    const struct gpu_trouble *(*collect)(void *device, struct gpu_ticks *ticks);
};
