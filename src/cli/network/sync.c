#include "crowd/client/sync.h"
#include "cli/network/connection.h"
#include "crowd/protocol/envelope.h"
#include "terminal/terminal.h"

#include <ctype.h>
#include <inttypes.h>

static bool read_server_key(const struct arguments *arguments, const char **key,
                            struct arena *arena, struct error *error)
{
    char *text = arena_string(arena, arguments->options[OPTION_SERVER_KEY].text);
    for (char *digit = text; digit && *digit; digit++)
        *digit = (char)tolower((unsigned char)*digit);
    *key = text;
    return !text || envelope_key_is_valid(text) ||
           FAIL(error, ERROR_INPUT, "--server-key takes the server's public key, of 64 hex digits");
}

static bool fetch(struct http *http, struct store *store, const char *server_key,
                  struct arena *arena, struct error *error)
{
    struct sync_result result;
    if (!sync_snapshot(http, store, server_key, &result, arena, error))
        return false;
    if (result.newly_pinned)
        terminal_message(
            "from now on, only snapshots signed with this key are taken from there: %s",
            result.pin.key);
    printf("%s: %" PRIu64 " device version%s, in snapshot %" PRIu64 "\n",
           result.changed ? "synced" : "up to date", result.pin.entries,
           result.pin.entries == 1 ? "" : "s", result.pin.sequence);
    return true;
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct arena arena = {0};
    struct http http;
    const char *server_key = NULL;
    struct store *store = NULL;
    if (connection_configure(&http, arguments, OPTION_FROM, &arena, error) &&
        read_server_key(arguments, &server_key, &arena, error))
        store = store_open(arguments->options[OPTION_DB].text, STORE_WRITE, error);
    connection_start_clock(&http, arguments);
    const bool ok = store && (arguments->options[OPTION_FORGET].given
                                  ? snapshots_forget(store, http.address.url, error)
                                  : fetch(&http, store, server_key, &arena, error));
    if (store && !ok)
        error_prefix(error, "%s", http.address.url);
    store_close(store);
    http_finish(&http);
    arena_finish(&arena);
    return ok ? 0 : (int)error->code;
}

const struct command sync_command = {
    .name = "sync",
    .summary = "Fetch a repository's pooled results",
    .description =
        "Fetches a repository's signed snapshot, which query and table then use offline. "
        "The server's key is pinned on first use. A snapshot under another key, or older "
        "than the last, is refused and changes nothing.",
    .main_option = OPTION_FROM,
    .options = {OPTION_FROM, OPTION_SERVER_KEY, OPTION_FORGET, OPTION_TOKEN_FILE, OPTION_CA_FILE,
                OPTION_TIMEOUT},
    .examples = {{"sync --from http://127.0.0.1:8470", "From a repository on this machine."},
                 {"sync --from \"$URL\" --server-key \"$KEY\"",
                  "In a job with a fresh database, where no pin lasts."}},
    .run = run,
};
