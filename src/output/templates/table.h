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

/* `gputraits table --traits` adds one of these for each name, such as
 * gputraits_trait_shared_ops_atomics or gputraits_figure_subgroup_width. */
struct gputraits_volume;

struct gputraits_trait {
    const struct gputraits_volume *volume;
};

struct gputraits_figure {
    const struct gputraits_volume *volume;
};

struct gputraits_reply {
    enum gputraits_answer answer;
    enum gputraits_outlook outlook;
};

/* What one run found. gputraits_lookup_range() tests all runs, so rely on that. */
struct gputraits_value {
    int known;
    double value;
};

/* All below is private, but for the gputraits_lookup functions, the traits and the figures. */

/* An answer and its outlook, from the worst. WITHHELD is an unknown that must not become likely. */
enum {
    GPUTRAITS_GRADE_NO,
    GPUTRAITS_GRADE_UNLIKELY,
    GPUTRAITS_GRADE_WITHHELD,
    GPUTRAITS_GRADE_OPEN,
    GPUTRAITS_GRADE_LIKELY,
    GPUTRAITS_GRADE_YES
};

/* The grades from a version on, four bits for each advice, by whether driver and OS are known.
 * For a figure, the first word has four grades for each of those cases: for values that lie inside
 * a range, astride it and outside, and for whether the value is given. The other
 * words are the lowest, the highest and the latest value. */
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

/* The rows about all advice, or about one trait. */
struct gputraits_volume {
    const uint64_t *places;
    const struct gputraits_device *devices;
    const struct gputraits_architecture *architectures;
    const uint16_t *rule_places;
    const struct gputraits_rule *rules;
    const struct gputraits_family *families;
    const struct gputraits_need *needs;
    size_t device_count, family_count;
};

#define GPUTRAITS_COUNT(array) (sizeof(array) / sizeof *(array))

static const struct gputraits_vendor gputraits_vendors[] = {
    /* @VENDORS@ */
};

static const struct gputraits_id_range gputraits_id_ranges[] = {
    /* @ID_RANGES@ */
};

static const struct gputraits_name gputraits_names[] = {
    /* @NAMES@ */
};

/* @VOLUME@ */
/* @STEPS@ */

/* Where each of the next rows is listed, in order; apart from them, so that a search stays in
 * cache. */
static const uint64_t gputraits_places_SUBJECT[] = {
    /* @PLACES@ */
};

static const struct gputraits_device gputraits_devices_SUBJECT[] = {
    /* @DEVICES@ */
};

static const struct gputraits_architecture gputraits_architectures_SUBJECT[] = {
    /* @ARCHITECTURES@ */
};

/* For each architecture, the rules that may fit it, in the order of precedence. This and the next
 * two end in an unused row, since an array cannot be empty. */
static const uint16_t gputraits_rule_places_SUBJECT[] = {
    /* @RULE_PLACES@ */
    0,
};

static const struct gputraits_rule gputraits_rules_SUBJECT[] = {
    /* @RULES@ */
    {0, 0, 0, 0, 0, 0, 0, 0, "", "", "", "", 0, 0},
};

static const struct gputraits_family gputraits_families_SUBJECT[] = {
    /* @FAMILIES@ */
    {0, 0, "", ""},
};

static const struct gputraits_need gputraits_needs_SUBJECT[] = {
    /* @NEEDS@ */
};

static const struct gputraits_volume gputraits_volume_SUBJECT = {
    gputraits_places_SUBJECT,
    gputraits_devices_SUBJECT,
    gputraits_architectures_SUBJECT,
    gputraits_rule_places_SUBJECT,
    gputraits_rules_SUBJECT,
    gputraits_families_SUBJECT,
    gputraits_needs_SUBJECT,
    GPUTRAITS_COUNT(gputraits_places_SUBJECT),
    GPUTRAITS_COUNT(gputraits_families_SUBJECT) - 1,
};
/* @END_VOLUME@ */

struct gputraits_key {
    char api[256], name[256], driver[256], os[256], runtime[256];
    uint32_t vendor, device;
    uint64_t version, place;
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

static inline int gputraits_grade_in(uint64_t grades, unsigned index)
{
    return (int)(grades >> 4 * index & 15);
}

/* For an adapter that no listed device vouches for. */
static inline int gputraits_infer(const struct gputraits_volume *volume,
                                  const struct gputraits_key *key, unsigned question)
{
    const uint32_t number = gputraits_architecture_of(key);
    const struct gputraits_architecture *architecture = &volume->architectures[number];
    uint32_t open =
        *key->runtime ? volume->needs[question].wgsl_traits : volume->needs[question].traits;
    int grade = GPUTRAITS_GRADE_OPEN;
    for (uint32_t i = architecture->first_rule; open && i < architecture->end_rule; i++) {
        const struct gputraits_rule *rule = &volume->rules[volume->rule_places[i]];
        const uint32_t traits = rule->advice >> question & 1 ? open : rule->traits & open;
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
    if (architecture->risky && volume->needs[question].waits)
        grade = gputraits_weigh(grade, GPUTRAITS_GRADE_WITHHELD);
    for (size_t i = 0; i < volume->family_count; i++) {
        const struct gputraits_family *family = &volume->families[i];
        if (family->vendor == key->vendor && !gputraits_differ(family->driver, key->driver) &&
            !gputraits_differ(family->api, key->api))
            return gputraits_weigh(grade, gputraits_grade_in(family->grades, question));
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

/* Fills the key, and gives the first row that could be at its place. */
static inline size_t gputraits_seek(const struct gputraits_volume *volume,
                                    const struct gputraits_adapter *adapter, const char *runtime,
                                    struct gputraits_key *key)
{
    key->vendor = adapter->vendor;
    key->device = adapter->vendor == 0x106b ? 0 : adapter->device; /* Apple's change with the OS. */
    gputraits_fold(adapter->name, key->name);
    const uint64_t place = key->place = gputraits_place(key->vendor, key->device, key->name);
    size_t row = 0;
    for (size_t span = volume->device_count; span > 1; span -= span / 2)
        row += span / 2 & (0 - (size_t)(volume->places[row + span / 2 - 1] < place));
    gputraits_fold(adapter->api, key->api);
    gputraits_fold(adapter->driver, key->driver);
    gputraits_fold(adapter->os, key->os);
    gputraits_fold(runtime, key->runtime);
    /* OpenGL's text starts with its own version, not the driver's. */
    key->version = gputraits_differ(key->api, "gl") ? gputraits_version(adapter->driver_info) : 0;
    return row;
}

/* The step of a listed device at the key's version, or null if the key cannot mean that device. */
static inline const struct gputraits_step *gputraits_step_for(const struct gputraits_device *known,
                                                              const struct gputraits_key *key)
{
    if ((key->vendor && key->vendor != known->vendor) ||
        (key->device && key->device != known->device) || gputraits_differ(key->api, known->api) ||
        (*key->driver && gputraits_differ(key->driver, known->driver)) ||
        (*key->os && gputraits_differ(key->os, known->os)) ||
        !gputraits_runtime_allows(key->runtime, known->runtime) ||
        ((*key->name || !key->vendor) && gputraits_differ(key->name, known->name)))
        return NULL;
    const struct gputraits_step *step =
        gputraits_step_at(known->steps + known->range_count, known->exception_count, key->version);
    return known->exception_count && step->from == key->version
               ? step
               : gputraits_step_at(known->steps, known->range_count, key->version);
}

static inline unsigned gputraits_view(const struct gputraits_key *key)
{
    return (*key->driver ? 0U : 1U) + (*key->os ? 0U : 2U);
}

static inline int gputraits_grade(const struct gputraits_volume *volume,
                                  const struct gputraits_adapter *adapter, const char *runtime,
                                  unsigned question)
{
    struct gputraits_key key;
    /* The lowest grade prevails. Strangers can raise it only where no device is vouched for. */
    int vouched = 0, lowest = GPUTRAITS_GRADE_YES, strangers_best = GPUTRAITS_GRADE_OPEN;
    for (size_t row = gputraits_seek(volume, adapter, runtime, &key);
         row < volume->device_count && volume->places[row] == key.place; row++) {
        const struct gputraits_device *known = &volume->devices[row];
        const struct gputraits_step *step = gputraits_step_for(known, &key);
        if (!step)
            continue;
        const int grade = gputraits_grade_in(step->grades[gputraits_view(&key)], question);
        vouched |= known->vouched;
        if (!known->vouched && grade >= GPUTRAITS_GRADE_OPEN)
            strangers_best = gputraits_weigh(strangers_best, grade);
        else if (grade < lowest)
            lowest = grade;
    }
    if (vouched)
        return lowest;
    const int inferred = gputraits_weigh(gputraits_infer(volume, &key, question), strangers_best);
    return inferred < lowest ? inferred : lowest;
}

static inline struct gputraits_reply gputraits_reply_of(int grade)
{
    const struct gputraits_reply reply = {
        grade == GPUTRAITS_GRADE_YES  ? GPUTRAITS_YES
        : grade == GPUTRAITS_GRADE_NO ? GPUTRAITS_NO
                                      : GPUTRAITS_UNKNOWN,
        grade == GPUTRAITS_GRADE_LIKELY     ? GPUTRAITS_LIKELY
        : grade == GPUTRAITS_GRADE_UNLIKELY ? GPUTRAITS_UNLIKELY
                                            : GPUTRAITS_NO_OUTLOOK,
    };
    return reply;
}

static inline double gputraits_number(uint64_t bits)
{
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* `runtime` is what your kernels pass through, as "wgpu 27.0.4"; null for direct Vulkan. */
static inline enum gputraits_answer gputraits_lookup_under(const struct gputraits_adapter *adapter,
                                                           const char *runtime,
                                                           enum gputraits_advice advice)
{
    const int grade = gputraits_grade(&gputraits_volume_advice, adapter, runtime, (unsigned)advice);
    return gputraits_reply_of(grade).answer;
}

static inline enum gputraits_outlook
gputraits_lookup_outlook_under(const struct gputraits_adapter *adapter, const char *runtime,
                               enum gputraits_advice advice)
{
    const int grade = gputraits_grade(&gputraits_volume_advice, adapter, runtime, (unsigned)advice);
    return gputraits_reply_of(grade).outlook;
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

/* Whether a trait holds. */
static inline struct gputraits_reply gputraits_lookup_trait(const struct gputraits_adapter *adapter,
                                                            const char *runtime,
                                                            struct gputraits_trait trait)
{
    return gputraits_reply_of(gputraits_grade(trait.volume, adapter, runtime, 0));
}

/* Whether a figure lies between two bounds, which count. Give HUGE_VAL or its negative for none. */
static inline struct gputraits_reply gputraits_lookup_range(const struct gputraits_adapter *adapter,
                                                            const char *runtime,
                                                            struct gputraits_figure figure,
                                                            double at_least, double at_most)
{
    const struct gputraits_volume *volume = figure.volume;
    struct gputraits_key key;
    int vouched = 0, lowest = GPUTRAITS_GRADE_YES, of_strangers = GPUTRAITS_GRADE_OPEN;
    for (size_t row = gputraits_seek(volume, adapter, runtime, &key);
         row < volume->device_count && volume->places[row] == key.place; row++) {
        const struct gputraits_step *step = gputraits_step_for(&volume->devices[row], &key);
        if (!step)
            continue;
        const double low = gputraits_number(step->grades[1]);
        const double high = gputraits_number(step->grades[2]);
        const unsigned lie = low >= at_least && high <= at_most ? 0U
                             : high < at_least || low > at_most ? 2U
                                                                : 1U;
        const int grade = gputraits_grade_in(step->grades[0], 4 * gputraits_view(&key) + lie);
        vouched |= volume->devices[row].vouched;
        if (!volume->devices[row].vouched)
            of_strangers = gputraits_weigh(of_strangers, grade);
        else if (grade < lowest)
            lowest = grade;
    }
    return gputraits_reply_of(vouched ? lowest : of_strangers);
}

/* The value of a figure, if it was measured on this device at this driver version. Every device
 * that the adapter could be must have the same. */
static inline struct gputraits_value gputraits_lookup_value(const struct gputraits_adapter *adapter,
                                                            const char *runtime,
                                                            struct gputraits_figure figure)
{
    const struct gputraits_volume *volume = figure.volume;
    struct gputraits_key key;
    /* Strangers' devices come first, and count only where none is vouched for. */
    int seen[2] = {0, 0}, agreed[2] = {1, 1};
    uint64_t bits[2] = {0, 0};
    for (size_t row = gputraits_seek(volume, adapter, runtime, &key);
         row < volume->device_count && volume->places[row] == key.place; row++) {
        const struct gputraits_step *step = gputraits_step_for(&volume->devices[row], &key);
        const int side = volume->devices[row].vouched != 0;
        if (!step)
            continue;
        const int grade = gputraits_grade_in(step->grades[0], 4 * gputraits_view(&key) + 3);
        agreed[side] &=
            grade == GPUTRAITS_GRADE_YES && (!seen[side] || bits[side] == step->grades[3]);
        seen[side] = 1;
        bits[side] = step->grades[3];
    }
    const int side = seen[1], known = seen[side] && agreed[side];
    const struct gputraits_value found = {known, known ? gputraits_number(bits[side]) : 0};
    return found;
}

/* @TRAITS@ */
#endif
