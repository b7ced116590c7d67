#include "probes/banks/judge.h"

#include "probes/common/measure.h"

#include <math.h>

enum { FEWEST_BANKS = 8 };
#define TOLERANCE 1.25

/* Not a number for a stride that was not tried, which then fails every comparison. */
static double cost_at(const struct series *costs, uint32_t stride)
{
    for (size_t i = 0; i < costs->count; i++)
        if (costs->points[i].at[0] == stride)
            return costs->points[i].value;
    return NAN;
}

static bool is_near(double first, double second)
{
    return first < second * TOLERANCE && second < first * TOLERANCE;
}

/*
 * Whether the costs fit this number of banks. Each doubling of the stride should double the cost
 * until all loads fall in one bank, and then change nothing. Cache lines give that shape too, but
 * only with banks is a stride of `banks` + 1 as cheap as a stride of one.
 */
static bool fits(const struct series *costs, uint32_t banks)
{
    const double full = cost_at(costs, banks);
    bool level = is_near(cost_at(costs, 2 * banks), full);
    for (uint32_t stride = 4 * banks; !isnan(cost_at(costs, stride)); stride *= 2)
        level &= is_near(cost_at(costs, stride), full);
    return level && is_near(2 * cost_at(costs, banks / 2), full) &&
           is_near(4 * cost_at(costs, banks / 4), full) &&
           is_near(cost_at(costs, banks + 1), cost_at(costs, 1));
}

struct trait banks_judge(const struct series *costs)
{
    double worst = 0;
    for (size_t i = 0; i < costs->count; i++) {
        if (costs->points[i].spread > NOISY_SPREAD)
            return trait_inconclusive(
                "the times were too noisy to show banks; try an idle machine");
        worst = MAXIMUM(worst, costs->points[i].value);
    }
    for (uint32_t banks = FEWEST_BANKS; !isnan(cost_at(costs, banks)); banks *= 2)
        if (fits(costs, banks))
            return trait_exact(banks);
    if (worst < cost_at(costs, 1) * TOLERANCE)
        return trait_unsupported("no stride is slower than another, so there is no sign of banks");
    return trait_inconclusive("some strides are slower, but not in the pattern that banks give");
}
