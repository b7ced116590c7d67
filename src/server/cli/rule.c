/* trust, ban and reset. */
#include "advice/key.h"
#include "server/cli/commands.h"
#include "server/store/ledger.h"
#include "terminal/terminal.h"

static bool warn_of_strangers(struct ledger *ledger, const char *const *keys, struct error *error)
{
    for (bool known; *keys; keys++) {
        if (!ledger_knows_key(ledger, *keys, &known, error))
            return false;
        if (!known)
            terminal_message("%s has sent nothing yet; if it should have, check it against "
                             "'gputraits-server keys'",
                             *keys);
    }
    return true;
}

static bool rule(const struct arguments *arguments, enum trust trust, struct arena *arena,
                 struct error *error)
{
    const char **keys = arena_alloc(arena, arguments->operand_count + 1, sizeof *keys);
    for (size_t i = 0; i < arguments->operand_count; i++)
        if (!envelope_key_is_valid(keys[i] = key_fold(arguments->operands[i], arena)))
            return FAIL(
                error, ERROR_INPUT,
                "a key is 64 hexadecimal digits, not '%s'; 'gputraits-server keys' lists them",
                arguments->operands[i]);
    /*
     * Only `trust` may create a repository, so that a key can be trusted before the first start. A
     * ban with a mistyped path would otherwise go into a new database unnoticed.
     */
    bool created = false;
    struct ledger *ledger = ledger_open(arguments->options[OPTION_DB].text,
                                        trust == TRUST_TRUSTED ? &created : NULL, error);
    if (created)
        terminal_message("made a new repository");
    size_t count;
    const bool ok =
        ledger && warn_of_strangers(ledger, keys, error) &&
        ledger_rule(ledger, keys, arguments->options[OPTION_NETWORK].given, trust, &count, error);
    if (ok)
        printf("%zu %s now %s\n", count, count == 1 ? "key is" : "keys are", trust_names[trust]);
    ledger_close(ledger);
    return ok;
}

static int run(const struct arguments *arguments, enum trust trust, struct error *error)
{
    struct arena arena = {0};
    const bool ok = rule(arguments, trust, &arena, error);
    arena_finish(&arena);
    return ok ? 0 : (int)error->code;
}

static int run_trust(const struct arguments *arguments, struct error *error)
{
    return run(arguments, TRUST_TRUSTED, error);
}

static int run_ban(const struct arguments *arguments, struct error *error)
{
    return run(arguments, TRUST_BANNED, error);
}

static int run_reset(const struct arguments *arguments, struct error *error)
{
    return run(arguments, TRUST_NONE, error);
}

#define TAKES_KEYS .operands = "KEY...", .min_operands = 1, .max_operands = SIZE_MAX

const struct command trust_command = {
    .name = "trust",
    TAKES_KEYS,
    .summary = "Let a key's passes give yes",
    .description = "Trusts all that these keys have sent and will send. It returns once running "
                   "servers have the change.",
    .examples = {{"trust --db repository.db KEY", "Trust the key of your own farm."}},
    .run = run_trust,
};

const struct command ban_command = {
    .name = "ban",
    TAKES_KEYS,
    .summary = "Refuse a key, and leave its reports out",
    .description = "Refuses these keys, and leaves all that they have sent out of every answer, "
                   "their violations too. Nothing is deleted.",
    .options = {OPTION_NETWORK},
    .examples = {{"ban --db repository.db --network KEY", "Clear a flood of throwaway keys."}},
    .run = run_ban,
};

const struct command reset_command = {
    .name = "reset",
    TAKES_KEYS,
    .summary = "Take back trust or a ban",
    .examples = {{"reset --db repository.db KEY", "Treat a key like any stranger's."}},
    .run = run_reset,
};
