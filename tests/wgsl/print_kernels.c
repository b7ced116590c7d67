/* print_kernels naga|standard: prints each kernel as a back end would compile it, or the reason why
 * it has no WGSL form. A form feed comes before each, and then its name on a line. */
#include "gpu/wgsl.h"

#include "every_kernel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc != 2)
        return EXIT_FAILURE;
    const enum wgsl_dialect dialect = strcmp(argv[1], "naga") == 0 ? WGSL_NAGA : WGSL_STANDARD;
    struct arena arena = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(codes); i++) {
        const struct gpu_kernel_params params = {
            .code = codes[i], .local_size = {64}, .constants = {2, 1, 1}};
        const char *source = wgsl_source(&params, dialect, &arena);
        printf("\f%s\n%s", codes[i]->entry_point, source ? source : codes[i]->wgsl.refusal);
    }
    arena_finish(&arena);
    return EXIT_SUCCESS;
}
