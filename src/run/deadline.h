/*
 * How long a worker is waited for. One limit is on its silence, and another on the whole request.
 * Silence counts only while the worker sends pulses, which run/protocol.h describes.
 */
#pragma once

enum { DEADLINE_TICK_MS = 50 };

/* A zeroed deadline never passes. Times are in seconds. */
struct deadline {
    double silence_limit, overall_limit;
    double silence, overall;
    double vouched; /* time that pulses have reported, and that is not yet counted as silence */
};

/*
 * Returns how much of the time between two ticks counts against a worker. A late tick means that
 * this process was stopped or starved, so the delay is left out. The rest is divided by the load,
 * since a busy host gives the worker only a share of a core.
 */
double deadline_charge(double elapsed, double load_per_core);

/* Records a pulse, which lets another WORKER_PULSE_MS count as silence. */
void deadline_vouch(struct deadline *deadline);

enum deadline_state { DEADLINE_AHEAD, DEADLINE_SILENT, DEADLINE_OVERDUE };

enum deadline_state deadline_advance(struct deadline *deadline, double charge);
