#include "compare/pairing.h"

#include "advice/key.h"

#include <string.h>

/* Closer matches are made first. */
enum likeness { LIKENESS_SLOT, LIKENESS_DEVICE, LIKENESS_IDS, LIKENESS_NONE };

struct candidate {
    struct key key;
    const char *pci_address;
    bool has_ids, taken;
};

static struct candidate *candidates(const struct report *report, struct arena *arena)
{
    struct candidate *list = arena_alloc(arena, report->adapter_count, sizeof *list);
    for (size_t i = 0; i < report->adapter_count; i++) {
        const struct adapter *adapter = &report->adapters[i].adapter;
        list[i].key = key_of(&adapter->identity, arena);
        list[i].pci_address = adapter->local.pci_address;
        list[i].has_ids = adapter->identity.device_id.known && list[i].key.vendor &&
                          list[i].key.vendor != VENDOR_APPLE;
    }
    return list;
}

static enum likeness likeness(const struct candidate *one, const struct candidate *other)
{
    if (key_compare(&one->key, &other->key) == 0)
        return one->pci_address && other->pci_address &&
                       strcmp(one->pci_address, other->pci_address) == 0
                   ? LIKENESS_SLOT
                   : LIKENESS_DEVICE;
    /* Drivers reword their own names and their devices', and runtimes are updated. */
    struct key renamed = other->key;
    renamed.name = one->has_ids ? one->key.name : renamed.name;
    if (strncmp(one->key.runtime, renamed.runtime, strcspn(one->key.runtime, " ") + 1) == 0)
        renamed.runtime = one->key.runtime;
    renamed.driver = one->has_ids && one->key.driver_id ? one->key.driver : renamed.driver;
    return key_compare(&one->key, &renamed) == 0 ? LIKENESS_IDS : LIKENESS_NONE;
}

const struct report_adapter **pair_adapters(const struct report *before, const struct report *after,
                                            struct arena *arena)
{
    const struct report_adapter **partners =
        arena_alloc(arena, before->adapter_count, sizeof(struct report_adapter *));
    const struct candidate *earlier = candidates(before, arena);
    struct candidate *later = candidates(after, arena);
    for (enum likeness wanted = 0; wanted < LIKENESS_NONE; wanted++) {
        for (size_t i = 0; i < before->adapter_count; i++) {
            for (size_t j = 0; j < after->adapter_count && !partners[i]; j++) {
                if (later[j].taken || likeness(&earlier[i], &later[j]) > wanted)
                    continue;
                partners[i] = &after->adapters[j];
                later[j].taken = true;
            }
        }
    }
    return partners;
}
