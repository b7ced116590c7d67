/* Which GPUs can run which kernels. Written by `gputraits table --format c`; do not edit.
 * C99 or C++, with no allocation, I/O or state. Include it in one source file: the data is static.
 */
#ifndef GPUTRAITS_TABLE_H
#define GPUTRAITS_TABLE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Anything but YES means "take the portable path". YES means tested, not guaranteed, unless this
 * table was written with --accept. */
enum gputraits_answer { GPUTRAITS_UNKNOWN, GPUTRAITS_NO, GPUTRAITS_YES };

/* What the evidence suggests where the answer is UNKNOWN. A YES or a NO has no outlook. */
enum gputraits_outlook { GPUTRAITS_NO_OUTLOOK, GPUTRAITS_UNLIKELY, GPUTRAITS_LIKELY };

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

/* All below is private, but for the four gputraits_lookup functions at the end. */

/* An answer and its outlook, from the worst. WITHHELD is an unknown that must not become likely. */
enum {
    GPUTRAITS_GRADE_NO,
    GPUTRAITS_GRADE_UNLIKELY,
    GPUTRAITS_GRADE_WITHHELD,
    GPUTRAITS_GRADE_OPEN,
    GPUTRAITS_GRADE_LIKELY,
    GPUTRAITS_GRADE_YES
};

/* The grades from a version on, four bits for each advice, by whether driver and OS are known. */
struct gputraits_step {
    uint64_t from, grades[4];
};

/* Each device is listed under its IDs, and under a hash of its name. Its steps are ranges and then
 * exceptions, which hold at their version alone. Strangers' word alone does not vouch for it. */
struct gputraits_device {
    uint32_t vendor, device;
    const char *api, *name, *driver, *os, *runtime;
    const struct gputraits_step *steps;
    uint32_t range_count, exception_count;
    uint8_t vouched;
};

/* A vendor's rows among the ID ranges and the names, and the architecture of all else. */
struct gputraits_vendor {
    uint32_t vendor, first_range, end_range, first_name, end_name, architecture;
};

struct gputraits_id_range {
    uint32_t first, last, architecture;
};

/* A name can fit the pattern only if it has all these pairs of letters. */
struct gputraits_name {
    uint64_t pairs;
    uint32_t architecture;
    const char *pattern;
};

/* Its rows among the rules' places. On a risky one, waiting is never likely to work. */
struct gputraits_architecture {
    uint32_t first_rule, end_rule, risky;
};

struct gputraits_rule {
    uint32_t advice, traits;
    uint8_t grade, published, by_architecture;
    uint32_t vendor, device, device_mask;
    const char *api, *name, *driver, *os;
    uint64_t from, below;
};

struct gputraits_family {
    uint64_t grades;
    uint32_t vendor;
    const char *api, *driver;
};

struct gputraits_need {
    uint32_t traits, wgsl_traits, waits;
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

static const struct gputraits_vendor gputraits_vendors[] = {
    /* @VENDORS@ */
};

static const struct gputraits_id_range gputraits_id_ranges[] = {
    /* @ID_RANGES@ */
};

static const struct gputraits_name gputraits_names[] = {
    /* @NAMES@ */
};

static const struct gputraits_architecture gputraits_architectures[] = {
    /* @ARCHITECTURES@ */
};

/* For each architecture, the rules that may fit it, in the order of precedence. */
static const uint16_t gputraits_rule_places[] = {
    /* @RULE_PLACES@ */
};

static const struct gputraits_rule gputraits_rules[] = {
    /* @RULES@ */
};

static const struct gputraits_family gputraits_families[] = {
    /* @FAMILIES@ */
};

static const struct gputraits_need gputraits_needs[] = {
    /* @NEEDS@ */
};

#define GPUTRAITS_COUNT(array) (sizeof(array) / sizeof *(array))

struct gputraits_key {
    char api[256], name[256], driver[256], os[256], runtime[256];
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
            if (!*++pattern)
                return 1;
            after_star = pattern;
            retry = text;
        } else if (*pattern == *text || (*pattern == '#' && *text >= '0' && *text <= '9')) {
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

/* Zero is none. */
static inline uint32_t gputraits_architecture_of(const struct gputraits_key *key)
{
    const struct gputraits_vendor *vendor = gputraits_vendors;
    while (vendor->vendor != key->vendor)
        if (++vendor == gputraits_vendors + GPUTRAITS_COUNT(gputraits_vendors))
            return 0;
    for (uint32_t i = vendor->first_range; key->device && i < vendor->end_range; i++) {
        const struct gputraits_id_range *range = &gputraits_id_ranges[i];
        if (key->device - range->first <= range->last - range->first)
            return range->architecture;
    }
    if (!*key->name)
        return vendor->architecture;
    uint64_t pairs = 0;
    for (const unsigned char *at = (const unsigned char *)key->name; at[1]; at++)
        pairs |= (uint64_t)1 << (at[0] * 9 + at[1]) % 64;
    for (uint32_t i = vendor->first_name; i < vendor->end_name; i++) {
        const struct gputraits_name *name = &gputraits_names[i];
        if (!(name->pairs & ~pairs) && gputraits_pattern(name->pattern, key->name))
            return name->architecture;
    }
    return vendor->architecture;
}

/* 0 if a rule cannot fit, 1 if it asks about something that is not known, and 2 if it fits. */
static inline int gputraits_fit(const struct gputraits_rule *rule, const struct gputraits_key *key,
                                uint32_t architecture)
{
    if ((rule->vendor && key->vendor && rule->vendor != key->vendor) ||
        (key->device && rule->device != (key->device & rule->device_mask)) ||
        (key->version &&
         (key->version < rule->from || (rule->below && key->version >= rule->below))) ||
        (*rule->api && gputraits_differ(rule->api, key->api)) ||
        (*rule->driver && *key->driver && gputraits_differ(rule->driver, key->driver)) ||
        (*rule->os && *key->os && gputraits_differ(rule->os, key->os)) ||
        (*rule->name && *key->name && !gputraits_pattern(rule->name, key->name)))
        return 0;
    const int maybe =
        (rule->by_architecture && !architecture) ||
        (rule->vendor && !key->vendor && !*rule->name) || (rule->device_mask && !key->device) ||
        ((rule->from || rule->below) && !key->version) || (*rule->driver && !*key->driver) ||
        (*rule->os && !*key->os) || (*rule->name && !*key->name);
    return 2 - maybe;
}

/* Evidence against outweighs evidence for. */
static inline int gputraits_weigh(int one, int other)
{
    const int lower = one < other ? one : other;
    return lower < GPUTRAITS_GRADE_OPEN ? lower : one + other - lower;
}

static inline int gputraits_grade_in(uint64_t grades, enum gputraits_advice advice)
{
    return (int)(grades >> 4 * advice & 15);
}

/* For an adapter that no listed device vouches for. */
static inline int gputraits_infer(const struct gputraits_key *key, enum gputraits_advice advice)
{
    const uint32_t number = gputraits_architecture_of(key);
    const struct gputraits_architecture *architecture = &gputraits_architectures[number];
    uint32_t open =
        *key->runtime ? gputraits_needs[advice].wgsl_traits : gputraits_needs[advice].traits;
    int grade = GPUTRAITS_GRADE_OPEN;
    for (uint32_t i = architecture->first_rule; open && i < architecture->end_rule; i++) {
        const struct gputraits_rule *rule = &gputraits_rules[gputraits_rule_places[i]];
        const uint32_t traits = rule->advice >> advice & 1 ? open : rule->traits & open;
        const int fit = traits ? gputraits_fit(rule, key, number) : 0;
        if (fit < 1 + rule->published)
            continue;
        if (rule->published)
            grade = gputraits_weigh(grade, rule->grade);
        else if (rule->grade == GPUTRAITS_GRADE_YES)
            open &= fit == 2 ? ~traits : open;
        else if (fit == 2)
            return rule->grade;
        else
            grade = GPUTRAITS_GRADE_WITHHELD;
    }
    if (!open)
        return gputraits_weigh(grade, GPUTRAITS_GRADE_YES);
    if (architecture->risky && gputraits_needs[advice].waits)
        grade = gputraits_weigh(grade, GPUTRAITS_GRADE_WITHHELD);
    for (size_t i = 0; i < GPUTRAITS_COUNT(gputraits_families); i++) {
        const struct gputraits_family *family = &gputraits_families[i];
        if (family->vendor == key->vendor && !gputraits_differ(family->driver, key->driver) &&
            !gputraits_differ(family->api, key->api))
            return gputraits_weigh(grade, gputraits_grade_in(family->grades, advice));
    }
    return grade;
}

/* The last of some steps that starts at or before a version; if there is none, the first. */
static inline const struct gputraits_step *gputraits_step_at(const struct gputraits_step *steps,
                                                             size_t count, uint64_t version)
{
    for (; count > 1; count -= count / 2)
        steps += count / 2 & (0 - (size_t)(steps[count / 2].from <= version));
    return steps;
}

/* A runtime's name alone stands for all of its versions. */
static inline int gputraits_runtime_allows(const char *asked, const char *known)
{
    if (!*asked)
        return !*known;
    const size_t length = strlen(asked);
    return !strncmp(asked, known, length) && (!known[length] || known[length] == ' ');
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

static inline int gputraits_grade(const struct gputraits_adapter *adapter, const char *runtime,
                                  enum gputraits_advice advice)
{
    struct gputraits_key key;
    key.vendor = adapter->vendor;
    key.device = adapter->vendor == 0x106b ? 0 : adapter->device; /* Apple's change with the OS. */
    gputraits_fold(adapter->name, key.name);
    const uint64_t place = gputraits_place(key.vendor, key.device, key.name);
    const size_t count = GPUTRAITS_COUNT(gputraits_places);
    size_t row = 0;
    for (size_t span = count; span > 1; span -= span / 2)
        row += span / 2 & (0 - (size_t)(gputraits_places[row + span / 2 - 1] < place));
    gputraits_fold(adapter->api, key.api);
    gputraits_fold(adapter->driver, key.driver);
    gputraits_fold(adapter->os, key.os);
    gputraits_fold(runtime, key.runtime);
    /* OpenGL's text starts with its own version, not the driver's. */
    key.version = gputraits_differ(key.api, "gl") ? gputraits_version(adapter->driver_info) : 0;

    /* The lowest grade prevails. Strangers can raise it only where no device is vouched for. */
    int vouched = 0, lowest = GPUTRAITS_GRADE_YES, strangers_best = GPUTRAITS_GRADE_OPEN;
    for (; row < count && gputraits_places[row] == place; row++) {
        const struct gputraits_device *known = &gputraits_devices[row];
        if ((key.vendor && key.vendor != known->vendor) ||
            (key.device && key.device != known->device) || gputraits_differ(key.api, known->api) ||
            (*key.driver && gputraits_differ(key.driver, known->driver)) ||
            (*key.os && gputraits_differ(key.os, known->os)) ||
            !gputraits_runtime_allows(key.runtime, known->runtime) ||
            ((*key.name || !key.vendor) && gputraits_differ(key.name, known->name)))
            continue;
        const struct gputraits_step *step = gputraits_step_at(known->steps + known->range_count,
                                                              known->exception_count, key.version);
        if (!known->exception_count || step->from != key.version)
            step = gputraits_step_at(known->steps, known->range_count, key.version);
        const int grade =
            gputraits_grade_in(step->grades[(*key.driver ? 0 : 1) + (*key.os ? 0 : 2)], advice);
        vouched |= known->vouched;
        if (!known->vouched && grade >= GPUTRAITS_GRADE_OPEN)
            strangers_best = gputraits_weigh(strangers_best, grade);
        else if (grade < lowest)
            lowest = grade;
    }
    if (vouched)
        return lowest;
    const int inferred = gputraits_weigh(gputraits_infer(&key, advice), strangers_best);
    return inferred < lowest ? inferred : lowest;
}

/* `runtime` is what your kernels pass through, as "wgpu 27.0.4"; null for direct Vulkan. */
static inline enum gputraits_answer gputraits_lookup_under(const struct gputraits_adapter *adapter,
                                                           const char *runtime,
                                                           enum gputraits_advice advice)
{
    const int grade = gputraits_grade(adapter, runtime, advice);
    if (grade == GPUTRAITS_GRADE_YES)
        return GPUTRAITS_YES;
    return grade == GPUTRAITS_GRADE_NO ? GPUTRAITS_NO : GPUTRAITS_UNKNOWN;
}

static inline enum gputraits_outlook
gputraits_lookup_outlook_under(const struct gputraits_adapter *adapter, const char *runtime,
                               enum gputraits_advice advice)
{
    const int grade = gputraits_grade(adapter, runtime, advice);
    if (grade == GPUTRAITS_GRADE_LIKELY)
        return GPUTRAITS_LIKELY;
    return grade == GPUTRAITS_GRADE_UNLIKELY ? GPUTRAITS_UNLIKELY : GPUTRAITS_NO_OUTLOOK;
}

static inline enum gputraits_answer gputraits_lookup(const struct gputraits_adapter *adapter,
                                                     enum gputraits_advice advice)
{
    return gputraits_lookup_under(adapter, NULL, advice);
}

static inline enum gputraits_outlook
gputraits_lookup_outlook(const struct gputraits_adapter *adapter, enum gputraits_advice advice)
{
    return gputraits_lookup_outlook_under(adapter, NULL, advice);
}

#endif
