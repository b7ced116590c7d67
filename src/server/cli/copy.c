/* backup and restore. */
#include "server/cli/commands.h"
#include "server/store/ledger.h"

static int copy(const char *from, const char *to, struct error *error)
{
    return ledger_copy(from, to, error) ? 0 : (int)error->code;
}

static int run_backup(const struct arguments *arguments, struct error *error)
{
    return copy(arguments->options[OPTION_DB].text, arguments->operands[0], error);
}

static int run_restore(const struct arguments *arguments, struct error *error)
{
    return copy(arguments->operands[0], arguments->options[OPTION_DB].text, error);
}

const struct command backup_command = {
    .name = "backup",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Copy the repository to a new file",
    .description = "Copies either kind of database, as it stands at one moment, to a new SQLite "
                   "file, while servers go on. The file holds the signing key; keep it private.",
    .examples = {{"backup --db repository.db monday.db", "A backup of a running repository."}},
    .run = run_backup,
};

const struct command restore_command = {
    .name = "restore",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Fill an empty database from a backup",
    .examples = {{"restore --db postgresql:///gputraits monday.db", "Move to PostgreSQL."}},
    .run = run_restore,
};
