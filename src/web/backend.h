/* A back end over the browser's WebGPU. */
#pragma once

#include "gpu/open.h"
#include "gpu/runtime/facts.h"
#include "text/json_read.h"

/* Reads what describeAdapter() of bindings/web/adapter.js gives. The text is put in `arena`. */
struct runtime_facts browser_facts(const struct json *told, struct arena *arena);

/* The adapter that those facts describe. */
struct adapter browser_adapter(const struct runtime_facts *facts, struct arena *arena);

/* Its source is a struct runtime_facts. */
extern const struct gpu_backend browser_backend;
