#include "probes/progress/engine.h"

#include "probes/common/calibration.h"

#include "progress/litmus_mergeable.comp.h"
#include "progress/litmus_separate.comp.h"

#include <assert.h>

void engine_init(struct engine *engine, struct probe *probe, uint32_t workgroups, bool mergeable,
                 bool lanes)
{
    const uint32_t local_size =
        MAXIMUM(rig_narrow_local_size(probe), lanes ? LITMUS_MAX_THREADS : 1);
    const uint32_t resident = rig_resident_workgroups(probe, 1);
    /* One thread's instances alone must be more than the adapter holds, if possible even merged. */
    const uint32_t grid = workgroups ? workgroups : MINIMUM(128 * resident, LITMUS_MOST_WORKGROUPS);
    *engine = (struct engine){
        .kernel = rig_kernel(
            probe, mergeable ? &progress_litmus_mergeable_code : &progress_litmus_separate_code,
            local_size, NULL),
        .workgroups = grid - grid % LITMUS_GRID_MULTIPLE,
        .fewest_workgroups = workgroups ? workgroups : MAXIMUM(8 * resident, LITMUS_GRID_MULTIPLE),
        .mergeable = mergeable,
        .batch = 1,
    };
    rig_init(&engine->rig, probe, (size_t)engine->workgroups * LITMUS_LOCATIONS);
}

void engine_prepare(struct engine *engine, struct engine_launch *prepared,
                    const struct litmus_program *program, uint32_t mapping)
{
    struct random *random = &engine->rig.probe->random;
    struct packed_test *packed = &prepared->packed;
    *packed = (struct packed_test){.threads = program->thread_count};
    for (uint32_t t = 0; t < program->thread_count; t++) {
        packed->lengths |= (uint32_t)program->threads[t].length << 8 * t;
        for (uint32_t pc = 0; pc < program->threads[t].length; pc++) {
            const struct litmus_instruction *instruction = &program->threads[t].code[pc];
            const uint32_t bits = instruction->location |
                                  (uint32_t)instruction->check << INSTRUCTION_CHECK |
                                  (uint32_t)instruction->jump << INSTRUCTION_JUMP |
                                  (uint32_t)instruction->stores << INSTRUCTION_STORES |
                                  (uint32_t)instruction->exchange << INSTRUCTION_EXCHANGE;
            packed->code[(t * LITMUS_MAX_LENGTH + pc) / 2] |= bits << pc % 2 * 16;
            packed->locations = MAXIMUM(packed->locations, instruction->location + 1u);
        }
    }
    const uint32_t workgroups = mapping == MAPPING_PLAIN ? packed->threads : engine->workgroups;
    const uint32_t instances = mapping == MAPPING_LANES ? workgroups : workgroups / packed->threads;
    if (mapping == MAPPING_RANDOM) {
        packed->multiplier = random_coprime(random, workgroups);
        packed->offset = random_below(random, workgroups);
    }
    prepared->launch = (struct launch){
        .kernel = engine->kernel,
        .workgroups = workgroups,
        .data_words = instances * packed->locations,
        .variant = mapping,
        .extra = packed,
        .extra_bytes = sizeof *packed,
    };
}

bool engine_calibrate(struct engine *engine)
{
    const struct litmus_program idle = {.thread_count = 1, .threads = {{.length = 1}}};
    struct engine_launch prepared;
    engine_prepare(engine, &prepared, &idle, MAPPING_ROUND_ROBIN);
    if (rig_calibrate(&engine->rig, &prepared.launch))
        return true;
    const uint32_t reached = engine->rig.calibrated_workgroups;
    if (!engine->rig.calibrated_kernel || reached < engine->fewest_workgroups)
        return false;
    engine->workgroups = reached - reached % LITMUS_GRID_MULTIPLE;
    return true;
}

bool engine_run(struct engine *engine, const struct engine_launch *launches, size_t count,
                struct budget budget, bool shared_budget, struct observation *observations)
{
    assert(count <= engine->batch);
    struct rig *rig = &engine->rig;
    const uint32_t *states[ENGINE_MOST_BATCH];
    size_t full_grids = 0;
    for (size_t i = 0; i < count; i++) {
        struct launch launch = launches[i].launch;
        launch.continues = shared_budget && i > 0;
        states[i] = rig_record(rig, &launch, budget);
        full_grids += launch.workgroups == engine->workgroups;
    }
    struct gpu_time time;
    if (!gpu_submit(rig->probe->gpu, &time))
        return false;
    for (size_t i = 0; i < count; i++) {
        observations[i] = rig_observation(rig, states[i], launches[i].launch.workgroups);
        observations[i].ns = time.ns;
        if (shared_budget && observations[i].ending != ENDED_WELL)
            return !gpu_failure(rig->probe->gpu);
    }
    /* Any launch of the next batch may be on the full grid, and may spend all that it can. */
    if (full_grids) {
        const double each_ns = time.ns / (double)full_grids + (shared_budget ? 0 : budget.total_ns);
        const double fitting = rig->probe->submission_limit_ns / each_ns / (shared_budget ? 2 : 1);
        engine->batch = (uint32_t)CLAMP(fitting, 1, MINIMUM(4 * engine->batch, ENGINE_MOST_BATCH));
    }
    return !gpu_failure(rig->probe->gpu);
}
