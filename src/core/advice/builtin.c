#include "advice/builtin.h"

#include "base/hash.h"
#include "report/report_json.h"

static const unsigned char architectures[] = {
#include "architectures.json.inc"
};

static const unsigned char advisories[] = {
#include "advisories.json.inc"
};

static const unsigned char evidence[] = {
#include "evidence.json.inc"
};

static const unsigned char reports[] = {
#include "reports.json.inc"
};

static void add_architectures(struct knowledge *knowledge, const struct json *root)
{
    architectures_read(root, &knowledge->architectures, &knowledge->arena);
}

static void add_advisories(struct knowledge *knowledge, const struct json *root)
{
    knowledge_add_rules(knowledge, root, RULE_ADVISORY);
}

static void add_evidence(struct knowledge *knowledge, const struct json *root)
{
    knowledge_add_rules(knowledge, root, RULE_PUBLISHED);
}

static void add_reports(struct knowledge *knowledge, const struct json *root)
{
    for (struct json item = {0}; json_next(root, &item, JSON_OBJECT);) {
        struct report report;
        if (report_read(&item, &report))
            knowledge_add_report(knowledge, &report, SOURCE_BUILTIN);
        report_finish(&report);
    }
}

uint64_t builtin_hash(void)
{
    uint64_t hash = hash_text((const char *)architectures);
    hash = hash_more(hash, (const char *)advisories);
    hash = hash_more(hash, (const char *)evidence);
    return hash_more(hash, (const char *)reports);
}

bool builtin_add(struct knowledge *knowledge, struct error *error)
{
    static const struct {
        const char *name;
        const unsigned char *text;
        size_t size;
        enum json_type type;
        void (*add)(struct knowledge *, const struct json *);
    } files[] = {
        {"architectures", architectures, sizeof architectures, JSON_OBJECT, add_architectures},
        {"advisories", advisories, sizeof advisories, JSON_OBJECT, add_advisories},
        {"evidence", evidence, sizeof evidence, JSON_OBJECT, add_evidence},
        {"reports", reports, sizeof reports, JSON_ARRAY, add_reports},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(files); i++) {
        struct arena nodes = {0};
        const cJSON *document =
            json_parse_in(&nodes, (const char *)files[i].text, files[i].size - 1, error);
        if (document) {
            const struct json root = json_root(document, files[i].type, error);
            files[i].add(knowledge, &root);
        }
        arena_finish(&nodes);
        if (error->code != ERROR_NONE) {
            error_prefix(error, "gputraits was built with a faulty db/%s.json", files[i].name);
            return false;
        }
    }
    return true;
}
