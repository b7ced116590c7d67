#include "sql/verdicts.h"

#include "report/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *verdicts_format(const struct report_adapter *adapter, struct arena *arena)
{
    enum { ROOM_AFTER_NAME = 64 };
    size_t size = 1, length = 0;
    for (size_t i = 0; i < adapter->trait_count; i++)
        size += strlen(adapter->traits[i].name) + ROOM_AFTER_NAME;
    char *text = arena_alloc(arena, size, 1);
    for (size_t i = 0; i < adapter->trait_count; i++) {
        const struct trait *trait = &adapter->traits[i];
        if (trait->status != TRAIT_MEASURED && !trait->uncounted)
            length += (size_t)snprintf(text + length, size - length, "%s %s %s %u\n", trait->name,
                                       trait_status_names[trait->status],
                                       trait->failure ? failure_names[trait->failure] : "-",
                                       trait->probe_version);
    }
    return text;
}

static const char *take_word(char **rest)
{
    char *word = *rest;
    *rest += strcspn(word, " \n");
    if (**rest)
        *(*rest)++ = '\0';
    return word;
}

bool verdicts_parse(const char *text, struct report_adapter *adapter, struct arena *arena)
{
    for (char *rest = arena_string(arena, text); *rest;) {
        const char *name = take_word(&rest), *status_name = take_word(&rest);
        const char *failure_name = take_word(&rest), *version = take_word(&rest);
        const int status =
            name_index(trait_status_names, ARRAY_LENGTH(trait_status_names), status_name);
        const int failure =
            strcmp(failure_name, "-") == 0
                ? FAILURE_NONE
                : name_index(failure_names, ARRAY_LENGTH(failure_names), failure_name);
        if (status < 0 || failure < 0)
            return false;
        *report_new_trait(adapter, arena) =
            (struct trait){.name = name,
                           .status = (enum trait_status)status,
                           .failure = (enum failure)failure,
                           .probe_version = (uint32_t)strtoul(version, NULL, 10)};
    }
    return true;
}
