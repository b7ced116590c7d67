#include "files/json_print.h"
#include "server/cli/commands.h"
#include "server/store/ledger.h"

#include <inttypes.h>

static const char *network_label(const struct key_summary *key, struct arena *arena)
{
    return key->reports ? arena_format(arena, "%08" PRIx32, (uint32_t)key->network) : NULL;
}

static void write_json(struct key_list *list)
{
    struct json_writer writer = {.indented_depth = 1};
    json_begin_array(&writer, NULL);
    for (size_t i = 0; i < list->count; i++) {
        const struct key_summary *key = &list->keys[i];
        json_begin_object(&writer, NULL);
        json_write_string(&writer, "key", key->key);
        json_write_string(&writer, "trust", trust_names[key->trust]);
        json_write_integer(&writer, "reports", key->reports);
        json_write_string(&writer, "network", network_label(key, &list->arena));
        json_end_object(&writer);
    }
    json_end_array(&writer);
    json_writer_print(&writer, stdout);
}

static void write_text(struct key_list *list)
{
    printf("%-64s  %-9s  %7s  %s\n", "KEY", "TRUST", "REPORTS", "NETWORK");
    for (size_t i = 0; i < list->count; i++) {
        const struct key_summary *key = &list->keys[i];
        const char *network = network_label(key, &list->arena);
        printf("%s  %-9s  %7" PRIu64 "  %s\n", key->key, trust_names[key->trust], key->reports,
               network ? network : "-");
    }
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct key_list list = {0};
    struct ledger *ledger = ledger_open(arguments->options[OPTION_DB].text, NULL, error);
    const bool ok = ledger && ledger_list_keys(ledger, &list, error);
    if (ok)
        (arguments->options[OPTION_JSON].given ? write_json : write_text)(&list);
    ledger_close(ledger);
    arena_finish(&list.arena);
    return ok ? 0 : (int)error->code;
}

const struct command keys_command = {
    .name = "keys",
    .summary = "List the submitters' keys",
    .description = "Lists every key, from the busiest, with its trust and a label for its network.",
    .options = {OPTION_JSON},
    .examples = {{"keys --db repository.db", "Find a key to trust or ban."}},
    .run = run,
};
