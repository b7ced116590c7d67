/* The kinds of task that a worker runs on its adapter. Each has a line in worker.c's table, and a
 * struct job on the supervisor's side. */
#pragma once

#include "gpu/gpu.h"
#include "text/json_read.h"
#include "text/json_write.h"

/* Gives the adapter's failure, having called gpu_release(). */
typedef enum failure task_function(struct gpu *gpu, const struct json *input);

task_function probe_task, litmus_task;

/* Begins a result, an object whose members the task writes. */
struct json_writer task_begin_result(void);

/* Sends it to the job's `result`, and finishes the writer. */
void task_send_result(struct json_writer *result);
