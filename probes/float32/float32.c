/* Times 32-bit multiply-adds, which the narrower kinds of arithmetic are compared with. */
#include "probes/numeric/rate.h"

#include "float32/rate.comp.h"

void float32_probe(struct probe *probe)
{
    const struct chain chain = chain_of_floats(&float32_rate_code, 1);
    chain_prepare(probe, &chain, 0);
    if (!probe_skip_when_quick(probe))
        probe_emit(probe, "float32.gflops", chain_measure(probe, &chain));
}
