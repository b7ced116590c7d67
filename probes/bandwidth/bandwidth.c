/*
 * Times reads that cycle through a buffer so large that no word is still in a cache when it is
 * read.
 */
#include "probes/common/measure.h"

#include "bandwidth/blocks.comp.h"
#include "layout.h"

enum {
    MIB_WORDS = (1 << 20) / sizeof(u32),
    ROW_WORDS = ROW_BLOCKS * BLOCK_WORDS,
    MOST_ROWS = 65535,
    PILOT_GROWTH = 4,
    PILOT_WORDS = ROW_WORDS * PILOT_GROWTH * PILOT_GROWTH,
    /* Below this, the last cache of an ordinary adapter could hold much of the buffer. */
    FEWEST_WORDS = 32 * MIB_WORDS,
    MOST_WORDS = 2048 * MIB_WORDS,
};

struct reader {
    struct probe *probe;
    struct gpu_kernel *fill, *read;
    struct gpu_buffer *data, *checksums;
    struct block_push push;
};

static void dispatch(const struct reader *reader, struct gpu_kernel *kernel, uint32_t rows)
{
    gpu_dispatch(reader->probe->gpu,
                 &(struct gpu_dispatch){.kernel = kernel,
                                        .buffers = {reader->data, reader->checksums},
                                        .workgroups = {ROW_BLOCKS, rows},
                                        GPU_PUSH(reader->push)});
}

/* Makes a buffer of `words`, a power of two, and gives the time that filling it took. */
static double make_data(struct reader *reader, uint32_t words)
{
    struct gpu *gpu = reader->probe->gpu;
    struct gpu_time time = {0};
    reader->data = gpu_buffer(gpu, words);
    reader->push.block_mask = words / BLOCK_WORDS - 1;
    if (!gpu_submit(gpu, NULL))
        return 0;
    dispatch(reader, reader->fill, words / ROW_WORDS);
    return gpu_submit(gpu, &time) ? time.ns : 0;
}

static uint32_t block_sum(struct block_push push, uint32_t workgroup)
{
    const uint32_t first = ((push.first + workgroup) & push.block_mask) * BLOCK_WORDS;
    return (first * BLOCK_WORDS + BLOCK_WORDS / 2 * (BLOCK_WORDS - 1)) * push.seed;
}

static bool read_rows(void *context, uint32_t rows, struct gpu_time *time)
{
    struct reader *reader = context;
    struct probe *probe = reader->probe;
    gpu_fill(probe->gpu, reader->checksums, 0, CHECKSUMS, GPU_SENTINEL);
    dispatch(reader, reader->read, rows);
    const uint32_t *checksums = gpu_read(probe->gpu, reader->checksums, 0, CHECKSUMS);
    bool right = gpu_submit(probe->gpu, time);

    uint32_t added[CHECKSUMS] = {0};
    for (uint32_t workgroup = 0; workgroup < rows * ROW_BLOCKS; workgroup++)
        added[workgroup % CHECKSUMS] += block_sum(reader->push, workgroup) + 1;
    for (uint32_t i = 0; right && i < CHECKSUMS; i++)
        right = probe_expect(probe, checksums[i], GPU_SENTINEL + added[i], "the blocks' checksum");
    reader->push.first += rows * ROW_BLOCKS;
    return right;
}

/*
 * Whether filling `words` fits in one submission. `word_ns` has a margin of two, which the smallest
 * buffers may use up. A CPU adapter has no watchdog to fear.
 */
static bool is_safe(const struct probe *probe, uint32_t words, double word_ns)
{
    return probe->on_cpu || words * word_ns <= 2 * probe->submission_limit_ns;
}

/*
 * Estimates the time to fill a word, by filling small buffers. The real buffer is filled in one
 * submission, so this limits its size. The estimate is doubled, since a small buffer may have
 * stayed in a cache.
 */
static double time_filling(struct reader *reader)
{
    for (uint32_t words = ROW_WORDS;; words *= PILOT_GROWTH) {
        const double word_ns = 2 * make_data(reader, words) / words;
        if (words == PILOT_WORDS || !is_safe(reader->probe, words * PILOT_GROWTH, word_ns))
            return word_ns;
    }
}

static struct trait measure_reads(struct probe *probe)
{
    const size_t room = gpu_affordable_words(probe->gpu);
    if (room < FEWEST_WORDS + 2 * PILOT_WORDS)
        return trait_inconclusive("the adapter has no room for a buffer larger than a cache");

    struct gpu_kernel_params kernel = {.code = &bandwidth_blocks_code, .local_size = {BLOCK_LANES}};
    struct reader reader = {.probe = probe,
                            .read = gpu_kernel(probe->gpu, &kernel),
                            .checksums = gpu_buffer(probe->gpu, CHECKSUMS),
                            .push.seed = random_next(&probe->random) | 1};
    kernel.constants[0] = true;
    reader.fill = gpu_kernel(probe->gpu, &kernel);

    const double word_ns = time_filling(&reader);
    if (!is_safe(probe, FEWEST_WORDS, word_ns))
        return trait_inconclusive(
            "the adapter is too slow to fill a buffer larger than a cache in a safe time");
    uint32_t words = MOST_WORDS;
    while (words > FEWEST_WORDS &&
           (words + 2 * PILOT_WORDS > room || words * word_ns > probe->submission_limit_ns))
        words /= 2;
    make_data(&reader, words);

    const struct workload workload = {.run = read_rows, .context = &reader, .most_work = MOST_ROWS};
    const struct measurement byte =
        measurement_per(measure(probe, &workload), ROW_WORDS * sizeof(u32));
    struct trait trait = trait_timed(probe, 1 / byte.ns, byte);
    if (!trait.reason)
        trait.reason = TEXT(probe, "from a buffer of %u MiB", words / MIB_WORDS);
    return trait;
}

void bandwidth_probe(struct probe *probe)
{
    if (!probe_skip_when_quick(probe))
        probe_emit(probe, "bandwidth.read_gbps", measure_reads(probe));
}
