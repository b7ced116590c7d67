/* How fast shared memory is, and how much of it works. */
#include "probes/shared/check.h"
#include "probes/shared/stream.h"

#include "shared/size.comp.h"

enum { KIB = 1024, GUARANTEED_BYTES = 16 * KIB, MOST_RUNGS = 32, STIRS = 2 };

static struct check size_check(const struct probe *probe, uint32_t bytes, bool pressed)
{
    static const char *const steps[] = {"a word read back", "a value kept in registers", NULL};
    return (struct check){
        .kernel = {.code = &shared_size_code,
                   .local_size = {probe_local_size(probe, 256)},
                   .constants = {bytes / sizeof(uint32_t), pressed}},
        .argument = STIRS,
        .steps = steps,
        .at_limit = true,
    };
}

/* Each size runs without register pressure and then, above the quick level, with it. */
static uint32_t load_count(const struct probe *probe)
{
    return probe->level == LEVEL_QUICK ? 1 : 2;
}

/* The sizes to try, ascending to the advertised one. The quick level has that one alone, since
 * the writing kernel has by then used the 16 KiB that every adapter has. */
static uint32_t plan_ladder(const struct probe *probe, uint32_t *rungs)
{
    const uint32_t advertised = probe->limits->max_shared_bytes;
    const uint32_t step = MAXIMUM(probe->level == LEVEL_THOROUGH ? 4 * KIB : 16 * KIB,
                                  advertised / MOST_RUNGS / KIB * KIB + KIB);
    uint32_t count = 0;
    for (uint32_t bytes = GUARANTEED_BYTES; probe->level != LEVEL_QUICK && bytes < advertised;
         bytes += step)
        rungs[count++] = bytes;
    rungs[count++] = advertised;
    return count;
}

static struct tally try_size(struct probe *probe, struct gpu_buffer *record, uint32_t bytes)
{
    struct tally tally = {0};
    for (uint32_t pressed = 0; pressed < load_count(probe) && tally.grade != GRADE_FAILED;
         pressed++) {
        const struct check check = size_check(probe, bytes, pressed);
        const char *name = TEXT(probe, "%u bytes%s", bytes, pressed ? " and many registers" : "");
        tally_add(&tally, check_run(probe, record, &check, name));
    }
    return tally;
}

/* Climbs the ladder, and from the first size that fails bisects down to the last that worked. */
static void emit_sizes(struct probe *probe, const uint32_t *rungs, uint32_t count)
{
    struct gpu_buffer *record = check_buffer(probe);
    struct tally total = {0};
    uint32_t works = 0, fails = 0;
    for (uint32_t i = 0; (fails ? fails - works >= 2 * KIB : i < count) && !gpu_failure(probe->gpu);
         i++) {
        const uint32_t bytes = fails ? (works + fails) / 2 / KIB * KIB : rungs[i];
        const struct tally tally = try_size(probe, record, bytes);
        tally_add(&total, tally);
        if (tally.grade == GRADE_PASSED) {
            works = bytes;
            continue;
        }
        if (total.grade != GRADE_FAILED)
            break;
        fails = bytes;
        if (tally.grade == GRADE_FAILED)
            total.witness = tally.witness;
    }

    const struct trait verdict =
        tally_trait(probe, total, "a kernel within the advertised shared memory does not work");
    probe_emit(probe, "shared.max_bytes",
               verdict.status == TRAIT_INCONCLUSIVE ? verdict
               : works                              ? trait_exact(works)
                                                    : trait_inconclusive("no size worked"));
    probe_emit(probe, "shared.advertised_works", verdict);
}

static struct trait throughput(struct probe *probe, struct stream_meter *meter,
                               struct stream stream)
{
    const struct measurement byte = stream_measure(meter, stream);
    return trait_timed(probe, 1 / byte.ns, byte);
}

void shared_probe(struct probe *probe)
{
    const struct stream read = {.access = STREAM_READ, .element_bytes = 16};
    const struct stream write = {.access = STREAM_WRITE, .element_bytes = 16};
    stream_kernel(probe, read);
    stream_kernel(probe, write);
    uint32_t rungs[MOST_RUNGS + 1];
    const uint32_t count = plan_ladder(probe, rungs);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t pressed = 0; pressed < load_count(probe); pressed++) {
            const struct check check = size_check(probe, rungs[i], pressed);
            gpu_kernel(probe->gpu, &check.kernel);
        }
    }

    struct stream_meter *meter = stream_meter_create(probe);
    probe_emit(probe, "shared.read_gbps", throughput(probe, meter, read));
    probe_emit(probe, "shared.write_gbps", throughput(probe, meter, write));
    emit_sizes(probe, rungs, count);
}
