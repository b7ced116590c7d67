/* Stands in for libFuzzer where the compiler has none: `HARNESS RUNS FILE...` runs each file, then
 * RUNS changed copies, the same ones every time. Nothing guides the changes. */
#include "fuzz.h"

#include "base/alloc.h"
#include "base/random.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_BYTES = 1 << 16, MOST_CHANGES = 3 };

static struct random generator;

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size)
{
    const uint32_t at = random_below(&generator, (uint32_t)size + 1);
    const uint32_t choice = random_below(&generator, 8);
    if (choice == 0)
        return at;
    if (choice < 4 && at < size) {
        memmove(data + at, data + at + 1, size - at - 1);
        return size - 1;
    }
    if (size == max_size)
        return size;
    memmove(data + at + 1, data + at, size - at);
    data[at] = (uint8_t)random_below(&generator, choice == 7 ? 256 : 128);
    return size + 1;
}

/* The input is in a file while it runs, so that a failure leaves it there. */
static void run(const char *kept_path, const uint8_t *data, size_t size)
{
    static FILE *kept;
    kept = kept ? freopen(kept_path, "wb", kept) : fopen(kept_path, "wb");
    EXPECT(kept && fwrite(data, 1, size, kept) == size && fflush(kept) == 0, kept_path);
    uint8_t *exact = memcpy(alloc_resize(NULL, size, 1), data, size);
    LLVMFuzzerTestOneInput(exact, size);
    free(exact);
}

int main(int count, char **arguments)
{
    EXPECT(count > 2, "usage: HARNESS RUNS FILE...");
    const size_t file_count = (size_t)count - 2, runs = strtoul(arguments[1], NULL, 10);
    char kept_path[4096];
    snprintf(kept_path, sizeof kept_path, "%s.input", arguments[0]);
    const char *seed = getenv("GPUTRAITS_SEED");
    if (!seed)
        seed = "1";
    generator = (struct random){strtoull(seed, NULL, 10)};
    printf("GPUTRAITS_SEED=%s\nOn failure, the input is in %s\n", seed, kept_path);
    fflush(stdout);
    for (size_t i = 0; i < file_count + runs; i++) {
        static uint8_t data[MAX_BYTES];
        const char *path = arguments[2 + i % file_count];
        FILE *file = fopen(path, "rb");
        EXPECT(file, path);
        size_t size = fread(data, 1, sizeof data, file);
        fclose(file);
        for (uint32_t left = i < file_count ? 0 : 1 + random_below(&generator, MOST_CHANGES); left;
             left--)
            size = LLVMFuzzerCustomMutator(data, size, sizeof data, random_next(&generator));
        run(kept_path, data, size);
    }
    remove(kept_path);
    return 0;
}
