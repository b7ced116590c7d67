/* Pasted text, and the query for the adapter that it describes. */
#include "ask.h"
#include "fuzz.h"

#include "describe/describe.h"
#include "files/text_file.h"

#include <stdlib.h>
#include <string.h>

static void check_adapters(const struct description *description)
{
    EXPECT(description->count && description->count <= DESCRIBE_MAX_ADAPTERS, NULL);
    for (size_t i = 0; i < description->count; i++) {
        const struct described_adapter *adapter = &description->adapters[i];
        EXPECT(adapter->identity.api && *adapter->identity.api, NULL);
        EXPECT(adapter->identity.type <= ADAPTER_CPU, NULL);
        EXPECT(adapter->index.known == description->adapters->index.known, NULL);
        for (size_t j = 0; adapter->index.known && j < i; j++)
            EXPECT(adapter->index.value != description->adapters[j].index.value, NULL);
    }
}

void fuzz_one(const char *text, size_t length)
{
    struct description description;
    struct arena arena = {0};
    struct error error = {0};
    FILE *stream = fmemopen(piece_string((struct piece){text, length}, &arena), length, "rb");
    char *decoded = text_file_read_all(stream, DESCRIBE_MAX_BYTES, &error);
    fclose(stream);
    if (accepted(decoded, &error) &&
        accepted(describe_parse(decoded, strlen(decoded), &description, &arena, &error), &error)) {
        check_adapters(&description);
        ask_about(&description.adapters[description.count - 1].identity, NULL);
    }
    free(decoded);
    arena_finish(&arena);
}
