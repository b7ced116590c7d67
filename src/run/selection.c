#include "run/selection.h"

#include "survey/schedule.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

/* In lower case, without the characters of `dropped`. */
static char *folded(const char *text, const char *dropped, struct arena *arena)
{
    char *copy = arena_alloc(arena, strlen(text) + 1, 1), *end = copy;
    for (; *text; text++)
        if (!strchr(dropped, *text))
            *end++ = (char)tolower((unsigned char)*text);
    return copy;
}

/* Reads hexadecimal numbers, divided by exactly these separators. */
static bool read_numbers(const char *text, const char *separators, unsigned long *numbers)
{
    for (;; separators++) {
        char *end = NULL;
        *numbers++ = strtoul(text, &end, 16);
        if (!isxdigit((unsigned char)*text) || *end != *separators)
            return false;
        if (!*end)
            return true;
        text = end + 1;
    }
}

static bool selected(const struct adapter *adapter, const char *selector, struct arena *arena)
{
    const size_t length = strlen(selector);
    if (length <= 2 && strspn(selector, "0123456789") == length)
        return length && strtoul(selector, NULL, 10) == adapter->local.index;

    unsigned long ids[2], wanted[4] = {0}, actual[4];
    if (read_numbers(selector, ":", ids))
        return ids[0] == adapter->identity.vendor_id.value &&
               ids[1] == adapter->identity.device_id.value;
    if (read_numbers(selector, ":.", &wanted[1]) || read_numbers(selector, "::.", wanted))
        return adapter->local.pci_address &&
               read_numbers(adapter->local.pci_address, "::.", actual) &&
               memcmp(wanted, actual, sizeof actual) == 0;

    /* nvidia-smi puts "GPU-" before a UUID. */
    const char *uuid = folded(selector + (strncmp(selector, "gpu-", 4) == 0 ? 4 : 0), "-", arena);
    return (adapter->local.uuid && strcmp(folded(adapter->local.uuid, "-", arena), uuid) == 0) ||
           strstr(folded(adapter->identity.name, SPACES, arena), selector);
}

bool adapter_selected(const struct adapter *adapter, const char *selector)
{
    struct arena arena = {0};
    const bool chosen = !selector || selected(adapter, folded(selector, SPACES, &arena), &arena);
    arena_finish(&arena);
    return chosen;
}

bool select_adapters(struct report *report, const char *selector, struct error *error)
{
    if (!selector)
        return true;
    /*
     * A report file records its adapters' indices only if it has a label. Otherwise positions
     * serve.
     */
    bool indexed = false;
    for (size_t i = 0; i < report->adapter_count; i++)
        indexed |= report->adapters[i].adapter.local.index != 0;
    struct report_adapter *chosen = NULL;
    size_t count = 0;
    const char *choices = "";
    for (size_t i = 0; i < report->adapter_count; i++) {
        struct adapter adapter = report->adapters[i].adapter;
        adapter.local.index = indexed ? adapter.local.index : (uint32_t)i;
        choices = arena_format(&report->arena, "%s%s%u: %.100s", choices, i ? "; " : "",
                               adapter.local.index, adapter.identity.name);
        if (!adapter_selected(&adapter, selector))
            continue;
        chosen = arena_grow(&report->arena, chosen, count, sizeof *chosen);
        chosen[count++] = report->adapters[i];
    }
    if (!count)
        return FAIL(error, ERROR_NO_ADAPTER, "no adapter matches '%s'; the adapters are %s",
                    selector, *choices ? choices : "none");
    report->adapters = chosen;
    report->adapter_count = count;
    return true;
}

bool expect_adapter(const struct report *report, const char *selector, struct error *error)
{
    struct report view = {.adapters = report->adapters, .adapter_count = report->adapter_count};
    const bool found = select_adapters(&view, selector, error);
    if (!found)
        error_prefix(error, "the expected adapter is absent");
    report_finish(&view);
    return found;
}

bool select_families(const char *text, struct name_list *families, struct arena *arena,
                     struct error *error)
{
    const char *known = catalogue_at(0)->name;
    for (size_t i = 1; i < catalogue_count(); i++)
        known = arena_format(arena, "%s, %s", known, catalogue_at(i)->name);

    family_set wanted = 0;
    for (text += strspn(text, "," SPACES); *text; text += strspn(text, "," SPACES)) {
        const size_t length = strcspn(text, "," SPACES);
        char *name = folded(arena_prefix(arena, text, length), "", arena);
        for (char *dash = name; (dash = strchr(dash, '-'));)
            *dash = '_';
        const family_set needed = families_for(name);
        if (!needed)
            return FAIL(error, ERROR_INPUT, "no family is called '%.*s'; the families are %s",
                        (int)length, text, known);
        wanted |= needed;
        text += length;
    }
    *families = families_names(wanted, arena);
    return families->count ||
           FAIL(error, ERROR_INPUT, "no family was named; the families are %s", known);
}
