/* The host's side of chains.glsl. */
#include "probes/numeric/rate.h"

#include "probes/numeric/exercise.h"
#include "probes/numeric/layout.h"
#include "probes/numeric/number.h"

/* How an invocation's round is made. No count of steps shares a factor with the floats' cycle. */
struct weave {
    uint32_t chains, steps, fewest_rounds;
};

/* A GPU needs about a thousand instructions in a round, for the loop's own to vanish, and twice
 * that can overflow its instruction cache. Some GPUs need independent chains, and others lose a
 * little by them. A CPU driver would take seconds to compile so long a round. */
static const struct weave gpu_weaves[] = {{1, 511, 2}, {4, 127, 2}, {0}};
static const struct weave cpu_weaves[] = {{4, 13, 16}, {0}};
static const struct weave wgsl_weaves[] = {{WGSL_CHAINS, WGSL_STEPS, 8}, {0}};

/* The host runs each chain once, and only as far as some workgroup has. */
struct follower {
    struct arena *arena;
    const struct chain *chain;
    const struct weave *weave;
    uint32_t x[CHAIN_STARTS], y[CHAIN_STARTS];
    uint32_t *sums; /* of one chain from each start, by the rounds done */
    uint32_t count;
};

static uint32_t checksum(void *context, uint32_t rounds)
{
    struct follower *follower = context;
    const struct chain *chain = follower->chain;
    while (follower->count <= rounds) {
        uint32_t sum = 0, *x = follower->x, *y = follower->y;
        for (size_t i = 0; i < CHAIN_STARTS; i++) {
            sum += x[i] + 3 * y[i];
            for (uint32_t step = 0; step < follower->weave->steps; step++) {
                x[i] = chain->multiply_add(y[i], chain->forward, x[i]);
                y[i] = chain->multiply_add(x[i], chain->backward, y[i]);
            }
        }
        follower->sums = arena_grow(follower->arena, follower->sums, follower->count, sizeof sum);
        follower->sums[follower->count++] = sum;
    }
    return NUMERIC_LANES * advance_by(0, rounds) +
           NUMERIC_LANES / CHAIN_STARTS * follower->weave->chains * follower->sums[rounds];
}

static const struct weave *weaves_for(const struct probe *probe)
{
    return probe->features->wgsl ? wgsl_weaves : probe->on_cpu ? cpu_weaves : gpu_weaves;
}

static struct gpu_kernel_params kernel_params(const struct chain *chain, const struct weave *weave)
{
    return (struct gpu_kernel_params){.code = chain->code,
                                      .local_size = {NUMERIC_LANES},
                                      .constants = {weave->steps, weave->chains}};
}

void chain_prepare(struct probe *probe, const struct chain *chain, uint32_t needs)
{
    if (probe->level == LEVEL_QUICK || !numeric_is_offered(probe, needs))
        return;
    for (const struct weave *weave = weaves_for(probe); weave->chains; weave++) {
        const struct gpu_kernel_params params = kernel_params(chain, weave);
        gpu_kernel(probe->gpu, &params);
    }
}

static struct trait measure_weave(struct probe *probe, const struct chain *chain,
                                  const struct weave *weave, bool brief)
{
    const struct chain_push push = {random_next(&probe->random), chain->forward, chain->backward};
    struct follower follower = {.arena = &probe->arena, .chain = chain, .weave = weave};
    for (uint32_t i = 0; i < CHAIN_STARTS; i++) {
        follower.x[i] = chain->first_value(chain_start(push.seed, i, 0));
        follower.y[i] = chain->first_value(chain_start(push.seed, i, 1));
    }
    const struct rate rate = {
        .kernel = kernel_params(chain, weave),
        GPU_PUSH(push),
        .operations = 2.0 * weave->chains * weave->steps * NUMERIC_LANES * chain->operations,
        .iterations = weave->steps * (2 * weave->chains + 3),
        .fewest_rounds = weave->fewest_rounds,
        .brief = brief,
        .checksum = checksum,
        .context = &follower,
    };
    return rate_measure(probe, &rate);
}

struct trait chain_measure(struct probe *probe, const struct chain *chain)
{
    const struct weave *weave = weaves_for(probe);
    struct trait best = measure_weave(probe, chain, weave, false);
    while ((++weave)->chains)
        if (measure_weave(probe, chain, weave, true).value > best.value)
            best = measure_weave(probe, chain, weave, false);
    return best;
}

static uint32_t first_floats(uint32_t word)
{
    return float_chain_word(word >> 24, word >> 16 & 255);
}

/* The factor is the float 1 or -1. */
static uint32_t multiply_add_floats(uint32_t value, uint32_t by, uint32_t onto)
{
    return by >> 31 ? onto - value : onto + value;
}

/* With these factors a pair returns to its start in six steps, so it stays small and exact. */
struct chain chain_of_floats(const struct gpu_code *code, uint32_t components)
{
    return (struct chain){.code = code,
                          .operations = 2 * components,
                          .forward = number_encode(GPU_F32, 1),
                          .backward = number_encode(GPU_F32, -1),
                          .first_value = first_floats,
                          .multiply_add = multiply_add_floats};
}
