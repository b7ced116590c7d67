#include "cli/network/connection.h"

#include "files/files.h"
#include "terminal/terminal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum { TOKEN_MAX_BYTES = 4096, TOKEN_FILE_MAX_BYTES = 1 << 20 };

static bool take_token(struct http *http, const char *text, const char *source, struct arena *arena,
                       struct error *error)
{
    static const char space[] = " \t\r\n\xef\xbb\xbf";
    text += strspn(text, space);
    size_t length = 0;
    while (isgraph((unsigned char)text[length]))
        length++;
    if (!length || length > TOKEN_MAX_BYTES || text[length + strspn(text + length, space)])
        return FAIL(error, ERROR_INPUT,
                    "%s must hold one token: a word of 1 to %d ASCII characters", source,
                    TOKEN_MAX_BYTES);
    http->token = arena_prefix(arena, text, length);
    return true;
}

/* No option takes the token itself, since other users can read a command line. */
static bool find_token(struct http *http, const char *path, struct arena *arena,
                       struct error *error)
{
    if (!path) {
        const char *text = getenv("GPUTRAITS_TOKEN");
        /* It may be meant for another repository, so a public one must not be sent it. */
        http->token_withheld = text && *text;
        return !http->token_withheld || take_token(http, text, "GPUTRAITS_TOKEN", arena, error);
    }
    size_t length;
    char *text = input_read(path, TOKEN_FILE_MAX_BYTES, &length, error);
    /* The message leaves out the path, which may be the token typed in the wrong place. */
    if (!text)
        return FAIL(error, ERROR_INPUT, "--token-file needs a small file that can be read");
    const bool ok = take_token(http, text, "--token-file", arena, error);
    free(text);
    return ok;
}

static void announce_retry(const char *cause, double wait_s)
{
    terminal_message("%s; trying again in %.1f s", cause, wait_s);
}

bool connection_configure(struct http *http, const struct arguments *arguments,
                          enum option_id url_option, struct arena *arena, struct error *error)
{
    const struct option_value *options = arguments->options;
    *http = (struct http){.ca_file = options[OPTION_CA_FILE].text, .on_retry = announce_retry};
    if (!options[url_option].given)
        return FAIL(error, ERROR_INPUT, "name a repository with --%s URL; there is no default",
                    option_table[url_option].name);
    if (http->ca_file && !file_exists(http->ca_file))
        return FAIL(error, ERROR_INPUT, "--ca-file: there is no file %s", http->ca_file);
    return address_parse(options[url_option].text, &http->address, arena, error) &&
           find_token(http, options[OPTION_TOKEN_FILE].text, arena, error);
}

void connection_start_clock(struct http *http, const struct arguments *arguments)
{
    const struct option_value *timeout = &arguments->options[OPTION_TIMEOUT];
    if (timeout->given)
        http->deadline_ns = uv_hrtime() + timeout->number * UINT64_C(1000000000);
}
