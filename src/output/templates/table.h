/* Which GPUs can run which kernels. Written by `gputraits table --format c`; do not edit.
 * C99 or C++, with no allocation, I/O or state. Include it in one source file: the data is static.
 */
#ifndef GPUTRAITS_TABLE_H
#define GPUTRAITS_TABLE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Anything but YES means "take the portable path". YES means tested, not guaranteed. */
enum gputraits_answer { GPUTRAITS_UNKNOWN, GPUTRAITS_NO, GPUTRAITS_YES };

enum gputraits_advice {
    /* @ADVICE@ */
};

/* Null, empty text or zero is "not known". */
struct gputraits_adapter {
    const char *api;         /* "vulkan", "metal", "d3d12" or "gl"; required */
    const char *name;        /* deviceName */
    const char *driver;      /* driverName */
    const char *driver_info; /* driverInfo, which holds the version */
    const char *os;          /* "linux", "windows", "macos" or "android" */
    uint32_t vendor, device;
};

/* All below is private, but for gputraits_lookup() at the end. */

/* The answers from a version on, a bit for each advice, by whether driver and OS are known. */
struct gputraits_step {
    uint64_t from;
    uint16_t yes[4], no[4];
};

/* Each device is listed under its IDs, and under a hash of its name. After its steps come
 * exceptions, which hold at their version alone, and only where the OS is not known. */
struct gputraits_device {
    uint32_t vendor, device;
    const char *api, *name, *driver, *os;
    const struct gputraits_step *steps;
    uint32_t step_count, count_with_exceptions;
};

struct gputraits_rule {
    enum gputraits_answer answer;
    uint32_t traits, vendor, device, device_mask;
    const char *api, *name, *driver, *os;
    uint64_t from, below;
};

/* @STEPS@ */

/* Where each of the next rows is listed, in order; apart from them, so that a search stays in
 * cache. */
static const uint64_t gputraits_places[] = {
    /* @PLACES@ */
};

static const struct gputraits_device gputraits_devices[] = {
    /* @DEVICES@ */
};

static const struct gputraits_rule gputraits_rules[] = {
    /* @RULES@ */
};

static const uint32_t gputraits_needs[] = {
    /* @NEEDS@ */
};

struct gputraits_key {
    char api[256], name[256], driver[256], os[256];
    uint32_t vendor, device;
    uint64_t version;
};

/* Lower case, without LLVM's version or final spaces. */
static inline void gputraits_fold(const char *text, char *folded)
{
    const size_t size = text ? strlen(text) : 0;
    const uint64_t ones = 0x0101010101010101, tops = ones << 7;
    size_t length = 0;
    /* Eight letters at a time, up to the first that could be the m of "llvm". */
    for (uint64_t word; length + 8 <= size && length + 8 <= 255; length += 8) {
        memcpy(&word, text + length, 8);
        const uint64_t low = word & ~tops;
        word |= ((low + ones * (128 - 'A')) & ~(low + ones * (127 - 'Z')) & ~word & tops) >> 2;
        if (((word ^ ones * 'm') - ones) & ~word & tops)
            break;
        memcpy(folded + length, &word, 8);
    }
    for (size_t i = length; i < size && length < 255; i++) {
        const unsigned char byte = (unsigned char)text[i];
        if (!((byte == '.' || byte - 48U < 10) && length >= 5 &&
              memcmp(folded + length - 5, "llvm ", 5) == 0))
            folded[length++] = (char)(byte | (byte - 65U < 26) << 5);
    }
    while (length && folded[length - 1] == ' ')
        length--;
    folded[length] = '\0';
}

/* Zero where the text does not start with a version that can be ordered. */
static inline uint64_t gputraits_version(const char *text)
{
    if (!text)
        return 0;
    if ((text[0] | 32) == 'm' && (text[1] | 32) == 'e' && (text[2] | 32) == 's' &&
        (text[3] | 32) == 'a' && text[4] == ' ')
        text += 5;
    uint64_t version = 0;
    int parts = 0;
    for (int more = 1; more && *text >= '0' && *text <= '9'; parts++) {
        uint64_t part = 0;
        for (; *text >= '0' && *text <= '9' && part < 32768; text++)
            part = part * 10 + (uint64_t)(*text - '0');
        if (part >= 32768 || parts == 4)
            return 0;
        version |= part << (47 - 15 * parts);
        more = *text == '.';
        const int quarter = more && text[1] == 'Q';
        text += more + quarter;
        if (quarter && part < 1000 && *text >= '0' && *text <= '9')
            return 0;
    }
    const int preview =
        *text == '~' || (*text == '-' && (!strncmp(text, "-devel", 6) || !strncmp(text, "-rc", 3)));
    return parts < 2 ? 0 : version | (preview ? 1 : 3);
}

static inline int gputraits_pattern(const char *pattern, const char *text)
{
    const char *after_star = NULL, *retry = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (*pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return 0;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

static inline int gputraits_differ(const char *one, const char *other)
{
    return *one != *other || strcmp(one, other) != 0;
}

/* For an adapter that is not listed. The rules stand in the order of precedence. */
static inline enum gputraits_answer gputraits_by_rules(const struct gputraits_key *key,
                                                       uint32_t open)
{
    int objection = 0;
    for (size_t i = 0; i < sizeof gputraits_rules / sizeof *gputraits_rules; i++) {
        const struct gputraits_rule *rule = &gputraits_rules[i];
        if (!(rule->traits & open) || *rule->api != *key->api ||
            (rule->vendor && key->vendor && rule->vendor != key->vendor) ||
            (key->device && rule->device != (key->device & rule->device_mask)) ||
            (key->version &&
             (key->version < rule->from || (rule->below && key->version >= rule->below))) ||
            (*rule->driver && *key->driver && gputraits_differ(rule->driver, key->driver)) ||
            (*rule->os && *key->os && gputraits_differ(rule->os, key->os)) ||
            (*rule->name && *key->name && !gputraits_pattern(rule->name, key->name)) ||
            gputraits_differ(rule->api, key->api))
            continue;
        if ((rule->vendor && !key->vendor && !*rule->name) || (rule->device_mask && !key->device) ||
            ((rule->from || rule->below) && !key->version) || (*rule->driver && !*key->driver) ||
            (*rule->os && !*key->os) || (*rule->name && !*key->name))
            objection |= rule->answer != GPUTRAITS_YES;
        else if (rule->answer != GPUTRAITS_YES)
            return rule->answer;
        else
            open &= ~rule->traits;
    }
    return open || objection ? GPUTRAITS_UNKNOWN : GPUTRAITS_YES;
}

static inline uint64_t gputraits_place(uint32_t vendor, uint32_t device, const char *name)
{
    if (vendor && (device || !*name))
        return (uint64_t)vendor << 32 | device;
    uint32_t hash = 0;
    for (; *name; name++)
        hash = hash * 33 + (unsigned char)*name;
    return hash;
}

static inline enum gputraits_answer gputraits_lookup(const struct gputraits_adapter *adapter,
                                                     enum gputraits_advice advice)
{
    struct gputraits_key key;
    key.vendor = adapter->vendor;
    key.device = adapter->vendor == 0x106b ? 0 : adapter->device; /* Apple's change with the OS. */
    gputraits_fold(adapter->name, key.name);
    const uint64_t place = gputraits_place(key.vendor, key.device, key.name);
    const size_t count = sizeof gputraits_places / sizeof *gputraits_places;
    size_t row = 0;
    for (size_t span = count; span > 1; span -= span / 2)
        row += span / 2 & (0 - (size_t)(gputraits_places[row + span / 2 - 1] < place));
    gputraits_fold(adapter->api, key.api);
    gputraits_fold(adapter->driver, key.driver);
    gputraits_fold(adapter->os, key.os);
    /* OpenGL's text starts with its own version, not the driver's. */
    key.version = gputraits_differ(key.api, "gl") ? gputraits_version(adapter->driver_info) : 0;

    /* NVIDIA's versions for Windows have two parts. */
    const int is_linux = !*key.os && key.version >> 17 & 32767 && !strcmp(key.driver, "nvidia");
    int found = 0, yes = 0xffff, no = 0;
    for (; row < count && gputraits_places[row] == place; row++) {
        const struct gputraits_device *known = &gputraits_devices[row];
        if ((key.vendor && key.vendor != known->vendor) ||
            (key.device && key.device != known->device) || gputraits_differ(key.api, known->api) ||
            (*key.driver && gputraits_differ(key.driver, known->driver)) ||
            (*key.os && gputraits_differ(key.os, known->os)) ||
            ((*key.name || !key.vendor) && gputraits_differ(key.name, known->name)))
            continue;
        const struct gputraits_step *step = &known->steps[known->step_count - 1];
        while (step->from > key.version)
            step--;
        const int has_os = *key.os || (is_linux && !strcmp(known->os, "linux"));
        for (size_t i = known->step_count; !has_os && i < known->count_with_exceptions; i++)
            if (known->steps[i].from == key.version)
                step = &known->steps[i];
        const int view = (*key.driver ? 0 : 1) + (has_os ? 0 : 2);
        found = 1;
        yes &= step->yes[view];
        no |= step->no[view];
    }
    if (!found)
        return gputraits_by_rules(&key, gputraits_needs[advice]);
    return no >> advice & 1 ? GPUTRAITS_NO : yes >> advice & 1 ? GPUTRAITS_YES : GPUTRAITS_UNKNOWN;
}

#endif
