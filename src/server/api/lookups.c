/* Advice for an identity, and finding devices. */
#include "server/api/handlers.h"

#include "advice/pooled_json.h"
#include "advice/typed.h"
#include "report/names.h"
#include "report/report_json.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_PAGE = 50, LARGEST_PAGE = 200 };

/* A request about one trait costs more, since it may have to sum all of a vendor's reports. */
unsigned advice_surcharge(struct exchange *exchange)
{
    const char *subject = exchange_parameter(exchange, "subject");
    const struct trait_declaration *trait = subject ? catalogue_trait(subject) : NULL;
    return trait && trait->better == BETTER_HOLDS ? COST_WHOLE - COST_LIGHT : 0;
}

bool read_petition(struct exchange *exchange, struct petition *petition, struct error *error)
{
    const struct typed_identity typed = {
        .prefix = "",
        .api = exchange_parameter(exchange, "api"),
        .vendor = exchange_parameter(exchange, "vendor"),
        .device = exchange_parameter(exchange, "device"),
        .name = exchange_parameter(exchange, "name"),
        .driver = exchange_parameter(exchange, "driver"),
        .driver_info = exchange_parameter(exchange, "driver_info"),
        .os = exchange_parameter(exchange, "os"),
        .os_version = exchange_parameter(exchange, "os_version"),
        .runtime = exchange_parameter(exchange, "runtime"),
    };
    const char *subject = exchange_parameter(exchange, "subject");
    const char *type_name = exchange_parameter(exchange, "type");
    const int type =
        type_name ? name_index(adapter_type_names, ARRAY_LENGTH(adapter_type_names), type_name)
                  : ADAPTER_TYPE_UNKNOWN;
    if (!typed.name && !typed.vendor)
        return FAIL(error, ERROR_INPUT, "give a name, or a vendor and a device");
    if (subject && !advice_named(subject) && !catalogue_trait(subject))
        return FAIL(error, ERROR_INPUT, "no advice or trait is called '%s'", subject);
    if (type < 0)
        return FAIL(error, ERROR_INPUT,
                    "type takes other, integrated, discrete, virtual or cpu, not '%s'", type_name);
    *petition = (struct petition){.identity = {.api = "vulkan", .type = (enum adapter_type)type},
                                  .subject = subject};
    return acceptance_read(exchange_parameter(exchange, "accept"), "accept", &petition->accept,
                           error) &&
           typed_identity_apply(&typed, &petition->identity, &exchange->arena, error);
}

void handle_advice(struct exchange *exchange)
{
    static const char *const parameters[] = {
        "api",        "vendor",  "device", "name",    "driver", "driver_info", "os",
        "os_version", "runtime", "type",   "subject", "accept", NULL};
    const struct service *service = exchange->service;
    struct petition petition;
    struct error error;
    if (!exchange_expect(exchange, parameters))
        return;
    if (!read_petition(exchange, &petition, &error)) {
        exchange_fail(exchange, 400, "invalid", "%s", error.message);
        return;
    }
    struct consultation consultation;
    if (adviser_consult(service->adviser, &petition, &consultation, &error)) {
        struct json_writer writer = {0};
        replies_write(&writer, &petition.identity, consultation.replies, consultation.reply_count);
        exchange_reply_json(exchange, 200, &writer);
    } else {
        service_fail(exchange, &error);
    }
    consultation_finish(&consultation);
}

static void write_match(struct json_writer *writer, const struct excerpt_device *device)
{
    struct arena arena = {0};
    const struct pooled latest = excerpt_identify(device->releases, &arena);
    json_begin_object(writer, NULL);
    json_write_string(writer, "id", device->id);
    identity_write(writer, "identity", &latest.identity);
    json_write_integer(writer, "driver_versions", device->release_count);
    json_write_integer(writer, "reports", device->ballot_count);
    json_end_object(writer);
    arena_finish(&arena);
}

void handle_search(struct exchange *exchange)
{
    if (!exchange_expect(exchange, (const char *const[]){"q", "after", "limit", NULL}))
        return;
    const char *limit = exchange_parameter(exchange, "limit");
    const struct search search = {.words = exchange_parameter(exchange, "q"),
                                  .after = exchange_parameter(exchange, "after"),
                                  .limit = limit ? strtoul(limit, NULL, 10) : USUAL_PAGE};
    if (!search.limit || search.limit > LARGEST_PAGE ||
        (limit && limit[strspn(limit, "0123456789")])) {
        exchange_fail(exchange, 400, "invalid", "limit takes a whole number from 1 to %d",
                      LARGEST_PAGE);
        return;
    }
    struct excerpt excerpt;
    if (!service_excerpt(exchange, &search, &excerpt))
        return;
    struct json_writer writer = {0};
    json_begin_object(&writer, NULL);
    json_begin_array(&writer, "devices");
    for (size_t i = 0; i < excerpt.device_count; i++)
        write_match(&writer, &excerpt.devices[i]);
    json_end_array(&writer);
    if (excerpt.more)
        json_write_string(&writer, "next", excerpt.devices[excerpt.device_count - 1].id);
    json_end_object(&writer);
    exchange_reply_json(exchange, 200, &writer);
    excerpt_finish(&excerpt);
}

static void write_device(struct json_writer *writer, const struct excerpt_device *device)
{
    json_begin_object(writer, NULL);
    json_write_string(writer, "id", device->id);
    json_write_integer(writer, "driver_versions", device->release_count);
    json_begin_array(writer, "entries");
    for (size_t i = 0; i < MINIMUM(device->release_count, LARGEST_PAGE); i++) {
        struct arena arena = {0};
        const struct pooled pooled = excerpt_pool(&device->releases[i], NULL, &arena);
        pooled_write(writer, NULL, &pooled);
        arena_finish(&arena);
    }
    json_end_array(writer);
    json_end_object(writer);
}

void handle_device(struct exchange *exchange)
{
    struct excerpt excerpt;
    if (!service_excerpt(exchange, &(struct search){.id = exchange->tail}, &excerpt))
        return;
    if (excerpt.device_count) {
        struct json_writer writer = {0};
        write_device(&writer, excerpt.devices);
        exchange_reply_json(exchange, 200, &writer);
    } else {
        exchange_fail(exchange, 404, "not_found", "no device has this ID; /v1/devices finds them");
    }
    excerpt_finish(&excerpt);
}
