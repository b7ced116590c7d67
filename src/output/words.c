#include "output/words.h"

#include "report/browser.h"
#include "report/names.h"
#include "text/text.h"

#include <math.h>

const char *words_number(double number, struct arena *arena)
{
    if (!(number >= 100 && number < 1e15))
        return arena_format(arena, "%.3g", number);
    const double whole = round(number);
    if (whole < 1000)
        return arena_format(arena, "%.0f", whole);
    return arena_format(arena, "%s,%03.0f", words_number(floor(whole / 1000), arena),
                        fmod(whole, 1000));
}

const char *words_bytes(uint64_t bytes, struct arena *arena)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    if (!bytes)
        return "unknown";
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < ARRAY_LENGTH(units); unit++)
        size /= 1024;
    return arena_format(arena, "%s %s", words_number(size, arena), units[unit]);
}

const char *words_driver(const struct identity *identity, struct arena *arena)
{
    const char *name = identity->driver_name ? identity->driver_name : "unknown";
    const char *version = identity->driver_version;
    if (identity_is_from_browser(identity) && identity->driver_name)
        return arena_format(arena, "%s\"%s\" to the browser",
                            identity_is_self_declared(identity) ? "self-declared name, " : "",
                            name);
    return version ? arena_format(arena, "%s %s", name, version) : name;
}

const char *words_identity(const struct identity *identity, struct arena *arena)
{
    const char *parts[5];
    size_t count = 0;
    if (identity->type != ADAPTER_TYPE_UNKNOWN)
        parts[count++] = identity->type == ADAPTER_INTEGRATED ? "integrated (low power)"
                                                              : adapter_type_names[identity->type];
    if (identity->vendor_id.known && identity->device_id.known)
        parts[count++] =
            arena_format(arena, "%04x:%04x", identity->vendor_id.value, identity->device_id.value);
    const bool in_browser = identity_is_from_browser(identity) && identity->driver_name;
    parts[count++] =
        arena_format(arena, "%s%s", in_browser ? "" : "driver ", words_driver(identity, arena));
    if (identity->api)
        parts[count++] = identity->os ? arena_format(arena, "%s on %s", identity->api, identity->os)
                                      : identity->api;
    if (identity->runtime)
        parts[count++] = arena_format(arena, "through %s", identity->runtime);
    return text_list(parts, count, arena);
}

static const char *finding(const char *name, const struct trait *trait, struct arena *arena)
{
    static const char *const phrases[] = {
        [TRAIT_INCONCLUSIVE] = "is inconclusive", [TRAIT_HOLDS] = "needs probing again",
        [TRAIT_VIOLATED] = "is violated",         [TRAIT_MEASURED] = "has no verdict",
        [TRAIT_UNSUPPORTED] = "is unsupported",   [TRAIT_SKIPPED] = "was skipped",
        [TRAIT_ERROR] = "ended in an error",
    };
    if (advice_weigh(trait) == ANSWER_YES)
        return arena_format(arena, "a pass of %s proves nothing under this driver", name);
    if (trait && trait->status == TRAIT_UNSUPPORTED && trait->reason)
        return arena_format(arena, "%s is unsupported, as %s", name, trait->reason);
    return arena_format(arena, "%s %s", name,
                        !trait                                  ? "was not probed"
                        : trait->failure == FAILURE_HANG        ? "hung the adapter"
                        : trait->failure == FAILURE_DEVICE_LOST ? "lost the device"
                                                                : phrases[trait->status]);
}

const char *words_shortfall(const struct verdict *verdict, const struct report_adapter *adapter,
                            struct arena *arena)
{
    const char *name = verdict->because[0];
    const char *why = finding(name, trait_find(adapter->traits, adapter->trait_count, name), arena);
    return verdict->because_count > 1
               ? arena_format(arena, "%s (and %zu more)", why, verdict->because_count - 1)
               : why;
}

const char *words_features(const struct advertised *advertised, struct arena *arena)
{
    const char *text = NULL;
    bool known = false;
    for (size_t i = 0; i < FEATURE_COUNT; i++) {
        known |= advertised->features[i] != TRISTATE_UNKNOWN;
        if (advertised->features[i] == TRISTATE_YES)
            text = text ? arena_format(arena, "%s, %s", text, feature_names[i]) : feature_names[i];
    }
    return text || !known ? text : "none";
}

/* The command that reaches such an adapter. People paste it into a shell, so it holds none of a
 * report's own text. */
static const char *probe_command(const struct identity *identity, struct arena *arena)
{
    static const char *const apis[] = {"metal", "d3d12", "gl"};
    const int api = identity->api ? name_index(apis, ARRAY_LENGTH(apis), identity->api) : -1;
    if (api >= 0)
        return arena_format(arena, "gputraits probe --api %s", apis[api]);
    return identity->runtime && !identity_is_from_browser(identity)
               ? "gputraits probe --runtime wgpu"
               : "gputraits probe";
}

const char *words_repeat(const struct report *report, const struct identity *identity,
                         const char *only, struct arena *arena)
{
    return arena_format(arena, "%s --only %s --level %s --seed %u", probe_command(identity, arena),
                        only, level_names[report->level], report->seed);
}

enum style style_of_answer(enum answer answer)
{
    return answer == ANSWER_YES ? STYLE_GOOD : answer == ANSWER_NO ? STYLE_BAD : STYLE_DOUBT;
}
