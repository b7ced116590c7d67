/* probe_without_fences FAMILY...: runs the families as on an adapter that takes only WGSL, and
 * prints each trait's name, status and reason. The kernels run in their SPIR-V form, so that the
 * fault layer can pick them by name. */
#include "instance/instance.h"
#include "probes/run.h"

#include "base/arena.h"
#include "report/names.h"

#include <stdio.h>
#include <stdlib.h>

struct results {
    struct arena arena;
    struct trait *traits;
    size_t count;
};

static void keep(void *context, const struct trait *trait)
{
    struct results *results = context;
    printf("%s\t%s\t%s\n", trait->name, trait_status_names[trait->status],
           trait->reason ? trait->reason : "");
    results->traits = arena_grow(&results->arena, results->traits, results->count, sizeof *trait);
    results->traits[results->count++] = trait_copy(trait, &results->arena);
}

int main(int argc, char **argv)
{
    struct error error;
    struct gpu_instance *instance = gpu_instance_create(NULL, &error);
    struct gpu *gpu =
        instance ? gpu_adapter_open(instance, 0, &(struct gpu_params){0}, &error) : NULL;
    if (!gpu) {
        fprintf(stderr, "%s\n", error.message);
        gpu_instance_destroy(instance);
        return EXIT_FAILURE;
    }
    struct gpu_features *features = (struct gpu_features *)gpu_features(gpu);
    features->wgsl = true;
    features->memory_model = false;

    struct results results = {0};
    for (int i = 1; i < argc; i++)
        probe_run(catalogue_family(argv[i]), &(struct probe_params){.gpu = gpu,
                                                                    .level = LEVEL_QUICK,
                                                                    .earlier = results.traits,
                                                                    .earlier_count = results.count,
                                                                    .emit = keep,
                                                                    .context = &results});
    arena_finish(&results.arena);
    gpu_destroy(gpu);
    gpu_instance_destroy(instance);
    return EXIT_SUCCESS;
}
