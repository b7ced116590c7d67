#include "crowd/protocol/format.h"

void format_write(struct json_writer *writer, const char *name, uint32_t version)
{
    json_write_string(writer, "format", name);
    json_write_integer(writer, "format_version", version);
}

void format_check(const struct json *object, const char *name, uint32_t latest)
{
    const struct json format = json_required(object, "format", JSON_STRING);
    json_choice(&format, NULL, &name, 1, 0);
    const uint32_t version = json_uint32(object, "format_version");
    if (!version || version > latest)
        json_fail(object, "format_version", "is %u, and this version of gputraits reads up to %u%s",
                  version, latest, version ? "; update it" : "");
}
