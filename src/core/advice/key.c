#include "advice/key.h"

#include "report/browser.h"

#include <string.h>

#define BEFORE_VERSION "llvm "
enum { BEFORE_VERSION_LENGTH = sizeof BEFORE_VERSION - 1 };

const char *key_fold(const char *text, struct arena *arena)
{
    char folded[KEY_MAX_TEXT + 1];
    size_t length = 0;
    for (; text && *text && length < KEY_MAX_TEXT; text++) {
        const bool in_version = strchr("0123456789.", *text) && length >= BEFORE_VERSION_LENGTH &&
                                memcmp(folded + length - BEFORE_VERSION_LENGTH, BEFORE_VERSION,
                                       BEFORE_VERSION_LENGTH) == 0;
        if (!in_version)
            folded[length++] = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
    }
    while (length && folded[length - 1] == ' ')
        length--;
    folded[length] = '\0';
    return arena_string(arena, folded);
}

static uint32_t id_or_zero(struct optional_id id)
{
    return id.known ? id.value : 0;
}

struct key key_of(const struct identity *identity, struct arena *arena)
{
    const uint32_t vendor = id_or_zero(identity->vendor_id);
    const bool or_direct = identity->printed_by_wgpu && !identity->runtime;
    return (struct key){
        .api = key_fold(identity->api, arena),
        .name = key_fold(identity->name, arena),
        .driver = key_fold(identity->driver_name, arena),
        .os = key_fold(identity->os, arena),
        .runtime = key_fold(or_direct ? "wgpu" : identity->runtime, arena),
        .or_direct = or_direct,
        .vendor = vendor,
        /* Apple's device IDs change with the OS, and one of them covers several chips. */
        .device = vendor == VENDOR_APPLE ? 0 : id_or_zero(identity->device_id),
        .driver_id = id_or_zero(identity->driver_id),
    };
}

const char *key_name_start(const struct key *key, bool *whole, struct arena *arena)
{
    const char *llvm = strstr(key->name, "llvm");
    const size_t length = llvm ? (size_t)(llvm - key->name) + strlen("llvm") : strlen(key->name);
    *whole = !llvm && length < KEY_MAX_TEXT / 2;
    return arena_prefix(arena, key->name, length);
}

int key_compare(const struct key *one, const struct key *other)
{
    if (one->vendor != other->vendor)
        return one->vendor < other->vendor ? -1 : 1;
    if (one->device != other->device)
        return one->device < other->device ? -1 : 1;
    int order = strcmp(one->name, other->name);
    order = order ? order : strcmp(one->api, other->api);
    order = order ? order : strcmp(one->driver, other->driver);
    order = order ? order : strcmp(one->os, other->os);
    order = order ? order : strcmp(one->runtime, other->runtime);
    return order ? order
                 : (one->driver_id > other->driver_id) - (one->driver_id < other->driver_id);
}

bool key_is_of_browser(const struct key *key)
{
    return strcmp(key->api, BROWSER_API) == 0;
}

bool key_names_driver(const struct key *key)
{
    return *key->driver || key->driver_id;
}

bool key_name_matches(const struct key *key, const char *pattern)
{
    const char *text = key->name, *after_star = NULL, *retry = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (*pattern == *text || (*pattern == '#' && *text >= '0' && *text <= '9')) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

bool key_name_is_generic(const struct key *key)
{
    const char *word = strstr(key->name, " graphics");
    return word && !strchr(word, '(') && !strpbrk(key->name, "0123456789");
}

bool key_seeks_ids(const struct key *asked)
{
    return asked->vendor && (asked->device || !*asked->name);
}

static bool text_allows(const char *asked, const char *known)
{
    return !*asked || strcmp(asked, known) == 0;
}

static bool id_allows(uint32_t asked, uint32_t known)
{
    return !asked || asked == known;
}

static bool runtime_allows(const struct key *asked, const char *known)
{
    const size_t length = strlen(asked->runtime);
    if (!length && key_is_of_browser(asked))
        return true;
    if (!length || !*known)
        return !*known && (!length || asked->or_direct);
    return strncmp(asked->runtime, known, length) == 0 && (!known[length] || known[length] == ' ');
}

bool key_could_mean(const struct key *asked, const struct key *known)
{
    if (!*asked->name && (!asked->vendor || asked->device != known->device))
        return false;
    return id_allows(asked->device, known->device) && id_allows(asked->vendor, known->vendor) &&
           id_allows(asked->driver_id, known->driver_id) && text_allows(asked->name, known->name) &&
           strcmp(asked->api, known->api) == 0 && text_allows(asked->driver, known->driver) &&
           text_allows(asked->os, known->os) && runtime_allows(asked, known->runtime);
}
