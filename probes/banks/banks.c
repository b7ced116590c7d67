/* Times loads from shared memory with neighbouring invocations ever further apart. */
#include "probes/banks/judge.h"
#include "probes/shared/stream.h"

struct sweep {
    struct series costs; /* as multiples of the cost at a stride of one */
    struct measurement unit, worst;
};

/*
 * Judging needs the powers of two, and one more than each. Stride zero is a broadcast. The thorough
 * level adds the other strides up to 64, to show the cost of common row widths.
 */
static bool is_swept(const struct probe *probe, uint32_t stride)
{
    const bool power = (stride & (stride - 1)) == 0, padded = ((stride - 1) & (stride - 2)) == 0;
    return power || padded || (probe->level == LEVEL_THOROUGH && stride <= 64);
}

static struct sweep sweep_strides(struct probe *probe, struct stream_meter *meter)
{
    struct sweep sweep = {.costs = {.axes = {"stride_words"}}};
    struct stream stream = {.access = STREAM_STRIDED_READ, .element_bytes = 4, .brief = true};
    for (; stream.stride <= STREAM_WIDEST_STRIDE && !gpu_failure(probe->gpu); stream.stride++) {
        if (!is_swept(probe, stream.stride))
            continue;
        const struct measurement byte = stream_measure(meter, stream);
        probe_add_point(probe, &sweep.costs,
                        (struct series_point){{stream.stride}, byte.ns, byte.spread});
        if (stream.stride == 1)
            sweep.unit = byte;
        if (byte.ns > sweep.worst.ns)
            sweep.worst = byte;
    }
    for (size_t i = 0; i < sweep.costs.count; i++)
        sweep.costs.points[i].value /= sweep.unit.ns;
    return sweep;
}

/* Other work on the machine could make the pattern once by chance, but hardly the same one twice.
 */
static struct trait confirmed_count(struct probe *probe, struct stream_meter *meter,
                                    const struct sweep *first)
{
    const struct trait count = banks_judge(&first->costs);
    if (count.status != TRAIT_MEASURED)
        return count;
    const struct sweep second = sweep_strides(probe, meter);
    const struct trait again = banks_judge(&second.costs);
    if (again.status != TRAIT_MEASURED || again.value != count.value)
        return trait_inconclusive("one sweep showed banks, and a second did not agree");
    return count;
}

void banks_probe(struct probe *probe)
{
    if (probe_skip_when_quick(probe))
        return;
    struct stream_meter *meter = stream_meter_create(probe);
    const struct sweep sweep = sweep_strides(probe, meter);
    probe_emit(probe, "banks.count", confirmed_count(probe, meter, &sweep));

    struct trait cost =
        trait_timed(probe, sweep.worst.ns / sweep.unit.ns,
                    sweep.worst.spread > sweep.unit.spread ? sweep.worst : sweep.unit);
    cost.series = sweep.costs;
    probe_emit(probe, "banks.conflict_cost", cost);
}
