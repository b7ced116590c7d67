#include "report/plausible.h"

#include "probes/catalogue.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static long number_at(const char *time, size_t offset)
{
    return strtol(time + offset, NULL, 10);
}

static bool time_exists(const char *time)
{
    enum { YEAR = 0, MONTH = 5, DAY = 8, HOUR = 11, MINUTE = 14, SECOND = 17 };
    if (!report_time_is_valid(time))
        return false;
    const long year = number_at(time, YEAR), month = number_at(time, MONTH);
    const long day = number_at(time, DAY);
    const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    const long days[] = {31, leap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return month >= 1 && month <= 12 && day >= 1 && day <= days[month - 1] &&
           number_at(time, HOUR) < 24 && number_at(time, MINUTE) < 60 &&
           number_at(time, SECOND) < 60;
}

bool report_time_is_credible(const char *text)
{
    enum { LEEWAY_SECONDS = 30 * 24 * 60 * 60 };
    /* This machine's clock may be the wrong one, but it is no earlier than 2027-01-02. */
    const time_t earliest_now = 1798848000, now = time(NULL);
    char limit[REPORT_TIME_SIZE];
    report_format_time(MAXIMUM(now, earliest_now) + LEEWAY_SECONDS, limit);
    return time_exists(text) && strcmp(text, limit) <= 0;
}

/* The first of the named traits that was tried and did not pass; null if there is none. */
static const char *first_unmet(const char *const *names, const struct report_adapter *adapter)
{
    for (; names && *names; names++) {
        const struct trait *trait = trait_find(adapter->traits, adapter->trait_count, *names);
        if (trait && (trait->status == TRAIT_VIOLATED || trait->status == TRAIT_ERROR ||
                      trait->status == TRAIT_INCONCLUSIVE))
            return *names;
    }
    return NULL;
}

/* Why the trait cannot have its status; null if it can. */
static const char *status_objection(const struct trait *trait,
                                    const struct trait_declaration *declared)
{
    if (trait->failure && (trait->status == TRAIT_MEASURED || trait->status == TRAIT_SKIPPED ||
                           trait->status == TRAIT_UNSUPPORTED))
        return "a trait with this status has no failure";
    if (declared && declared->better != BETTER_HOLDS && trait->status == TRAIT_HOLDS)
        return "it is a figure, which is measured and never holds";
    if (declared && declared->better == BETTER_HOLDS && trait->status == TRAIT_MEASURED)
        return "it is a verdict, which holds or is violated and is never measured";
    return NULL;
}

static bool check_trait(const struct trait *trait, const struct report_adapter *adapter,
                        struct error *error)
{
    const struct trait_declaration *declared = catalogue_trait(trait->name);
    const char *objection = status_objection(trait, declared);
    if (objection)
        return FAIL(error, ERROR_INPUT, "traits.%s.status: %s", trait->name, objection);
    if (trait->status != TRAIT_HOLDS)
        return true;
    const char *part = declared ? first_unmet(declared->parts, adapter) : NULL;
    if (part)
        return FAIL(error, ERROR_INPUT, "traits.%s: it cannot hold while its part %s does not",
                    trait->name, part);
    /* A vague identity would pass for many. */
    const struct identity *identity = &adapter->adapter.identity;
    return identity->runtime ||
           (strcmp(identity->api, "vulkan") == 0 && identity->vendor_id.known &&
            identity->device_id.known) ||
           FAIL(error, ERROR_INPUT,
                "identity: a trait holds only on a probed adapter, which has a runtime, or else "
                "the api \"vulkan\", a "
                "vendor_id and a device_id");
}

bool report_check_probed(const struct report *report, struct error *error)
{
    if (!time_exists(report->started_at))
        return FAIL(error, ERROR_INPUT, "started_at: there is no such time as %s",
                    report->started_at);
    for (size_t i = 0; i < report->adapter_count; i++) {
        const struct report_adapter *adapter = &report->adapters[i];
        for (size_t j = 0; j < adapter->trait_count; j++) {
            struct error cause;
            if (!check_trait(&adapter->traits[j], adapter, &cause))
                return FAIL(error, ERROR_INPUT, "adapters[%zu].%s", i, cause.message);
        }
    }
    return true;
}

bool trait_is_implausible(const struct trait *trait, const struct report_adapter *adapter)
{
    const struct trait_declaration *declared = catalogue_trait(trait->name);
    return status_objection(trait, declared) ||
           (declared && trait->status == TRAIT_HOLDS &&
            (first_unmet(declared->parts, adapter) || first_unmet(declared->weaker, adapter)));
}

bool adapter_discount(struct report_adapter *adapter, bool every_pass)
{
    bool changed = false;
    for (size_t i = 0; i < adapter->trait_count; i++) {
        struct trait *trait = &adapter->traits[i];
        if (!(every_pass && trait->status == TRAIT_HOLDS) && !trait_is_implausible(trait, adapter))
            continue;
        trait->status = TRAIT_INCONCLUSIVE;
        trait->failure = FAILURE_NONE;
        trait->reason = every_pass ? "the report's time is impossible, so its passes do not count"
                                   : "the report gave a result here that no probe could give";
        changed = true;
    }
    return changed;
}

bool report_mark_unknown_passes(struct report *report)
{
    bool found = false;
    for (size_t i = 0; i < report->adapter_count; i++) {
        for (size_t j = 0; j < report->adapters[i].trait_count; j++) {
            struct trait *trait = &report->adapters[i].traits[j];
            const struct family *family = catalogue_family_of(trait->name);
            trait->uncounted = family && trait->status == TRAIT_HOLDS &&
                               (!trait->probe_version || trait->probe_version > family->version);
            found |= trait->uncounted;
        }
    }
    return found;
}

void report_discount(struct report *report)
{
    const bool misdated = !time_exists(report->started_at);
    if (misdated)
        report->started_at = "1970-01-01T00:00:00Z";
    for (size_t i = 0; i < report->adapter_count; i++)
        adapter_discount(&report->adapters[i], misdated);
}
