/* Collects adapters, and merges the descriptions of one that the text mentions more than once. */
#include "describe/reader.h"

#include "describe/scan.h"
#include "text/text.h"

/* Some drivers end a name with a space, which only quoted forms keep. */
static bool texts_agree(const char *first, const char *second)
{
    if (!first || !second)
        return true;
    for (; *first && *first == *second; second++)
        first++;
    return !*skip_spaces(first) && !*skip_spaces(second);
}

static bool ids_agree(struct optional_id first, struct optional_id second)
{
    return !first.known || !second.known || first.value == second.value;
}

/*
 * Two descriptions are of one adapter if they have the same name and agree in all that both state.
 * Versions are compared only with a driver ID, since without one they just repeat the driver's
 * text.
 */
static bool are_one(const struct identity *first, const struct identity *second)
{
    return !first->name == !second->name && texts_agree(first->name, second->name) &&
           texts_agree(first->api, second->api) && ids_agree(first->vendor_id, second->vendor_id) &&
           ids_agree(first->device_id, second->device_id) &&
           (!first->type || !second->type || first->type == second->type) &&
           ids_agree(first->driver_id, second->driver_id) &&
           texts_agree(first->driver_name, second->driver_name) &&
           texts_agree(first->driver_info, second->driver_info) &&
           texts_agree(first->os, second->os) &&
           (!first->driver_id.known || !second->driver_id.known ||
            texts_agree(first->driver_version, second->driver_version));
}

static void complete(struct identity *known, const struct identity *more)
{
    if (!known->driver_version || (more->driver_id.known && more->driver_version))
        known->driver_version = more->driver_version;
    known->api = known->api ? known->api : more->api;
    known->vendor_id = known->vendor_id.known ? known->vendor_id : more->vendor_id;
    known->device_id = known->device_id.known ? known->device_id : more->device_id;
    known->type = known->type ? known->type : more->type;
    known->driver_id = known->driver_id.known ? known->driver_id : more->driver_id;
    known->driver_name = known->driver_name ? known->driver_name : more->driver_name;
    known->driver_info = known->driver_info ? known->driver_info : more->driver_info;
    known->os = known->os ? known->os : more->os;
}

/* The rest of a log may be in any encoding, but a name that is not UTF-8 would match nothing. */
static bool is_utf8(const char *text)
{
    uint32_t code_point;
    for (size_t length; text && *text; text += length)
        if (!(length = text_character(text, SIZE_MAX, &code_point)))
            return false;
    return true;
}

void reader_add(struct reader *reader, const struct identity *identity, const struct stated *stated,
                struct optional_id index)
{
    struct description *description = reader->description;
    if (reader->error->code)
        return;
    if (!is_utf8(identity->name) || !is_utf8(identity->driver_name) ||
        !is_utf8(identity->driver_info)) {
        error_set(reader->error, ERROR_INPUT,
                  "an adapter's name or driver is not in UTF-8; save the file as UTF-8");
        return;
    }
    size_t place = 0;
    while (place < description->count &&
           !(ids_agree(index, description->adapters[place].index) &&
             are_one(identity, &description->adapters[place].identity)))
        place++;
    if (place == DESCRIBE_MAX_ADAPTERS) {
        error_set(reader->error, ERROR_INPUT, "describes more than the limit of %d adapters",
                  DESCRIBE_MAX_ADAPTERS);
        return;
    }
    struct described_adapter *adapter = &description->adapters[place];
    if (place == description->count)
        description->adapters[description->count++] =
            (struct described_adapter){.identity = *identity};
    complete(&adapter->identity, identity);
    adapter->index = index.known ? index : adapter->index;
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        stated_add(&reader->stated[place], limit, stated->values[limit]);
}
