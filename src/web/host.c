/* host/host.h, and what the C library and libsodium ask of their host, in a browser. */
#include "host/host.h"

#include "web/imports.h"

#include <math.h>
#include <stdio.h>

double host_clock_ns(void)
{
    return 1e6 * js_clock_ms();
}

double host_cpu_ns(void)
{
    return host_clock_ns();
}

void host_sleep_ms(unsigned ms)
{
    js_sleep(ms);
    js_wait(INFINITY, NULL, 0);
}

unsigned host_cores(void)
{
    return js_cores();
}

/* A page cannot see the load, so it asks for the proof that a busy host would need. */
bool host_overloaded(void)
{
    return true;
}

const char *const *host_variable_names(struct arena *arena)
{
    return arena_alloc(arena, 1, sizeof(const char *));
}

const char *host_system_name(void)
{
    return "other";
}

const char *host_system_version(struct arena *arena)
{
    (void)arena;
    return NULL;
}

#ifdef __wasm__
#include <assert.h>
#include <sodium.h>

_Noreturn void __assert_fail(const char *condition, const char *file, int line,
                             const char *function)
{
    char message[512];
    snprintf(message, sizeof message, "%s:%d: %s: assertion failed: %s", file, line, function,
             condition);
    js_fail(message);
}

/* The real one chooses among implementations for each processor, and would link them all. */
int sodium_init(void)
{
    return 0;
}

void sodium_misuse(void)
{
    js_fail("libsodium was misused");
}
#endif
