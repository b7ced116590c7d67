/* What passes between the supervisor and a worker: JSON objects, one to a line.
 *
 * The requests are {"open": INDEX}, once, and then {"task": KIND, "input": {...}}. Every message
 * from the worker is a sign of life, and may have these members:
 *
 *   "adapters": [...]                   what it found when it started
 *   "result": {...}                     from a task
 *   "trouble": {"failure", "reason"}    no failure is named where it merely found no adapter
 *   "done": true                        it has started, or has finished the request
 *
 * An empty line is a pulse, which is no sign of life. It says that the driver has had another
 * WORKER_PULSE_MS in which nothing on the host kept it from answering. */
#pragma once

#include "report/trait.h"

/* After a hang or a lost device, it is not safe to use the device or even to close it. */
static inline bool is_unsafe(enum failure failure)
{
    return failure == FAILURE_HANG || failure == FAILURE_DEVICE_LOST;
}

enum { WORKER_PULSE_MS = 100 };

#define WORKER_COMMAND "worker"

/* Names the journal's entry, which a worker removes if it finds the supervisor killed. */
#define WORKER_ENTRY_VARIABLE "GPUTRAITS_JOURNAL_ENTRY"
#define WORKER_NO_ENTRY "-"

/* Names the API that the worker reaches through wgpu. It is empty for direct Vulkan. */
#define WORKER_WGPU_VARIABLE "GPUTRAITS_WORKER_WGPU_API"

/* Descriptors in the worker. Drivers print on 1 and 2, which the supervisor passes on. */
enum {
    WORKER_LIFELINE = 0, /* carries nothing, and closes when the supervisor dies */
    WORKER_REQUESTS = 3, /* closes when there is no more to do */
    WORKER_MESSAGES = 4,
};
