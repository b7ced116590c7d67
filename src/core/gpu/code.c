#include "gpu/gpu.h"

#include "base/alloc.h"
#include "base/inflate.h"

#include <string.h>

uint32_t *gpu_code_words(const struct gpu_code *code)
{
    uint32_t *words = alloc_zeroed(code->bytes, 1);
    if (!code->spirv)
        return words;
    if (code->deflated)
        inflate_embedded(code->spirv, words, code->bytes);
    else
        memcpy(words, code->spirv, code->bytes);
    return words;
}
