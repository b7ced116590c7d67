#include "cli/network/parcels.h"

#include "cli/source.h"
#include "crowd/protocol/api.h"
#include "crowd/protocol/envelope.h"
#include "crowd/protocol/payload.h"
#include "files/files.h"
#include "files/report_stream.h"
#include "output/words.h"
#include "terminal/terminal.h"
#include "text/text.h"

#include <string.h>

struct packing {
    struct parcel_list *list;
    struct arena *arena;
};

static const char *remote_id(const char *run_id, struct arena *arena)
{
    char *id = arena_alloc(arena, PAYLOAD_ID_SIZE, 1);
    payload_id(run_id, id);
    return id;
}

/* The server's own check, made here so that nothing is queued only to be refused. */
static bool is_acceptable(const struct json_writer *payload, struct error *error)
{
    if (payload->length >= API_MAX_SUBMISSION_BYTES - ENVELOPE_HEAD_BYTES)
        return FAIL(error, ERROR_INPUT, "it is larger than the limit of %d KiB",
                    API_MAX_SUBMISSION_BYTES >> 10);
    struct report copy;
    const bool ok = payload_parse(payload->text, payload->length, &copy, error);
    report_finish(&copy);
    return ok;
}

static bool has_results(const struct report *report, struct arena *arena)
{
    bool found = false;
    for (size_t i = 0; i < report->adapter_count; i++) {
        const struct report_adapter *adapter = &report->adapters[i];
        const struct name_list *altered_by = &adapter->altered_by;
        if (payload_takes(adapter))
            found = true;
        else
            terminal_message(
                "run %s: leaving out %s, %s%s", report->id, adapter->adapter.identity.name,
                altered_by->count ? "altered by " : "which has no result",
                altered_by->count ? text_list(altered_by->names, altered_by->count, arena) : "");
    }
    return found;
}

static bool pack_report(void *context, struct report *report)
{
    const struct packing *packing = context;
    if (!has_results(report, &report->arena))
        return true;
    struct json_writer payload = {0};
    struct error error;
    payload_write(&payload, report);
    if (is_acceptable(&payload, &error))
        parcel_list_add(packing->list,
                        (struct parcel){.id = remote_id(report->id, packing->arena),
                                        .run_id = arena_string(packing->arena, report->id),
                                        .payload = arena_string(packing->arena, payload.text)},
                        packing->arena);
    else
        terminal_message("run %s: leaving it out: %s", report->id, error.message);
    json_writer_finish(&payload);
    return true;
}

static bool pack_retraction(void *context, struct report *report)
{
    const struct packing *packing = context;
    parcel_list_add(packing->list, (struct parcel){.id = remote_id(report->id, packing->arena)},
                    packing->arena);
    return true;
}

static bool visit_run(struct store *store, const char *id, report_visitor *visit,
                      struct packing *packing, struct error *error)
{
    struct report report = {0};
    const bool ok = store_load(store, id, &report, error) && visit(packing, &report);
    report_finish(&report);
    return ok;
}

static bool visit_named(struct store *store, const char *name, report_visitor *visit,
                        struct packing *packing, struct error *error)
{
    if (!source_is_file(name))
        return visit_run(store, name, visit, packing, error);
    FILE *stream = input_open(name, error);
    if (!stream)
        return false;
    const bool ok = report_stream_each(stream, visit, packing, error);
    input_close(stream);
    if (!ok)
        error_prefix(error, "%s", input_name(name));
    return ok;
}

bool parcels_of_reports(const struct arguments *arguments, struct store *store,
                        const struct queue_state *queue, struct parcel_list *list,
                        struct arena *arena, struct error *error)
{
    struct packing packing = {list, arena};
    for (size_t i = 0; !arguments->operand_count && i < queue->unsent.count; i++)
        if (!visit_run(store, queue->unsent.names[i], pack_report, &packing, error))
            return false;
    for (char **name = arguments->operands; *name; name++) {
        const size_t before = list->count;
        if (!visit_named(store, *name, pack_report, &packing, error))
            return false;
        if (list->count == before)
            return FAIL(error, ERROR_INPUT,
                        "%s has nothing that can be submitted; nothing was sent",
                        input_name(*name));
    }
    return list->count || queue->ever_used ||
           FAIL(error, ERROR_INPUT,
                "this machine has no finished, unaltered run; 'gputraits probe' makes one, and an "
                "imported or interrupted run is sent only when named");
}

bool parcels_of_retractions(const struct arguments *arguments, struct store *store,
                            const struct queue_state *queue, struct parcel_list *list,
                            struct arena *arena, struct error *error)
{
    struct packing packing = {list, arena};
    if (!arguments->operand_count && queue->last_sent)
        parcel_list_add(list, (struct parcel){.id = queue->last_sent}, arena);
    for (char **name = arguments->operands; *name; name++) {
        /* A whole ID needs no saved run, which may be forgotten by now. */
        if (!source_is_file(*name) && strcmp(remote_id(*name, arena), *name) == 0)
            parcel_list_add(list, (struct parcel){.id = *name}, arena);
        else if (!visit_named(store, *name, pack_retraction, &packing, error))
            return false;
    }
    return list->count ||
           FAIL(error, ERROR_INPUT, "name the report to retract: its ID, or its file");
}
