#include "run/worker/pulse.h"

#include "host/host.h"
#include "run/protocol.h"
#include "system/process.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <uv.h>

#define PULSE_NS (WORKER_PULSE_MS * 1e6)

static atomic_bool compiling, progressed;
static void (*send_pulse)(void);

/*
 * A hung driver either sleeps or spins. While it sleeps, all the time counts. While a thread wants
 * a core, only the processor time that the process gets counts, so that a busy host lengthens the
 * deadline in proportion.
 */
static void beat(void *unused)
{
    (void)unused;
    for (double earned_ns = 0;;) {
        const double before_ns = host_cpu_ns();
        uv_sleep(WORKER_PULSE_MS);
        if (atomic_exchange(&progressed, false) || atomic_load(&compiling))
            continue;
        const double used_ns = host_cpu_ns() - before_ns;
        earned_ns += used_ns < PULSE_NS && process_wants_a_core() ? used_ns : PULSE_NS;
        if (earned_ns >= PULSE_NS) {
            earned_ns -= PULSE_NS;
            send_pulse();
        }
    }
}

void pulse_start(void (*send)(void))
{
    send_pulse = send;
    uv_thread_t thread;
    if (uv_thread_create(&thread, beat, NULL) != 0)
        abort();
}

void pulse_note_compiling(void)
{
    atomic_store(&compiling, true);
}

void pulse_note_progress(void)
{
    atomic_store(&compiling, false);
    atomic_store(&progressed, true);
}
