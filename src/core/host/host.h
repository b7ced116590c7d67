/* The clocks, cores and system of the machine that runs the program, on POSIX, Windows and WASI. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* A monotonic clock. */
double host_clock_ns(void);

/* The processor time that all of this process's threads have used. WASI does not tell, and there
 * it is the monotonic clock. */
double host_cpu_ns(void);

void host_sleep_ms(unsigned ms);

/* How many cores this process may run on. */
unsigned host_cores(void);

/* Whether far more threads have lately wanted to run than there are cores. False where the system
 * keeps no load average. */
bool host_overloaded(void);

/* The names of the environment's variables that are not empty, up to a null. */
const char *const *host_variable_names(struct arena *arena);

/* The operating system, as `identity.os` names it. */
const char *host_system_name(void);

/* Whether Wine, which Proton is made from, stands in for Windows. */
bool host_is_wine(void);

/* Its kernel's release, as "24.1.0"; null if unknown. */
const char *host_system_version(struct arena *arena);
