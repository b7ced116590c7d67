#include "server/pages/releases.h"

#include "output/words.h"
#include "report/names.h"

#include <string.h>

const char *release_version(const struct excerpt_release *release, struct arena *arena)
{
    const struct version *version = &release->version;
    const char *text = version->text ? version->text : "unknown";
    return version->os_order
               ? arena_format(arena, "%s on OS %s", text, version_format(version->os_order, arena))
               : text;
}

const struct excerpt_release *release_find(struct exchange *exchange, const char *id_parameter,
                                           const char *version_parameter, struct excerpt *excerpt)
{
    const char *id = exchange_parameter(exchange, id_parameter);
    const char *version = exchange_parameter(exchange, version_parameter);
    if (!service_excerpt(exchange, &(struct search){.id = id ? id : ""}, excerpt))
        return NULL;
    if (excerpt->device_count && !version)
        return excerpt_foremost(excerpt->devices);
    for (size_t i = 0; excerpt->device_count && i < excerpt->devices->release_count; i++) {
        const struct excerpt_release *release = &excerpt->devices->releases[i];
        if (strcmp(version, release_version(release, &exchange->arena)) == 0)
            return release;
    }
    page_send_missing(exchange, excerpt->device_count ? "driver version" : "device");
    excerpt_finish(excerpt);
    return NULL;
}

const char *release_parameters(struct page *page, const char *id_parameter, const char *id,
                               const char *version_parameter, const struct excerpt_release *release)
{
    struct arena *arena = &page->html.arena;
    return arena_format(arena, "%s=%s%s", id_parameter, id,
                        page_parameter(page, version_parameter, release_version(release, arena)));
}

static void begin_row(struct html *html, const char *link, const struct identity *identity)
{
    html_print(html, "<tr><th scope=\"row\"><a href=\"%s\"><bdi>%s</bdi></a><small>%s</small>",
               link, identity->name ? identity->name : "Unnamed adapter",
               words_identity(identity, &html->arena));
}

void begin_release_row(struct page *page, const char *id, const struct excerpt_release *release,
                       const struct identity *identity)
{
    const char *parameters = release_parameters(page, "id", id, "version", release);
    begin_row(&page->html, arena_format(&page->html.arena, "device?%s", parameters), identity);
}

static const char *id_text(struct optional_id id, struct arena *arena)
{
    return id.known ? arena_format(arena, "0x%04x", id.value) : NULL;
}

void begin_identity_row(struct page *page, const struct identity *identity)
{
    struct arena *arena = &page->html.arena;
    const char *info = identity->driver_info;
    const char *const parameters[][2] = {
        {"name", identity->name},
        {"vendor", id_text(identity->vendor_id, arena)},
        {"device", id_text(identity->device_id, arena)},
        {"type", adapter_type_names[identity->type]},
        {"driver", identity->driver_name},
        {"driver_info", info && *info ? info : identity->driver_version},
        {"runtime", identity->runtime},
        {"os", identity->os},
        {"os_version", identity->os_version},
    };
    const char *link = arena_format(arena, "query?api=%s", identity->api);
    for (size_t i = 0; i < ARRAY_LENGTH(parameters); i++)
        link = arena_format(arena, "%s%s", link,
                            page_parameter(page, parameters[i][0], parameters[i][1]));
    begin_row(&page->html, link, identity);
}

const char *words_voices(struct voices voices, struct arena *arena)
{
    if (voices.trusted && voices.untrusted)
        return arena_format(arena, "%u trusted and %u untrusted", voices.trusted, voices.untrusted);
    return voices.trusted ? arena_format(arena, "%u trusted", voices.trusted)
                          : arena_format(arena, "%u untrusted", voices.untrusted);
}

const char *words_submitters(struct voices voices, struct arena *arena)
{
    return arena_format(arena, "%s submitter%s", words_voices(voices, arena),
                        voices.trusted + voices.untrusted == 1 ? "" : "s");
}
