#include "compare/expectations.h"

#include "probes/catalogue.h"
#include "text/json_read.h"

#include <string.h>

enum { FORMAT_VERSION = 1, MAX_ENTRIES = 256 };

static const char format_name[] = "gputraits-expectations";

/* How closely `name` describes a trait; zero if it does not. */
static int closeness(const char *name, const char *trait)
{
    const size_t family_length = strcspn(trait, ".");
    if (strcmp(name, trait) == 0)
        return 3;
    if (strncmp(name, trait, family_length) == 0 && !name[family_length])
        return 2;
    return strcmp(name, "*") == 0;
}

static bool is_known(const char *name, const struct report *baseline)
{
    if (strcmp(name, "*") == 0 || catalogue_trait(name) || catalogue_family(name))
        return true;
    for (size_t i = 0; i < baseline->adapter_count; i++)
        for (size_t j = 0; j < baseline->adapters[i].trait_count; j++)
            if (closeness(name, baseline->adapters[i].traits[j].name))
                return true;
    return false;
}

static struct expectation read_entry(const struct json *object, struct arena *arena)
{
    struct expectation entry = {.name = arena_string(arena, object->key)};
    JSON_ALLOW_KEYS(object, "skip", "tolerance_percent", "reason");
    const bool has_skip = json_boolean(object, "skip", &entry.skip);
    entry.has_tolerance = json_number(object, "tolerance_percent", &entry.tolerance);
    entry.tolerance /= 100;
    entry.reason = json_string(object, "reason", arena);
    if (entry.tolerance < 0)
        json_fail(object, "tolerance_percent", "cannot be negative");
    if (entry.skip ? entry.has_tolerance : !has_skip && !entry.has_tolerance)
        json_fail(object, NULL, "give either 'skip' or 'tolerance_percent'");
    return entry;
}

bool expectations_parse(const char *text, size_t length, const struct report *baseline,
                        struct expectations *expectations, struct arena *arena, struct error *error)
{
    cJSON *document = json_parse(text, length, error);
    if (!document)
        return false;
    const struct json root = json_root(document, JSON_OBJECT, error);
    const char *format = json_string(&root, "format", arena);
    if (!format || strcmp(format, format_name) != 0)
        json_fail(&root, "format", "expected \"%s\"", format_name);
    if (json_uint32(&root, "format_version") != FORMAT_VERSION)
        json_fail(&root, "format_version", "this version of gputraits reads %d", FORMAT_VERSION);
    JSON_ALLOW_KEYS(&root, "$schema", "format", "format_version", "traits");

    *expectations = (struct expectations){
        .entries = arena_alloc(arena, MAX_ENTRIES, sizeof *expectations->entries)};
    const struct json traits = json_required(&root, "traits", JSON_OBJECT);
    for (struct json member = {0}; json_next(&traits, &member, JSON_OBJECT);) {
        if (expectations->count == MAX_ENTRIES)
            json_fail(&traits, NULL, "has more than %d entries", MAX_ENTRIES);
        else if (!is_known(member.key, baseline))
            json_fail(&member, NULL, "no such trait or family; 'gputraits traits' lists them");
        else
            expectations->entries[expectations->count++] = read_entry(&member, arena);
    }
    const bool ok = json_ok(&root);
    cJSON_Delete(document);
    return ok;
}

struct expectation expectation_for(const struct expectations *expectations, const char *trait)
{
    struct expectation closest = {0};
    int best = 0;
    for (size_t i = 0; expectations && i < expectations->count; i++) {
        const int found = closeness(expectations->entries[i].name, trait);
        if (found > best) {
            best = found;
            closest = expectations->entries[i];
        }
    }
    return closest;
}
