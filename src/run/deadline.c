#include "run/deadline.h"

#include "base/macros.h"
#include "run/protocol.h"

/* In a container the load is the whole host's, so it must not stretch a deadline without end. */
#define MAX_STRETCH 4.0

double deadline_charge(double elapsed, double load_per_core)
{
    return MINIMUM(elapsed, 2 * DEADLINE_TICK_MS / 1e3) / CLAMP(load_per_core, 1, MAX_STRETCH);
}

/* At most two pulses are kept. If more piled up unread, the worker may have been waiting for us. */
void deadline_vouch(struct deadline *deadline)
{
    deadline->vouched =
        MINIMUM(deadline->vouched + WORKER_PULSE_MS / 1e3, 2 * WORKER_PULSE_MS / 1e3);
}

enum deadline_state deadline_advance(struct deadline *deadline, double charge)
{
    if (deadline->silence_limit == 0)
        return DEADLINE_AHEAD;
    const double silence = MINIMUM(charge, deadline->vouched);
    deadline->vouched -= silence;
    deadline->silence += silence;
    deadline->overall += charge;
    if (deadline->silence > deadline->silence_limit)
        return DEADLINE_SILENT;
    return deadline->overall > deadline->overall_limit ? DEADLINE_OVERDUE : DEADLINE_AHEAD;
}
