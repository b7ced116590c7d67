/* How long a worker is waited for. */
#pragma once

enum { DEADLINE_TICK_MS = 50 };

/* Zeroed, it never passes. Times are in seconds. */
struct deadline {
    double silence_limit, overall_limit;
    double silence, overall;
    double vouched; /* by the worker's pulses, and not yet counted as silence */
};

/* How much of the time between two ticks counts against a worker. A late tick means that this
 * process was stopped or starved, and a host with more than one runnable thread for each core
 * gives a worker only a share of the rest. */
double deadline_charge(double elapsed, double load_per_core);

/* Takes a pulse. Time counts as silence only as far as pulses vouch for it. */
void deadline_vouch(struct deadline *deadline);

enum deadline_state { DEADLINE_AHEAD, DEADLINE_SILENT, DEADLINE_OVERDUE };

enum deadline_state deadline_advance(struct deadline *deadline, double charge);
