#include "server/pool/terms.h"

#include <ctype.h>
#include <string.h>

/* Without spaces and punctuation, so that "rtx4090" is found in "RTX 4090". */
static const char *squeeze(const char *text, struct arena *arena)
{
    char *squeezed = arena_string(arena, text), *end = squeezed;
    for (; *text; text++)
        if (*text != ' ' && !ispunct((unsigned char)*text))
            *end++ = *text;
    *end = '\0';
    return squeezed;
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

struct terms terms_read(const char *text, struct arena *arena)
{
    struct terms terms = {0};
    char *rest = text ? arena_prefix(arena, text, KEY_MAX_TEXT) : NULL;
    for (const char *word; (word = strsep(&rest, " \t(),:"));) {
        word = key_fold(word, arena);
        word += strncmp(word, "0x", 2) == 0 ? 2 : 0;
        const char *squeezed = squeeze(word, arena);
        if (is_digit(*word) && strchr(word, '.'))
            name_list_add(&terms.versions, word, arena);
        else if (*word)
            name_list_add(&terms.words, *squeezed ? squeezed : word, arena);
    }
    return terms;
}

static const char *nicknames(const struct key *key)
{
    static const struct {
        const char *driver, *nicknames;
    } drivers[] = {
        {"llvmpipe", "lavapipe mesa"},
        {"radv", "amd mesa"},
        {"nvk", "nvidia mesa"},
        {"intel open-source mesa driver", "anv"},
        {"amd open-source driver", "amdvlk"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(drivers); i++)
        if (strcmp(drivers[i].driver, key->driver) == 0)
            return drivers[i].nicknames;
    return "";
}

const char *terms_device_text(const struct key *key, struct arena *arena)
{
    struct arena scratch = {0};
    const char *text =
        arena_format(arena, "%s %s %s %s %s %s %s %04x:%04x", key->name,
                     squeeze(key->name, &scratch), squeeze(key->driver, &scratch), nicknames(key),
                     key->os, key->api, key->runtime, key->vendor, key->device);
    arena_finish(&scratch);
    return text;
}

bool terms_fit_device(const struct terms *terms, const char *device_text)
{
    for (size_t i = 0; i < terms->words.count; i++)
        if (!strstr(device_text, terms->words.names[i]))
            return false;
    return true;
}

/* "25.0" is in "Mesa 25.0.7", but not in "125.0" or "25.01". */
static bool has_version(const char *text, const char *version)
{
    for (const char *found = text; found && (found = strcasestr(found, version)); found++)
        if ((found == text || (!is_digit(found[-1]) && found[-1] != '.')) &&
            !is_digit(found[strlen(version)]))
            return true;
    return false;
}

bool terms_fit_version(const struct terms *terms, const struct identity *identity)
{
    for (size_t i = 0; i < terms->versions.count; i++) {
        const char *version = terms->versions.names[i];
        if (!has_version(identity->driver_version, version) &&
            !has_version(identity->driver_info, version) && !has_version(identity->name, version) &&
            !has_version(identity->runtime, version))
            return false;
    }
    return true;
}
