#include "cli/network/consent.h"

#include "crowd/protocol/payload.h"
#include "output/words.h"
#include "report/names.h"

#include <string.h>
#include <strings.h>
#include <uv.h>

static const char fields[] =
    "Submitting sends the run's ID, time, level and seed, and gputraits' version; each adapter's "
    "name, type and IDs, its driver's name and version, the OS and the advertised limits; each "
    "trait's status, figure, spread, trials and probe version; and your public key. --dry-run "
    "prints it all.\n"
    "It leaves out labels, PCI addresses, UUIDs, host and user names, paths, reasons and "
    "witnesses.\n"
    "A public repository publishes this data under CC0, for anyone to use.";

/* From the payload, so that what is shown is what goes. */
static void show_report(const struct terminal *terminal, const char *payload)
{
    struct report report;
    struct error ignored;
    if (!payload_parse(payload, strlen(payload), &report, &ignored))
        return;
    terminal_print(terminal, STYLE_PLAIN, "  %s  %s  %s", report.id, report.started_at,
                   level_names[report.level]);
    terminal_end_line(terminal);
    for (size_t i = 0; i < report.adapter_count; i++) {
        const struct identity *identity = &report.adapters[i].adapter.identity;
        const size_t count = report.adapters[i].trait_count;
        terminal_print(terminal, STYLE_PLAIN, "    %s, driver %s: %zu trait%s", identity->name,
                       words_driver(identity, &report.arena), count, count == 1 ? "" : "s");
        terminal_end_line(terminal);
    }
    report_finish(&report);
}

void consent_explain(const struct parcel_list *list, const char *repository)
{
    const struct terminal terminal = terminal_for(stderr);
    const bool retracting = !list->parcels[0].payload;
    terminal_print(&terminal, STYLE_BOLD, "%zu report%s to %s %s:", list->count,
                   list->count == 1 ? "" : "s", retracting ? "retract from" : "submit to",
                   repository);
    terminal_end_line(&terminal);
    for (size_t i = 0; i < list->count; i++)
        if (retracting)
            terminal_paragraph(&terminal, STYLE_PLAIN, 2, list->parcels[i].id);
        else
            show_report(&terminal, list->parcels[i].payload);
    terminal_lines(&terminal, STYLE_PLAIN, 0,
                   retracting ? "A retracted report cannot be submitted again, and copies that "
                                "others have synced last until their next sync."
                              : fields);
}

bool consent_ask(const struct arguments *arguments, struct error *error)
{
    if (arguments->options[OPTION_YES].given)
        return true;
    /* Input that was read to its end was a FILE, and no file's text may answer for the user. */
    if (feof(stdin) || uv_guess_handle(0) != UV_TTY)
        return FAIL(error, ERROR_INPUT,
                    "nothing was sent: cannot ask for your consent, since standard input is not a "
                    "terminal; give --yes");
    fputs("Go ahead? [y/N] ", stderr);
    fflush(stderr);
    char line[64], word[sizeof line];
    return (fgets(line, sizeof line, stdin) && sscanf(line, "%63s", word) == 1 &&
            (strcasecmp(word, "y") == 0 || strcasecmp(word, "yes") == 0)) ||
           FAIL(error, ERROR_INPUT, "nothing was sent");
}
