#include "rules.h"

#include "base/macros.h"
#include "fail.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Lists of words, with a space on both sides of each. */
static const char filters[] =
    " adapter kernel varying asked_size indirect least_grid from only mark after ";
static const char places[] = " enumerate device compile dispatch submit ";
static const struct {
    const char *name, *keys;
} faults[] = {
    {"crash", " at "},
    {"hang", " at "},
    {"spin", " at "},
    {"lose", " at "},
    {"exit", " at "},
    {"print", " at text end "},
    {"delay", " at ms "},
    {"vanish", ""},
    {"exhaust", ""},
    {"drop", ""},
    {"unorder", " stages "},
    {"corrupt", " binding value first words before "},
    {"push", " word value "},
    {"workgroups", " x y z add "},
    {"slow", " times log "},
    {"refuse", " memory "},
    {"specialize", " id value "},
    {"swap", " op to instruction "},
    {"remove", " op instruction "},
    {"literal", " old value instruction "},
    {"uninitialize", " "},
    {"limit", " invocations local_size workgroups shared_bytes storage_range subgroup_size "
              "min_subgroup_size subgroup_classes subgroups heap_mib allocation_mib least "},
    {"memory", " coherent ignore "},
    {"queues", " families each "},
    {"hide", " feature extension "},
    {"require", " extension "},
    {"matrix", " size a b c saturating "},
    {"version", " minor "},
    {"rename", " name type vendor device driver_version uuid "},
    {"timestamps", " scale backwards bits period wrap dozes "},
};

static struct rule rules[MAX_RULES];
static size_t rule_count;

/* A mistyped fault must not pass for a driver that works, nor for one that crashed. */
static _Noreturn void reject(const char *word)
{
    fprintf(stderr, "GPUTRAITS_FAULTS: runtime error: cannot use '%s'\n", word);
    _exit(1);
}

static bool listed(const char *list, const char *word)
{
    char spaced[64];
    snprintf(spaced, sizeof spaced, " %s ", word);
    return strstr(list, spaced) != NULL;
}

static char *unescape(char *text)
{
    char *to = text;
    for (const char *from = text; *from; from++) {
        if (from[0] == '%' && from[1] && from[2]) {
            *to++ = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
            from += 2;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
    return text;
}

static void parse_rule(char *text)
{
    char *rest = NULL;
    const char *fault = strtok_r(text, " ", &rest), *keys = NULL;
    if (!fault)
        return;
    for (size_t i = 0; i < ARRAY_LENGTH(faults); i++)
        if (strcmp(faults[i].name, fault) == 0)
            keys = faults[i].keys;
    if (!keys || rule_count == ARRAY_LENGTH(rules))
        reject(fault);
    struct rule *rule = &rules[rule_count++];
    rule->fault = fault;
    for (char *key; (key = strtok_r(NULL, " ", &rest)); rule->count++) {
        char *equals = strchr(key, '=');
        if (equals)
            *equals = '\0';
        bool known = listed(keys, key) || listed(filters, key) || strncmp(key, "constant", 8) == 0;
        if (!known || rule->count == MAX_SETTINGS)
            reject(key);
        rule->settings[rule->count].key = key;
        rule->settings[rule->count].value = equals ? unescape(equals + 1) : "1";
    }
    if (!listed(places, rule_text(rule, "at", "dispatch")))
        reject(rule_text(rule, "at", ""));
}

static void parse_rules(void)
{
    static char text[8192];
    const char *setting = getenv("GPUTRAITS_FAULTS");
    snprintf(text, sizeof text, "%s", setting ? setting : "");
    char *rest = NULL;
    for (char *rule = strtok_r(text, ";", &rest); rule; rule = strtok_r(NULL, ";", &rest))
        parse_rule(rule);
}

const char *rule_text(const struct rule *rule, const char *key, const char *otherwise)
{
    for (size_t i = 0; i < rule->count; i++)
        if (strcmp(rule->settings[i].key, key) == 0)
            return rule->settings[i].value;
    return otherwise;
}

double rule_number(const struct rule *rule, const char *key, double otherwise)
{
    const char *text = rule_text(rule, key, NULL);
    if (!text)
        return otherwise;
    char *end = NULL;
    double number = strtod(text, &end);
    if (end == text || *end)
        reject(text);
    return number;
}

uint32_t rule_word(const struct rule *rule, const char *key, uint32_t otherwise)
{
    return (uint32_t)(int64_t)rule_number(rule, key, otherwise);
}

static bool kernel_matches(const struct rule *rule, const struct kernel *kernel)
{
    const char *prefix = rule_text(rule, "kernel", NULL);
    if (prefix && (!kernel || strncmp(kernel->entry_point, prefix, strlen(prefix)) != 0))
        return false;
    if (kernel && (rule_word(rule, "varying", kernel->varying) != kernel->varying ||
                   rule_word(rule, "asked_size", kernel->asked_size) != kernel->asked_size))
        return false;
    for (size_t i = 0; i < rule->count; i++) {
        const char *key = rule->settings[i].key;
        if (strncmp(key, "constant", 8) != 0)
            continue;
        char *relation = NULL;
        unsigned long id = strtoul(key + 8, &relation, 10);
        if (id >= MAX_CONSTANTS)
            reject(key);
        if (!kernel)
            return false;
        uint32_t actual = kernel->constants[id], bound = rule_word(rule, key, 0);
        bool beyond = (*relation == '>' && actual > bound) || (*relation == '<' && actual < bound);
        if (actual != bound && !beyond)
            return false;
    }
    return true;
}

static bool applies(struct rule *rule, const struct event *event)
{
    const char *after = rule_text(rule, "after", NULL), *mark = rule_text(rule, "mark", NULL);
    if ((event->place && strcmp(event->place, rule_text(rule, "at", "dispatch")) != 0) ||
        !strstr(event->adapter, rule_text(rule, "adapter", "")) ||
        !kernel_matches(rule, event->kernel) ||
        rule_word(rule, "indirect", event->indirect) != event->indirect ||
        event->workgroups < rule_word(rule, "least_grid", 0) || (after && access(after, F_OK) != 0))
        return false;
    uint32_t match = atomic_fetch_add(&rule->matches, 1) + 1;
    if (match < rule_word(rule, "from", 1) || match != rule_word(rule, "only", match))
        return false;
    FILE *file = mark ? fopen(mark, "a") : NULL;
    if (file) {
        fprintf(file, "%d\n", getpid());
        fclose(file);
    }
    return true;
}

const struct rule *next_rule(const struct rule *rule, const char *fault, const struct event *event)
{
    static pthread_once_t parsed = PTHREAD_ONCE_INIT;
    pthread_once(&parsed, parse_rules);
    for (size_t i = rule ? (size_t)(rule - rules) + 1 : 0; i < rule_count; i++)
        if (strcmp(rules[i].fault, fault) == 0 && applies(&rules[i], event))
            return &rules[i];
    return NULL;
}

void sleep_ns(double ns)
{
    int64_t whole = (int64_t)MAXIMUM(ns, 0);
    nanosleep(&(struct timespec){whole / 1000000000, whole % 1000000000}, NULL);
}

bool interrupt(const struct event *event)
{
    EACH_RULE (rule, "print", event) {
        printf("%s%s", rule_text(rule, "text", "a word from the driver"),
               rule_text(rule, "end", "\n"));
        fflush(stdout);
    }
    EACH_RULE (rule, "delay", event)
        sleep_ns(rule_number(rule, "ms", 100) * 1e6);
    if (next_rule(NULL, "crash", event))
        crash();
    if (next_rule(NULL, "hang", event))
        hang();
    if (next_rule(NULL, "spin", event))
        for (;;)
            continue;
    if (next_rule(NULL, "exit", event))
        _exit(0);
    return next_rule(NULL, "lose", event) != NULL;
}
