/* Times a plain and a tiled matrix multiply over the same sweep, and compares the best of each. */
#include "probes/tiling/multiplier.h"

enum { MOST_MATRIX_SIZE = 4096 };

/* At the smallest size, the slowest kernel takes about as long as this many fills of its input. */
enum { FILLS_PER_PRODUCT = 40 };

/* Even with no loop unrolled, a kernel runs fewer iterations than this times the matrix size. */
enum { ITERATIONS_PER_SIZE = 8 };

/*
 * Higher levels use more of this list, without the entries that do not fit the adapter. The first
 * fits any adapter, and is used to choose the size of the matrices. None has over 256 invocations,
 * since the kernels need many registers.
 */
static const struct blocking blockings[] = {
    {{16, 8}, 4}, {{8, 4}, 4},   {{8, 8}, 4},  {{16, 4}, 8}, {{16, 16}, 4}, {{16, 16}, 8},
    {{32, 8}, 8}, {{16, 16}, 1}, {{16, 8}, 8}, {{8, 8}, 8},  {{32, 8}, 4},  {{32, 4}, 8},
    {{8, 16}, 8}, {{8, 16}, 4},  {{8, 32}, 4}, {{8, 4}, 8},  {{16, 2}, 4},  {{16, 4}, 4},
    {{8, 8}, 2},  {{16, 16}, 2}, {{8, 8}, 1},  {{32, 8}, 1}, {{4, 8}, 4},   {{4, 4}, 4},
};

struct sweep {
    struct series gflops;
    struct blocking best;
    struct measurement at_best; /* all zero if no kernel worked */
};

static size_t blocking_count(const struct probe *probe)
{
    return BY_LEVEL(probe, 0, 8, ARRAY_LENGTH(blockings));
}

static uint32_t tile_columns(struct blocking blocking)
{
    return blocking.local_size[0] * COLUMNS_PER_INVOCATION;
}

static uint32_t tile_rows(struct blocking blocking)
{
    return blocking.local_size[1] * blocking.rows;
}

/* The largest tile needs 12 KiB of shared memory, which every adapter has. */
static bool fits(const struct probe *probe, struct blocking blocking)
{
    return blocking.local_size[0] * blocking.local_size[1] <= probe->limits->max_invocations;
}

static double gflops(const struct multiplier *multiplier, struct measurement measurement)
{
    const double size = multiplier->matrices.size;
    return 2 * size * size * size / measurement.ns;
}

static bool can_hold(const struct probe *probe, uint32_t size)
{
    /* Three matrices of this size, and those of all smaller sizes, take the room of four. */
    return size <= MOST_MATRIX_SIZE && size <= probe->loop_limit / ITERATIONS_PER_SIZE &&
           4 * (size_t)size * size <= gpu_affordable_words(probe->gpu);
}

/* Times a fill of the smallest matrices, to tell whether multiplying them would be safe. */
static bool is_fast_enough(struct multiplier *multiplier)
{
    const struct probe *probe = multiplier->probe;
    multiplier_resize(multiplier, LEAST_MATRIX_SIZE);
    for (int attempt = 0; attempt < 3; attempt++)
        if (FILLS_PER_PRODUCT * multiplier_fill(multiplier) <= 2 * probe->submission_limit_ns)
            return true;
    return false;
}

/*
 * Doubles the size for as long as a product is short. Each doubling makes it eight times as long,
 * and a much slower kernel than this one must still fit within the limit on a submission.
 */
static void choose_size(struct multiplier *multiplier)
{
    const struct probe *probe = multiplier->probe;
    const double short_ns = (probe->on_cpu ? BY_LEVEL(probe, 2, 2, 8) : 0.5) * MILLISECOND;
    for (;;) {
        const uint32_t size = multiplier->matrices.size;
        const struct measurement time = multiplier_time(multiplier, blockings[0], false, true);
        if (!time.samples || time.ns > short_ns || !can_hold(probe, 2 * size))
            return;
        multiplier_resize(multiplier, 2 * size);
    }
}

static struct sweep sweep_blockings(struct multiplier *multiplier, bool tiled)
{
    struct probe *probe = multiplier->probe;
    struct sweep sweep = {.gflops.axes = {"local_size_x", "local_size_y", "rows_per_invocation"}};
    for (size_t i = 0; i < blocking_count(probe); i++) {
        const struct blocking blocking = blockings[i];
        if (!fits(probe, blocking))
            continue;
        const struct measurement time = multiplier_time(multiplier, blocking, tiled, true);
        if (!time.samples)
            continue;
        probe_add_point(probe, &sweep.gflops,
                        (struct series_point){
                            .at = {blocking.local_size[0], blocking.local_size[1], blocking.rows},
                            .value = gflops(multiplier, time),
                            .spread = time.spread});
        if (!sweep.at_best.samples || time.ns < sweep.at_best.ns) {
            sweep.best = blocking;
            sweep.at_best = time;
        }
    }
    /* The least of several brief timings is biased low, so the winner is timed afresh. */
    if (sweep.at_best.samples)
        sweep.at_best = multiplier_time(multiplier, sweep.best, tiled, false);
    return sweep;
}

static struct trait throughput(const struct multiplier *multiplier, const struct sweep *sweep)
{
    struct probe *probe = multiplier->probe;
    struct trait trait = trait_timed(probe, gflops(multiplier, sweep->at_best), sweep->at_best);
    trait.series = sweep->gflops;
    if (!trait.noisy)
        trait.reason = TEXT(probe, "best at local size %ux%u, with %ux%u results each",
                            sweep->best.local_size[0], sweep->best.local_size[1],
                            COLUMNS_PER_INVOCATION, sweep->best.rows);
    return trait;
}

static void emit_figures(const struct multiplier *multiplier, const struct sweep *plain,
                         const struct sweep *tiled)
{
    struct probe *probe = multiplier->probe;
    struct measurement both = tiled->at_best;
    both.spread += plain->at_best.spread;
    probe_emit(probe, "tiling.speedup",
               trait_timed(probe, plain->at_best.ns / tiled->at_best.ns, both));
    probe_emit(probe, "tiling.plain_gflops", throughput(multiplier, plain));
    probe_emit(probe, "tiling.tiled_gflops", throughput(multiplier, tiled));
    probe_emit(probe, "tiling.best_local_size_x", trait_exact(tiled->best.local_size[0]));
    probe_emit(probe, "tiling.best_local_size_y", trait_exact(tiled->best.local_size[1]));
    probe_emit(probe, "tiling.best_tile_columns", trait_exact(tile_columns(tiled->best)));
    probe_emit(probe, "tiling.best_tile_rows", trait_exact(tile_rows(tiled->best)));
    probe_emit(probe, "tiling.matrix_size", trait_exact(multiplier->matrices.size));
}

void tiling_probe(struct probe *probe)
{
    if (probe_skip_when_quick(probe))
        return;
    if (!can_hold(probe, LEAST_MATRIX_SIZE)) {
        probe_emit_rest(probe, trait_inconclusive("the adapter's memory or loop cap is too small"));
        return;
    }
    struct multiplier multiplier;
    multiplier_init(&multiplier, probe);
    for (size_t i = 0; i < 2 * blocking_count(probe); i++) {
        const struct gpu_kernel_params params = multiply_kernel(blockings[i / 2], i % 2);
        if (fits(probe, blockings[i / 2]))
            gpu_kernel(probe->gpu, &params);
    }
    if (!is_fast_enough(&multiplier)) {
        probe_emit_rest(probe, trait_inconclusive(
                                   "the adapter is too slow to multiply matrices in a safe time"));
        return;
    }
    choose_size(&multiplier);
    const struct sweep plain = sweep_blockings(&multiplier, false);
    const struct sweep tiled = sweep_blockings(&multiplier, true);
    probe_emit(probe, "tiling.correct",
               tally_trait(probe, multiplier.checked, "a matrix multiply gives a wrong product"));
    if (plain.at_best.samples && tiled.at_best.samples)
        emit_figures(&multiplier, &plain, &tiled);
    else
        probe_emit_rest(probe, trait_inconclusive(
                                   "the plain or the tiled kernel gave no right product to time"));
}
