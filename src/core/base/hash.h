/* FNV-1a, with 64 bits. Databases hold these hashes, so they never change. */
#pragma once

#include <stdint.h>

/* Given the hash of one text, the hash of that text with another after it. */
static inline uint64_t hash_more(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    return hash;
}

static inline uint64_t hash_text(const char *text)
{
    return hash_more(UINT64_C(0xcbf29ce484222325), text);
}
