/* Tells the supervisor how long the driver has really had to answer; see run/protocol.h. */
#pragma once

/* Calls `send` from a thread of its own, for each WORKER_PULSE_MS in which the process was neither
 * stopped, nor waiting for a core, nor waiting for the driver's compiler. */
void pulse_start(void (*send)(void));

/* The main thread begins to wait for the compiler, which may be slow without being hung. */
void pulse_note_compiling(void);

/* The driver has answered. */
void pulse_note_progress(void);
