/* run_diffuse SPIRV SPIN_CAP: runs examples/grid/diffuse.comp as docs/glsl.md says a host should,
 * and prints the status, the participants and how many cells differ from the CPU's. */
#include "gpu/gpu.h"
#include "instance/instance.h"

#include "common.h"
#include "gputraits/state.h"

#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 1 << 16, STEPS = 20, WORKGROUPS = 8192, MOST_CODE_WORDS = 1 << 16 };

static uint32_t code_words[MOST_CODE_WORDS], heat[2][CELLS];

static bool run(struct gpu *gpu, const struct gpu_code *code, uint32_t spin_cap)
{
    struct gpu_buffer *state = gpu_buffer(gpu, GT_STATE_WORDS), *ring = gpu_buffer(gpu, 2 * CELLS);
    for (uint32_t i = 0; i < CELLS; i++)
        heat[0][i] = scramble(i) >> 4;
    const uint32_t push[] = {CELLS, STEPS, spin_cap};
    gpu_write(gpu, ring, 0, CELLS, heat[0]);
    gpu_fill(gpu, state, 0, GT_STATE_WORDS, 0);
    gpu_dispatch(gpu, &(struct gpu_dispatch){
                          .kernel = gpu_kernel(gpu, &(struct gpu_kernel_params){.code = code}),
                          .buffers = {state, ring},
                          .workgroups = {WORKGROUPS},
                          GPU_PUSH(push)});
    const uint32_t *words = gpu_read(gpu, state, 0, GT_SPARE);
    const uint32_t *result = gpu_read(gpu, ring, STEPS % 2 * CELLS, CELLS);
    if (!gpu_submit(gpu, NULL))
        return false;

    for (int step = 0; step < STEPS; step++) {
        const uint32_t *from = heat[step % 2];
        for (int i = 0; i < CELLS; i++)
            heat[1 - step % 2][i] =
                (from[(i + CELLS - 1) % CELLS] + 2 * from[i] + from[(i + 1) % CELLS]) / 4;
    }
    unsigned wrong = 0;
    for (int i = 0; i < CELLS; i++)
        wrong += result[i] != heat[STEPS % 2][i];
    printf("%u %u %u\n", words[GT_STATUS], words[GT_PARTICIPANTS], wrong);
    return true;
}

int main(int argc, char **argv)
{
    FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    if (!file)
        return EXIT_FAILURE;
    const struct gpu_code code = {.entry_point = "main",
                                  .spirv = code_words,
                                  .bytes = fread(code_words, 1, sizeof code_words, file)};
    fclose(file);

    struct error error;
    struct gpu_instance *instance = gpu_instance_create(NULL, &error);
    struct gpu *gpu =
        instance ? gpu_adapter_open(instance, 0, &(struct gpu_params){0}, &error) : NULL;
    const bool ran = gpu && run(gpu, &code, (uint32_t)strtoul(argv[2], NULL, 10));
    if (!ran)
        fprintf(stderr, "%s\n", gpu ? gpu_failure_reason(gpu) : error.message);
    gpu_destroy(gpu);
    gpu_instance_destroy(instance);
    return ran ? EXIT_SUCCESS : EXIT_FAILURE;
}
