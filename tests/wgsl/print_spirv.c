/* print_spirv: prints each kernel's name and its SPIR-V in hexadecimal, as a driver is given it. */
#include "base/alloc.h"

#include "every_kernel.h"

#include <stdio.h>

int main(void)
{
    for (size_t i = 0; i < ARRAY_LENGTH(codes); i++) {
        uint32_t *words = gpu_code_words(codes[i]);
        printf("%s ", codes[i]->entry_point);
        for (size_t byte = 0; byte < codes[i]->bytes; byte++)
            printf("%02x", ((const unsigned char *)words)[byte]);
        putchar('\n');
        alloc_free(words);
    }
    return 0;
}
