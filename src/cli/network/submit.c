#include "cli/network/connection.h"
#include "cli/network/consent.h"
#include "cli/network/parcels.h"
#include "crowd/client/delivery.h"
#include "crowd/client/key_file.h"
#include "crowd/protocol/payload.h"
#include "terminal/terminal.h"

#include <string.h>

struct submission {
    const struct arguments *arguments;
    struct arena arena;
    struct http http;
    struct store *store;
    struct signer signer;
    struct queue_state queue;
    struct parcel_list fresh; /* not yet agreed to */
};

static bool is_given(const struct submission *submission, enum option_id option)
{
    return submission->arguments->options[option].given;
}

static bool load_key(struct submission *submission, struct error *error)
{
    const char *path = submission->arguments->options[OPTION_KEY_FILE].text;
    if (!path) {
        const char *folder = store_data_folder(&submission->arena, error);
        if (!folder)
            return false;
        path = arena_format(&submission->arena, "%s/submitter.key", folder);
    }
    /* A new key would have nothing to retract. */
    return (is_given(submission, OPTION_RETRACT) || key_file_create(path, error)) &&
           key_file_read(path, submission->http.address.url, &submission->signer, error);
}

static bool open_store(struct submission *submission, enum store_mode mode, struct error *error)
{
    store_close(submission->store);
    submission->store = store_open(submission->arguments->options[OPTION_DB].text, mode, error);
    return submission->store;
}

static bool read_queue(struct submission *submission, struct error *error)
{
    const char *url = submission->http.address.url;
    return queue_read(submission->store, url ? url : "", &submission->queue, &submission->arena,
                      error);
}

static bool gather(struct submission *submission, struct error *error)
{
    /* What the command line names can be sent without an earlier database. */
    const bool has_own_input =
        submission->arguments->operand_count || is_given(submission, OPTION_RETRACT);
    return open_store(submission, has_own_input ? STORE_PEEK : STORE_READ, error) &&
           read_queue(submission, error) &&
           (is_given(submission, OPTION_RETRACT) ? parcels_of_retractions : parcels_of_reports)(
               submission->arguments, submission->store, &submission->queue, &submission->fresh,
               &submission->arena, error);
}

static bool has_parcel(const struct parcel_list *list, const char *id)
{
    for (size_t i = 0; list && i < list->count; i++)
        if (strcmp(list->parcels[i].id, id) == 0)
            return true;
    return false;
}

static void print_payloads(const struct parcel_list *list, const struct parcel_list *replaced_by)
{
    for (size_t i = 0; i < list->count; i++) {
        if (has_parcel(replaced_by, list->parcels[i].id))
            continue;
        struct json_writer retraction = {0};
        retraction_write(&retraction, list->parcels[i].id);
        puts(list->parcels[i].payload ? list->parcels[i].payload : retraction.text);
        json_writer_finish(&retraction);
    }
}

static bool send_queue(struct submission *submission, struct error *error)
{
    static const struct {
        enum queue_result result;
        const char *word;
    } outcomes[] = {
        [DELIVERY_STORED] = {QUEUE_ACCEPTED, "submitted"},
        [DELIVERY_DUPLICATE] = {QUEUE_ACCEPTED, "already submitted"},
        [DELIVERY_RETRACTED] = {QUEUE_ACCEPTED, "retracted"},
        [DELIVERY_REFUSED] = {QUEUE_REFUSED, NULL},
        [DELIVERY_FAILED] = {QUEUE_FAILED, NULL},
    };
    const char *url = submission->http.address.url;
    const struct parcel_list *waiting = &submission->queue.waiting;
    size_t refused = 0;
    connection_start_clock(&submission->http, submission->arguments);
    for (size_t i = 0; i < waiting->count; i++) {
        const struct parcel *parcel = &waiting->parcels[i];
        struct error cause;
        const enum delivery delivery =
            deliver(&submission->http, &submission->signer, parcel, &cause);
        if (!queue_settle(submission->store, url, parcel, outcomes[delivery].result, error))
            return false;
        if (delivery == DELIVERY_FAILED)
            return FAIL(error, ERROR_STORAGE, "%s: %s; %zu left queued for the next submit", url,
                        cause.message, waiting->count - i);
        refused += delivery == DELIVERY_REFUSED;
        if (delivery == DELIVERY_REFUSED)
            terminal_message("%s was refused: %s", parcel->id, cause.message);
        else
            printf("%s %s\n", parcel->id, outcomes[delivery].word);
    }
    return !refused || FAIL(error, ERROR_STORAGE, "%s refused %zu, which will not be tried again",
                            url, refused);
}

static bool submit(struct submission *submission, struct error *error)
{
    /* With no repository, a dry run shows what a first submit to any would send. */
    const bool addressed = is_given(submission, OPTION_TO) || !is_given(submission, OPTION_DRY_RUN);
    if ((addressed && !connection_configure(&submission->http, submission->arguments, OPTION_TO,
                                            &submission->arena, error)) ||
        !gather(submission, error))
        return false;
    const char *url = addressed ? submission->http.address.url : "a repository";
    const struct parcel_list *fresh = &submission->fresh, *waiting = &submission->queue.waiting;
    if (!fresh->count && !waiting->count) {
        terminal_message("nothing new to submit to %s", url);
        return true;
    }
    if (fresh->count)
        consent_explain(fresh, url);
    if (waiting->count)
        terminal_message("%zu queued from an earlier submit", waiting->count);
    if (is_given(submission, OPTION_DRY_RUN)) {
        print_payloads(waiting, fresh);
        print_payloads(fresh, NULL);
        return true;
    }
    if ((fresh->count && !consent_ask(submission->arguments, error)) ||
        !load_key(submission, error) || !open_store(submission, STORE_WRITE, error) ||
        !queue_add(submission->store, url, fresh, error) || !read_queue(submission, error))
        return false;
    terminal_message("signing as %s", submission->signer.key);
    return send_queue(submission, error);
}

static bool show_key(struct submission *submission, struct error *error)
{
    const char *url = submission->arguments->options[OPTION_TO].text;
    if (!url)
        return FAIL(error, ERROR_INPUT,
                    "--show-key needs --to URL, since you have a different key at each repository");
    if (!address_parse(url, &submission->http.address, &submission->arena, error) ||
        !load_key(submission, error))
        return false;
    puts(submission->signer.key);
    return true;
}

static int run(const struct arguments *arguments, struct error *error)
{
    struct submission submission = {.arguments = arguments};
    const bool ok =
        (is_given(&submission, OPTION_SHOW_KEY) ? show_key : submit)(&submission, error);
    signer_finish(&submission.signer);
    store_close(submission.store);
    http_finish(&submission.http);
    arena_finish(&submission.arena);
    return ok ? 0 : (int)error->code;
}

const struct command submit_command = {
    .name = "submit",
    .operands = "[RUN | FILE]...",
    .max_operands = SIZE_MAX,
    .summary = "Send reports to a repository",
    .description = "Signs and sends the named reports, or else this machine's runs that the "
                   "repository has not had. It shows what goes and asks first. A public repository "
                   "publishes the data under CC0. What cannot be delivered stays queued for the "
                   "next submit.",
    .main_option = OPTION_TO,
    .options = {OPTION_TO, OPTION_YES, OPTION_DRY_RUN, OPTION_RETRACT, OPTION_SHOW_KEY,
                OPTION_KEY_FILE, OPTION_TOKEN_FILE, OPTION_CA_FILE, OPTION_TIMEOUT},
    .examples = {{"submit --dry-run", "See exactly what would be sent."},
                 {"submit --to \"$URL\" --yes report.json", "In a job."},
                 {"submit --to \"$URL\" --retract", "Withdraw the last report sent."}},
    .run = run,
};
