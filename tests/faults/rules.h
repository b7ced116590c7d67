/* The faults that GPUTRAITS_FAULTS asks for; README.md gives the language. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_RULES = 32, MAX_SETTINGS = 16, MAX_CONSTANTS = 16, MAX_NAME = 256 };

struct rule {
    const char *fault;
    struct {
        const char *key, *value;
    } settings[MAX_SETTINGS];
    size_t count;
    atomic_uint matches;
};

struct kernel {
    char entry_point[MAX_NAME];
    uint32_t constants[MAX_CONSTANTS];
    bool varying;        /* its subgroup size */
    uint32_t asked_size; /* of its subgroups, or zero */
};

/* What is being done, and to what. */
struct event {
    const char *place;   /* a value of `at` */
    const char *adapter; /* the driver's own name for it */
    const struct kernel *kernel;
    bool indirect;
    uint32_t workgroups; /* along x, of a direct dispatch */
};

/* The next rule after `rule` (or the first, after null) that has this fault and applies now.
 * Asking counts as a match, so ask once for each event. */
const struct rule *next_rule(const struct rule *rule, const char *fault, const struct event *event);

#define EACH_RULE(rule, fault, event)                                                              \
    for (const struct rule *(rule) = NULL; ((rule) = next_rule(rule, fault, event));)

const char *rule_text(const struct rule *rule, const char *key, const char *otherwise);
double rule_number(const struct rule *rule, const char *key, double otherwise);
uint32_t rule_word(const struct rule *rule, const char *key, uint32_t otherwise);

/* Crashes, hangs, exits, prints or waits as the rules say. Tells whether the device is lost. */
bool interrupt(const struct event *event);

void sleep_ns(double ns);
