#include "advice/rule.h"

#include <string.h>

bool rule_excludes(const struct rule *rule, const struct architecture *architecture)
{
    return architecture &&
           ((rule->architectures && !(rule->architectures & architecture->bit)) ||
            (rule->when.vendor && !architecture_has_vendor(architecture, rule->when.vendor)));
}

bool rule_needs_architecture(const struct rule *rule)
{
    return rule->architectures && rule->kind != RULE_ADVISORY;
}

static enum fit narrow(enum fit fit, bool is_condition, bool known, bool met)
{
    if (!is_condition)
        return fit;
    return !known ? MINIMUM(fit, FIT_MAYBE) : met ? fit : FIT_NEVER;
}

enum fit rule_fits_device(const struct rule *rule, const struct key *key,
                          const struct architecture *architecture)
{
    const struct key *when = &rule->when;
    if (rule_excludes(rule, architecture) || (*when->api && strcmp(when->api, key->api) != 0))
        return FIT_NEVER;
    enum fit fit = narrow(FIT_SURE, rule_needs_architecture(rule), architecture, true);
    /* A name that fits says who the vendor is, where wgpu on Metal and ggml do not. */
    fit = narrow(fit, when->vendor && (key->vendor || !*when->name), key->vendor,
                 when->vendor == key->vendor);
    fit = narrow(fit, rule->device_mask, key->device,
                 when->device == (key->device & rule->device_mask));
    fit = narrow(fit, *when->driver, *key->driver, strcmp(when->driver, key->driver) == 0);
    fit = narrow(fit, *when->os, *key->os, strcmp(when->os, key->os) == 0);
    return narrow(fit, *when->name, *key->name, fit && key_name_matches(key, when->name));
}

enum fit rule_fits_version(const struct rule *rule, uint64_t order)
{
    return narrow(FIT_SURE, rule->from || rule->below, order,
                  order >= rule->from && (!rule->below || order < rule->below));
}
