/* What the module needs of the script that runs it. bindings/web/worker.js gives these.
 *
 * WebAssembly cannot wait, so a function here only starts its work, and js_wait() suspends the
 * module until that is done. A handle is the script's number for an object, and is never zero. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __wasm__
#define IMPORT(name) __attribute__((import_module("script"), import_name(#name)))
#define EXPORT(name) __attribute__((export_name(#name)))
#else
#define IMPORT(name)
#define EXPORT(name)
#endif

enum outcome { OUTCOME_DONE, OUTCOME_FAILED, OUTCOME_DEVICE_LOST, OUTCOME_INTERRUPTED };

/* Waits for the work that was started last. Unless that is done, `message` says why not. Past the
 * deadline the call into the module ends with an exception, and so leaves its marker behind. */
IMPORT(wait) enum outcome js_wait(double deadline_ms, char *message, size_t size);

/* Ends the call into the module with an exception. */
IMPORT(fail) _Noreturn void js_fail(const char *message);

IMPORT(clock) double js_clock_ms(void);
IMPORT(cores) unsigned js_cores(void);
IMPORT(sleep) void js_sleep(unsigned ms);

enum interruption { NOT_INTERRUPTED, INTERRUPTED_BY_CALLER, INTERRUPTED_BY_HIDING };

/* Once there is one, it lasts. */
IMPORT(interruption) enum interruption js_interruption(void);
IMPORT(progress) void js_progress(double fraction, const char *family, const char *summary);

/* The texts of struct storage. The length is negative where there is no such text. Reading needs no
 * wait, and gives the texts as they were at the last js_lock(), which fails if another call holds
 * the lock. */
IMPORT(textLength) int js_text_length(const char *name);
IMPORT(readText) void js_read_text(const char *name, char *text);
IMPORT(writeText) void js_write_text(const char *name, const char *text, bool durably);
IMPORT(lock) void js_lock(void);
IMPORT(unlock) void js_unlock(void);

/* The device, of which there is one. gpu/runtime/script.h explains its own buffers. */
IMPORT(open) void js_open(uint32_t readback_bytes);
IMPORT(close) void js_close(void);
IMPORT(createBuffer) void *js_create_buffer(double bytes);
IMPORT(compile) void *js_compile(const char *name, const char *source, const char *entry_point);
IMPORT(awaitKernel) void js_await_kernel(void *kernel);
IMPORT(release) void js_release(void *handle);

/* Encoding. Offsets and sizes are in bytes. */
IMPORT(begin) void js_begin(const void *upload, size_t bytes);
IMPORT(clear) void js_clear(void *buffer, double offset, double bytes);
IMPORT(upload) void js_upload(double from, void *buffer, double offset, double bytes);
IMPORT(read) void js_read(void *buffer, double offset, double to, double bytes);
IMPORT(echo) void js_echo(double from, double to, double bytes);
IMPORT(readTicks) void js_read_ticks(double to, double bytes);
IMPORT(beginPass) void js_begin_pass(bool starts_timing, bool ends_timing);
IMPORT(bindBuffer) void js_bind_buffer(uint32_t binding, void *buffer);
IMPORT(bindUpload) void js_bind_upload(uint32_t binding, double offset, uint32_t bytes);
IMPORT(useKernel) void js_use_kernel(void *kernel); /* with what was bound since the last */
IMPORT(dispatch) void js_dispatch(uint32_t x, uint32_t y, uint32_t z);
IMPORT(dispatchIndirect) void js_dispatch_indirect(void *buffer);
IMPORT(endPass) void js_end_pass(void);

/* Submits, and maps so much of the readback buffer. js_collect() copies that and unmaps it. */
IMPORT(submit) void js_submit(size_t readback_bytes);
IMPORT(collect) void js_collect(void *readback, size_t bytes);
