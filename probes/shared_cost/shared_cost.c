/* What each way of using shared memory costs: narrow elements, atomics, latency and barriers. */
#include "probes/shared/stream.h"

#include "layout.h"
#include "shared_cost/chase.comp.h"
#include "shared_cost/exchange.comp.h"

enum { FIRST_ROUNDS = 16, MOST_ROUNDS = 1 << 20, USUAL_LOCAL_SIZE = 256 };

static const uint32_t element_sizes[] = {4, 8, 16};
static const uint32_t local_sizes[] = {32, 64, 128, USUAL_LOCAL_SIZE, 512, 1024};

static struct stream brief_stream(enum stream_access access, uint32_t element_bytes)
{
    return (struct stream){.access = access, .element_bytes = element_bytes, .brief = true};
}

static struct trait sweep_elements(struct probe *probe, struct stream_meter *meter,
                                   enum stream_access access)
{
    struct trait trait = {0};
    struct series series = {.axes = {"element_bytes"}};
    for (size_t i = 0; i < ARRAY_LENGTH(element_sizes); i++) {
        const struct measurement byte =
            stream_measure(meter, brief_stream(access, element_sizes[i]));
        probe_add_point(probe, &series,
                        (struct series_point){{element_sizes[i]}, 1 / byte.ns, byte.spread});
        if (i == 0)
            trait = trait_timed(probe, 1 / byte.ns, byte);
    }
    trait.series = series;
    return trait;
}

static struct trait atomic_rate(struct probe *probe, struct stream_meter *meter,
                                enum stream_access access)
{
    const struct measurement byte = stream_measure(meter, brief_stream(access, sizeof(u32)));
    return trait_timed(probe, 1 / (byte.ns * sizeof(u32)), byte);
}

/* A kernel of one workgroup in which each step waits for the last, so its time is a latency. */
struct chain {
    struct probe *probe;
    struct gpu_buffer *results;
    struct gpu_kernel *kernel;
    uint32_t lanes;
    uint32_t (*expected)(struct chain_push push, uint32_t lane);
};

static bool run_chain(void *context, uint32_t rounds, struct gpu_time *time)
{
    const struct chain *chain = context;
    struct probe *probe = chain->probe;
    const struct chain_push push = {1 + random_below(&probe->random, CHASE_WORDS - 1), rounds};
    gpu_fill(probe->gpu, chain->results, 0, chain->lanes, GPU_SENTINEL);
    gpu_dispatch(probe->gpu, &(struct gpu_dispatch){.kernel = chain->kernel,
                                                    .buffers = {chain->results},
                                                    GPU_PUSH(push)});
    const uint32_t *results = gpu_read(probe->gpu, chain->results, 0, chain->lanes);
    bool right = gpu_submit(probe->gpu, time);
    for (uint32_t lane = 0; right && lane < chain->lanes; lane++)
        right = probe_expect(probe, results[lane], chain->expected(push, lane),
                             "the value at the end of a chain");
    return right;
}

static struct measurement measure_chain(struct chain chain, uint32_t steps_in_round)
{
    const struct workload workload = {
        .run = run_chain,
        .context = &chain,
        .first_work = FIRST_ROUNDS,
        .most_work = MINIMUM(chain.probe->loop_limit / 2, MOST_ROUNDS),
        .brief = true,
    };
    return measurement_per(measure(chain.probe, &workload), steps_in_round);
}

static struct gpu_kernel *chase_kernel(struct probe *probe)
{
    return gpu_kernel(probe->gpu, &(struct gpu_kernel_params){.code = &shared_cost_chase_code});
}

static uint32_t chased(struct chain_push push, uint32_t lane)
{
    uint32_t place = lane, sum = 0;
    for (uint32_t i = 0; i < push.rounds; i++) {
        place = (place + CHASE_LOADS * push.seed) % CHASE_WORDS;
        sum += place + 1;
    }
    return sum;
}

static struct trait latency(struct probe *probe, struct gpu_buffer *results)
{
    const struct measurement load =
        measure_chain((struct chain){probe, results, chase_kernel(probe), 1, chased}, CHASE_LOADS);
    return trait_timed(probe, load.ns, load);
}

/*
 * Returns null for a local size that is not known to work. A size above the usual one may fail
 * although it is advertised, so it is used only if the local_size family has seen it run.
 */
static struct gpu_kernel *exchange_kernel(struct probe *probe, uint32_t lanes)
{
    const struct trait *largest = probe_earlier(probe, "local_size.max_invocations");
    const bool known = largest && largest->status == TRAIT_MEASURED;
    if (lanes > probe_local_size(probe, known ? (uint32_t)largest->value : USUAL_LOCAL_SIZE))
        return NULL;
    return gpu_kernel(probe->gpu, &(struct gpu_kernel_params){.code = &shared_cost_exchange_code,
                                                              .local_size = {lanes}});
}

static uint32_t exchanged(struct chain_push push, uint32_t lane)
{
    return scramble(lane) + EXCHANGES * push.rounds * push.seed;
}

static struct trait sweep_barriers(struct probe *probe, struct gpu_buffer *results)
{
    struct trait trait = trait_inconclusive("no workgroup of several invocations ran");
    struct series series = {.axes = {"local_size"}};
    for (size_t i = 0; i < ARRAY_LENGTH(local_sizes); i++) {
        const uint32_t lanes = local_sizes[i];
        struct gpu_kernel *kernel = exchange_kernel(probe, lanes);
        if (!kernel)
            break;
        const struct measurement exchange =
            measure_chain((struct chain){probe, results, kernel, lanes, exchanged}, EXCHANGES);
        probe_add_point(probe, &series,
                        (struct series_point){{lanes}, exchange.ns, exchange.spread});
        if (lanes <= USUAL_LOCAL_SIZE)
            trait = trait_timed(probe, exchange.ns, exchange);
    }
    trait.series = series;
    return trait;
}

void shared_cost_probe(struct probe *probe)
{
    if (probe_skip_when_quick(probe))
        return;
    for (size_t i = 0; i < ARRAY_LENGTH(element_sizes); i++) {
        stream_kernel(probe, brief_stream(STREAM_READ, element_sizes[i]));
        stream_kernel(probe, brief_stream(STREAM_WRITE, element_sizes[i]));
    }
    stream_kernel(probe, brief_stream(STREAM_ADD, sizeof(u32)));
    chase_kernel(probe);
    for (size_t i = 0; i < ARRAY_LENGTH(local_sizes); i++)
        exchange_kernel(probe, local_sizes[i]);

    struct stream_meter *meter = stream_meter_create(probe);
    struct gpu_buffer *results = gpu_buffer(probe->gpu, local_sizes[ARRAY_LENGTH(local_sizes) - 1]);
    probe_emit(probe, "shared_cost.read_gbps", sweep_elements(probe, meter, STREAM_READ));
    probe_emit(probe, "shared_cost.write_gbps", sweep_elements(probe, meter, STREAM_WRITE));
    probe_emit(probe, "shared_cost.atomic_gops", atomic_rate(probe, meter, STREAM_ADD));
    probe_emit(probe, "shared_cost.contended_atomic_gops",
               atomic_rate(probe, meter, STREAM_CONTENDED_ADD));
    probe_emit(probe, "shared_cost.latency_ns", latency(probe, results));
    probe_emit(probe, "shared_cost.barrier_ns", sweep_barriers(probe, results));
}
