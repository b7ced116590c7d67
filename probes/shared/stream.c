#include "probes/shared/stream.h"

#include "shared/stream16.comp.h"
#include "shared/stream4.comp.h"
#include "shared/stream8.comp.h"
#include "shared/stream_add.comp.h"
#include "stream_layout.h"

#include <assert.h>

enum {
    WORD_BYTES = sizeof(uint32_t),
    ROUND_BYTES = STREAM_LANES * ROUND_WORDS * WORD_BYTES,
    /* More workgroups than the largest GPUs run at once. */
    MOST_AT_ONCE = 4096,
    /* This many places at the widest stride fit in the 16 KiB that every adapter has. */
    STRIDED_PLACES = 32,
    /* Loads of adjacent words might be joined into a wider one, which conflicts differently. */
    STRIDED_SPACING = 3,
    /* Keeps every load of a row of invocations aligned as its first is. */
    ROW_BYTES = 128,
};

struct stream_meter {
    struct probe *probe;
    struct gpu_buffer *plan, *checksums;
    uint32_t *rounds;
    /* Of the stream being measured. */
    struct stream stream;
    struct stream_push push;
    uint32_t first_round_sum;
};

struct stream_meter *stream_meter_create(struct probe *probe)
{
    struct stream_meter *meter = arena_alloc(&probe->arena, 1, sizeof *meter);
    *meter = (struct stream_meter){
        .probe = probe,
        .plan = gpu_buffer(probe->gpu, STREAM_MOST_WORKGROUPS),
        .checksums = gpu_buffer(probe->gpu, STREAM_MOST_WORKGROUPS),
        .rounds = arena_alloc(&probe->arena, STREAM_MOST_WORKGROUPS, sizeof *meter->rounds),
    };
    return meter;
}

static bool is_atomic(struct stream stream)
{
    return stream.access == STREAM_ADD || stream.access == STREAM_CONTENDED_ADD;
}

static uint32_t spacing(struct stream stream)
{
    return stream.access == STREAM_STRIDED_READ ? STRIDED_SPACING
                                                : ROW_BYTES / stream.element_bytes;
}

struct gpu_kernel *stream_kernel(struct probe *probe, struct stream stream)
{
    const uint32_t accesses = ROUND_WORDS * WORD_BYTES / stream.element_bytes;
    const uint32_t elements = stream.access == STREAM_WRITE ? accesses * STREAM_LANES
                              : stream.access == STREAM_STRIDED_READ
                                  ? STRIDED_PLACES * STREAM_WIDEST_STRIDE
                                  : STREAM_LANES + (accesses - 1) * spacing(stream);
    const struct gpu_kernel_params params = {
        .code = is_atomic(stream)            ? &shared_stream_add_code
                : stream.element_bytes == 16 ? &shared_stream16_code
                : stream.element_bytes == 8  ? &shared_stream8_code
                                             : &shared_stream4_code,
        .local_size = {STREAM_LANES},
        .constants = {elements, stream.access == STREAM_WRITE, spacing(stream)},
    };
    return gpu_kernel(probe->gpu, &params);
}

/* Equal workgroups leave cores idle at the end, unless their number happens to suit the adapter.
 * Here each takes a fixed share of what is left (guided self-scheduling): the early, long ones
 * make the cost of starting vanish, and the late, short ones let all cores finish together. */
uint32_t stream_plan(uint32_t total, uint32_t fewest, uint32_t *rounds)
{
    uint32_t count = 0;
    for (uint32_t left = total; left; left -= rounds[count++]) {
        assert(count < STREAM_MOST_WORKGROUPS);
        rounds[count] = MINIMUM(left, MAXIMUM(fewest, left / MOST_AT_ONCE));
    }
    return count;
}

/*
 * The sum of what a workgroup loads in its first round. In a reading kernel every later round has
 * the same sum, since the invocations only trade places.
 */
static uint32_t first_round_sum(struct stream stream, struct stream_push push)
{
    const uint32_t width = stream.element_bytes / WORD_BYTES;
    uint32_t sum = 0;
    for (uint32_t lane = 0; lane < STREAM_LANES; lane++) {
        if (stream.access == STREAM_WRITE) {
            sum += stream_written(lane, lane % ROUND_WORDS);
            continue;
        }
        const uint32_t first = (lane & push.lane_mask) * push.stride;
        for (uint32_t word = 0; word < ROUND_WORDS; word++) {
            const uint32_t element = first + word / width * spacing(stream);
            sum += stream_datum(push.seed, element * width + word % width);
        }
    }
    return sum;
}

static uint32_t sum_below(uint64_t count)
{
    return (uint32_t)(count * (count - 1) / 2);
}

static uint32_t expected_checksum(const struct stream_meter *meter, uint32_t rounds)
{
    const uint32_t seed = meter->push.seed;
    if (is_atomic(meter->stream)) {
        const uint32_t counters = STREAM_COUNTERS * (meter->push.lane_mask + 1);
        const uint64_t additions = (uint64_t)rounds * STREAM_LANES * ROUND_WORDS / counters;
        return counters * seed * sum_below(additions + 1);
    }
    const uint32_t growth = meter->stream.access == STREAM_WRITE ? STREAM_LANES * seed : 0;
    return rounds * meter->first_round_sum + growth * sum_below(rounds);
}

/* Enough that filling the array is a small part of a workgroup's time. Conflicts make rounds up to
 * 32 times as long, and then fewer divide a sample more evenly. */
static uint32_t fewest_rounds(struct stream stream)
{
    return stream.access == STREAM_READ || stream.access == STREAM_WRITE ? 32 : 8;
}

static bool run_rounds(void *context, uint32_t total, struct gpu_time *time)
{
    struct stream_meter *meter = context;
    struct probe *probe = meter->probe;
    const uint32_t count = stream_plan(total, fewest_rounds(meter->stream), meter->rounds);
    gpu_write(probe->gpu, meter->plan, 0, count, meter->rounds);
    gpu_fill(probe->gpu, meter->checksums, 0, count, GPU_SENTINEL);
    gpu_dispatch(probe->gpu, &(struct gpu_dispatch){.kernel = stream_kernel(probe, meter->stream),
                                                    .buffers = {meter->plan, meter->checksums},
                                                    .workgroups = {count},
                                                    GPU_PUSH(meter->push)});
    const uint32_t *checksums = gpu_read(probe->gpu, meter->checksums, 0, count);
    if (!gpu_submit(probe->gpu, time))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t expected = GPU_SENTINEL + expected_checksum(meter, meter->rounds[i]);
        if (checksums[i] != expected)
            return probe_expect(probe, checksums[i], expected, "a workgroup's checksum");
    }
    return true;
}

struct measurement stream_measure(struct stream_meter *meter, struct stream stream)
{
    struct probe *probe = meter->probe;
    const bool strided = stream.access == STREAM_STRIDED_READ;
    const uint32_t places = stream.access == STREAM_CONTENDED_ADD ? 1
                            : strided                             ? STRIDED_PLACES
                                                                  : STREAM_LANES;
    assert(stream.stride <= STREAM_WIDEST_STRIDE);
    meter->stream = stream;
    meter->push = (struct stream_push){
        .seed = random_next(&probe->random) | 1,
        .lane_mask = places - 1,
        .turn = places / 2,
        .stride = strided ? stream.stride : 1,
    };
    meter->first_round_sum = first_round_sum(stream, meter->push);

    /* A driver that does not unroll spends more than ROUND_WORDS iterations on a round. */
    const uint32_t most_rounds = MINIMUM(probe->loop_limit / (4 * ROUND_WORDS), 1u << 14);
    const struct workload workload = {
        .run = run_rounds,
        .context = meter,
        .first_work = fewest_rounds(stream),
        .most_work = MAXIMUM(most_rounds, 1) * MOST_AT_ONCE,
        .brief = stream.brief,
    };
    stream_kernel(probe, stream);
    return measurement_per(measure(probe, &workload), ROUND_BYTES);
}
