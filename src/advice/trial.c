#include "advice/trial.h"

#include "report/driver.h"

const char *const match_names[] = {
    [MATCH_NONE] = "none",
    [MATCH_FAMILY] = "family",
    [MATCH_DEVICE] = "device",
    [MATCH_EXACT] = "exact",
};

/* One question about one device, or about an identity that means none that is known. */
struct trial {
    struct key key;
    const struct version *version;
    const struct ruling *ruling;
    const struct device *device; /* without releases if none is known */
    size_t reach;                /* how many of its releases are not surely later than `version` */
    trait_set needs;
    trait_set open;               /* the needs that no override grants */
    const struct rule *granting;  /* an override that grants some */
    const struct rule *objecting; /* a rule that may apply, and would then forbid a yes */
};

bool finding_cites(const struct finding *finding, const struct record *record)
{
    if (finding->answer == ANSWER_UNKNOWN)
        return true;
    const struct weights *weights = &record->weights;
    return finding->because & (finding->answer == ANSWER_NO ? weights->violated : weights->holds);
}

static struct finding by_rule(const struct rule *rule, trait_set because)
{
    return (struct finding){.answer = rule->answer,
                            .match = MATCH_FAMILY,
                            .source = rule->is_override ? SOURCE_OVERRIDE : SOURCE_BUILTIN,
                            .gap = rule->answer == ANSWER_UNKNOWN ? GAP_OVERRIDE : GAP_NONE,
                            .contested = rule->answer == ANSWER_UNKNOWN,
                            .because = because,
                            .rule = rule};
}

static struct finding by_release(const struct trial *trial, const struct release *release,
                                 enum answer answer, trait_set because)
{
    struct finding finding = {
        .answer = answer,
        .match = version_is(&release->version, trial->version) ? MATCH_EXACT : MATCH_DEVICE,
        .because = because,
        .release = release,
    };
    const struct record *record = release->records;
    while (!finding_cites(&finding, record))
        record++;
    finding.source = record->source;
    /* A yes that needs the crowd's word for any trait is the crowd's. */
    trait_set covered = 0;
    for (size_t i = 0; answer == ANSWER_YES && i < release->record_count; i++)
        if (release->records[i].source != SOURCE_CROWD)
            covered |= release->records[i].weights.holds;
    if (answer == ANSWER_YES && because & ~covered)
        finding.source = SOURCE_CROWD;
    return finding;
}

static struct finding unknown(const struct trial *trial, const struct release *release,
                              enum gap gap, trait_set because)
{
    struct finding finding = {.source = SOURCE_NONE, .because = because};
    if (release)
        finding = by_release(trial, release, ANSWER_UNKNOWN, because);
    finding.gap = gap;
    finding.contested = gap == GAP_ERROR || gap == GAP_REGRESSION || gap == GAP_DISPUTED;
    return finding;
}

static enum fit fit_of(const struct trial *trial, const struct rule *rule)
{
    const enum fit by_version = rule_fits_version(rule, trial->version->order);
    const enum fit by_key = by_version ? rule_fits_key(rule, &trial->key) : FIT_NEVER;
    return MINIMUM(by_version, by_key);
}

/* Returns whether an override forbids a yes. */
static bool apply_overrides(struct trial *trial, struct finding *finding)
{
    for (size_t i = 0; i < trial->ruling->count; i++) {
        const struct rule *rule = trial->ruling->rules[i].rule;
        const trait_set traits = trial->ruling->rules[i].traits & trial->open;
        const enum fit fit = rule->is_override && traits ? fit_of(trial, rule) : FIT_NEVER;
        if (fit == FIT_SURE && rule->answer != ANSWER_YES) {
            *finding = by_rule(rule, traits);
            return true;
        }
        if (fit == FIT_SURE) {
            trial->open &= ~traits;
            trial->granting = rule;
        } else if (fit == FIT_MAYBE && rule->answer != ANSWER_YES) {
            trial->objecting = rule;
        }
    }
    return false;
}

/* How many of a device's releases have this order or a lower one. */
static size_t count_up_to(const struct device *device, uint64_t order)
{
    size_t low = 0, high = device->release_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (device->releases[middle].version.order <= order)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* For each trait, of the passes met so far, the one on the latest OS. Where that one does not
 * follow a violation of a lower order, none does. */
struct mending {
    const struct version *passes[KNOWLEDGE_MAX_TRAITS];
};

static trait_set mended_by(const struct trial *trial, const struct release *passed)
{
    const trait_set proven = passed->proven & trial->open;
    return proven && (!trial->version->order || version_reaches(&passed->version, trial->version))
               ? proven
               : 0;
}

static void add_mending(struct mending *mending, const struct release *passed, trait_set traits)
{
    for (; traits; traits &= traits - 1) {
        const struct version **pass = &mending->passes[__builtin_ctz(traits)];
        if (!*pass || (*pass)->os_order < passed->version.os_order)
            *pass = &passed->version;
    }
}

/* What is left of some violations after the passes of higher orders, and then after those from
 * `first` to `end`, which have the same. */
static trait_set standing(const struct trial *trial, const struct release *failed, trait_set left,
                          const struct mending *later, size_t first, size_t end)
{
    for (trait_set traits = left; traits; traits &= traits - 1) {
        const struct version *pass = later->passes[__builtin_ctz(traits)];
        if (pass && version_reaches(&failed->version, pass))
            left &= ~(traits & -traits);
    }
    for (size_t i = end; left && i-- > first;) {
        const struct release *passed = &trial->device->releases[i];
        if (version_reaches(&failed->version, &passed->version))
            left &= ~mended_by(trial, passed);
    }
    return left;
}

/* One walk from the latest order down, since a table asks at every version of the device. */
static bool find_earlier_violation(const struct trial *trial, trait_set unproven,
                                   struct finding *finding)
{
    const struct release *releases = trial->device->releases;
    struct mending later = {0};
    for (size_t first, end = trial->reach; unproven && end; end = first) {
        for (first = end - 1;
             first && releases[first - 1].version.order == releases[first].version.order;)
            first--;
        for (size_t i = end; i-- > first;) {
            const trait_set violated = standing(
                trial, &releases[i], releases[i].weights.violated & unproven, &later, first, end);
            if (violated) {
                *finding = by_release(trial, &releases[i], ANSWER_NO, violated);
                return true;
            }
        }
        for (size_t i = first; i < end; i++) {
            const trait_set mended = mended_by(trial, &releases[i]);
            add_mending(&later, &releases[i], mended);
            unproven &= ~mended | trial->device->lingering;
        }
    }
    return false;
}

static bool find_violation(const struct trial *trial, struct finding *finding)
{
    const struct release *releases = trial->device->releases;
    const uint64_t order = trial->version->order;
    trait_set unproven = trial->open & trial->device->violated;
    for (size_t i = count_up_to(trial->device, order); i-- && releases[i].version.order == order;) {
        if (!version_is(&releases[i].version, trial->version))
            continue;
        const trait_set violated = releases[i].weights.violated & trial->open;
        if (violated) {
            *finding = by_release(trial, &releases[i], ANSWER_NO, violated);
            return true;
        }
        unproven &= ~releases[i].proven;
    }
    return find_earlier_violation(trial, unproven, finding);
}

/* A pass refutes a rule only from within it: one from before the rule's versions does not. */
static trait_set refuted(const struct trial *trial, const struct rule *rule)
{
    const struct device *device = trial->device;
    trait_set proven = 0;
    if (!device->release_count || rule_fits_key(rule, &device->key) == FIT_NEVER)
        return 0;
    for (size_t i = 0; i < trial->reach; i++) {
        const struct release *release = &device->releases[i];
        if (version_reaches(&release->version, trial->version) &&
            rule_fits_version(rule, release->version.order) != FIT_NEVER)
            proven |= release->proven;
    }
    return proven;
}

static bool find_advisory(struct trial *trial, struct finding *finding)
{
    for (size_t i = 0; i < trial->ruling->count; i++) {
        const struct rule *rule = trial->ruling->rules[i].rule;
        trait_set traits = trial->ruling->rules[i].traits & trial->open;
        const enum fit fit = !rule->is_override && traits ? fit_of(trial, rule) : FIT_NEVER;
        if (fit == FIT_NEVER || !(traits &= ~refuted(trial, rule)))
            continue;
        if (fit == FIT_SURE) {
            *finding = by_rule(rule, traits);
            return true;
        }
        trial->objecting = rule;
    }
    return false;
}

/* Why no release passes on a yes, where none stands in the way either. */
static struct finding explain_absence(const struct trial *trial)
{
    const struct device *device = trial->device;
    if (!device->release_count)
        return unknown(trial, NULL, GAP_UNSEEN, trial->open);
    const struct release *nearest = &device->releases[MAXIMUM(trial->reach, 1) - 1], *passed = NULL;
    for (size_t i = 0; !passed && !(trial->open & ~device->held) && i < device->release_count;
         i++) {
        const struct weights *weights = &device->releases[i].weights;
        if (!(trial->open & (~weights->holds | weights->violated)))
            passed = &device->releases[i];
    }
    if (passed && passed->version.hides_driver)
        return unknown(trial, passed, GAP_HIDDEN, trial->open);
    const trait_set lacking = trial->open & (~nearest->weights.holds | nearest->weights.violated);
    if (lacking && !(lacking & ~nearest->weights.hinted) &&
        version_reaches(&nearest->version, trial->version))
        return unknown(trial, nearest, GAP_HINT, lacking);
    if (!passed || version_is(&nearest->version, trial->version))
        return unknown(trial, nearest, GAP_UNTESTED, lacking);
    const bool earlier = !version_may_reach(&passed->version, trial->version);
    return unknown(trial, passed, earlier ? GAP_EARLIER : GAP_VERSION, trial->open);
}

/* A yes is not carried towards a failure: the fault came in at some version between the two. */
static struct finding carry(const struct trial *trial, const struct release *passed)
{
    const struct release *end = trial->device->releases + trial->device->release_count;
    trait_set unconfirmed = trial->open;
    for (const struct release *later = passed + 1; unconfirmed && later < end; later++) {
        if (unconfirmed & later->weights.violated)
            return unknown(trial, later, GAP_REGRESSION, unconfirmed & later->weights.violated);
        if (unconfirmed & later->weights.disputed)
            return unknown(trial, later, GAP_DISPUTED, unconfirmed & later->weights.disputed);
        if (later->version.order > trial->version->order ||
            version_is(&later->version, trial->version))
            unconfirmed &= ~later->weights.holds;
    }
    return by_release(trial, passed, ANSWER_YES, trial->open);
}

/* The traits of a yes may come from several runs, but all from one release. */
static struct finding find_pass(const struct trial *trial)
{
    if (trial->open & ~trial->device->held && !(trial->open & trial->device->troubled))
        return explain_absence(trial);
    for (size_t i = trial->reach; i--;) {
        const struct release *release = &trial->device->releases[i];
        const struct weights *weights = &release->weights;
        const bool exact = version_is(&release->version, trial->version);
        const bool passed = !(trial->open & ~weights->holds);
        if (passed && exact)
            return by_release(trial, release, ANSWER_YES, trial->open);
        if (passed && version_reaches(&release->version, trial->version) &&
            !(trial->open & (weights->doubted | weights->violated)))
            return carry(trial, release);
        if (!exact && !trial->version->order)
            continue;
        if (trial->open & weights->disputed)
            return unknown(trial, release, GAP_DISPUTED, trial->open & weights->disputed);
        /* A probe is skipped after it took the machine down, or if what it needs is broken. */
        const trait_set troubled =
            trial->open & (weights->doubted | (weights->skipped & ~weights->holds));
        if (troubled)
            return unknown(trial, release, GAP_ERROR, troubled);
        if (trial->open & weights->violated)
            break;
    }
    return explain_absence(trial);
}

/* Their makers build these apart for each OS, so a later version may be another OS's. */
static bool differs_by_os(const struct key *key)
{
    return key->driver_id == DRIVER_NVIDIA || key->driver_id == DRIVER_AMD_PROPRIETARY ||
           key->driver_id == DRIVER_QUALCOMM || key->driver_id == DRIVER_ARM ||
           key->driver_id == DRIVER_IMAGINATION || key->driver_id == DRIVER_BROADCOM;
}

/* What the identity lacks for a pass of the device to be its own. */
static enum gap gap_in_view(const struct key *key, const struct view *view, enum match match)
{
    /* Versions of different drivers do not compare, and Mesa's drivers share theirs. Only a
     * driver too old to have a name can do without one. */
    if (!view->has_driver && (match != MATCH_EXACT || key_names_driver(key)))
        return GAP_DRIVER;
    if (!view->has_os && match != MATCH_EXACT && differs_by_os(key))
        return GAP_OS;
    return view->by_name && key_name_is_generic(key) ? GAP_GENERIC : GAP_NONE;
}

static struct finding judge(struct trial *trial, const struct view *view)
{
    struct finding finding;
    const uint64_t order = trial->version->order;
    trial->reach = count_up_to(trial->device, order ? order : UINT64_MAX);
    trial->open = trial->needs;
    if (apply_overrides(trial, &finding) || find_violation(trial, &finding) ||
        find_advisory(trial, &finding))
        return finding;
    finding =
        trial->open || !trial->granting ? find_pass(trial) : by_rule(trial->granting, trial->needs);
    const enum gap gap = gap_in_view(&trial->device->key, view, finding.match);
    if (finding.answer == ANSWER_YES && finding.release && gap)
        finding = unknown(trial, finding.release, gap, trial->open);
    if (trial->objecting) {
        if (finding.answer == ANSWER_YES)
            finding = unknown(trial, finding.release, GAP_RULE, trial->needs);
        finding.contested = true;
        /* An identity that says little could fall under many rules, which are not worth naming. */
        if (finding.gap == GAP_RULE || trial->objecting->is_override ||
            (*trial->objecting->when.name && *trial->key.name))
            finding.rule = trial->objecting;
    } else if (finding.answer == ANSWER_YES && trial->granting) {
        finding.source = SOURCE_OVERRIDE;
        finding.rule = trial->granting;
    }
    return finding;
}

struct finding trial_of_device(const struct device *device, const struct view *view,
                               trait_set needs)
{
    struct trial trial = {.key = device->key,
                          .version = &view->version,
                          .ruling = &device->ruling,
                          .device = device,
                          .needs = needs};
    if (!view->has_driver)
        trial.key.driver = "";
    if (!view->has_os)
        trial.key.os = "";
    if (view->by_name && key_name_is_generic(&device->key))
        trial.key.device = 0;
    const struct finding finding = judge(&trial, view);
    /* An override's yes would otherwise go to whatever name a stranger gave its IDs. */
    if (finding.answer == ANSWER_YES && !device->vouched)
        return unknown(&trial, NULL, GAP_UNTESTED, needs);
    return finding;
}

struct finding trial_as_asked(const struct key *key, const struct ruling *ruling,
                              const struct device *device, const struct view *view, trait_set needs)
{
    struct trial trial = {
        .key = *key, .version = &view->version, .ruling = ruling, .device = device, .needs = needs};
    return judge(&trial, view);
}
