/* The text has a line for each result, the newest first: a key, a checksum, and a JSON object. */
#include "ask/memo.h"

#include "advice/builtin.h"
#include "base/hash.h"
#include "text/json_read.h"
#include "text/json_write.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_LINES = 128 };

static const char *key_for(struct cache *cache, const char *name)
{
    const struct gputraits_options *options = &cache->asker->options;
    if (!cache->built_in)
        cache->built_in = builtin_hash();
    const char *inputs = arena_format(
        &cache->arena, "%s %" PRIx64 " %" PRIx64 " %" PRIu32 " %d %d %s\n%s", GPUTRAITS_VERSION,
        cache->built_in, cache->contents, options->accept, options->never_probe,
        options->ignore_built_in_runs, name, options->overrides ? options->overrides : "none");
    return arena_format(&cache->arena, "%016" PRIx64 " ", hash_text(inputs));
}

static const char *line_for(const char *key, const char *json, struct arena *arena)
{
    return arena_format(arena, "%s%016" PRIx64 " %s", key, hash_more(hash_text(key), json), json);
}

static char *read_lines(struct cache *cache, char name[CACHE_NAME_BYTES])
{
    const struct storage *storage = &cache->asker->storage;
    cache_name(cache, ".answers", name);
    return storage->read(storage->context, name, &cache->arena);
}

static bool parse_result(const char *json, struct gputraits_result *result, struct arena *arena)
{
    struct error error;
    const cJSON *document = json_parse_in(arena, json, strlen(json), &error);
    if (!document)
        return false;
    const struct json root = json_root(document, JSON_OBJECT, &error);
    *result = (struct gputraits_result){
        .answer = (enum gputraits_result_answer)json_uint32(&root, "answer"),
        .outlook = (enum gputraits_result_outlook)json_uint32(&root, "outlook"),
        .basis = (enum gputraits_basis)json_uint32(&root, "basis"),
        .source = (enum gputraits_source)json_uint32(&root, "source"),
    };
    json_number(&root, "value", &result->value);
    json_boolean(&root, "hint", &result->hint);
    const char *unit = json_string(&root, "unit", arena);
    const char *reason = json_string(&root, "reason", arena);
    if (!unit || !reason)
        return false;
    snprintf(result->unit, sizeof result->unit, "%s", unit);
    snprintf(result->reason, sizeof result->reason, "%s", reason);
    return json_ok(&root);
}

bool memo_find(struct cache *cache, const char *name, struct gputraits_result *result)
{
    char file[CACHE_NAME_BYTES];
    char *lines = read_lines(cache, file);
    if (!lines)
        return false;
    const char *key = key_for(cache, name);
    char *line = strstr(lines, key);
    if (!line)
        return false;
    line[strcspn(line, "\n")] = '\0';
    const char *json = strchr(line, '{');
    return json && strcmp(line, line_for(key, json, &cache->arena)) == 0 &&
           parse_result(json, result, &cache->arena);
}

void memo_add(struct cache *cache, const char *name, const struct gputraits_result *result)
{
    struct json_writer writer = {0};
    json_begin_object(&writer, NULL);
    json_write_integer(&writer, "answer", result->answer);
    json_write_integer(&writer, "outlook", result->outlook);
    json_write_integer(&writer, "basis", result->basis);
    json_write_integer(&writer, "source", result->source);
    json_write_number(&writer, "value", result->value);
    json_write_boolean(&writer, "hint", result->hint);
    json_write_string(&writer, "unit", result->unit);
    json_write_string(&writer, "reason", result->reason);
    json_end_object(&writer);
    const char *line = line_for(key_for(cache, name), writer.text, &cache->arena);
    json_writer_finish(&writer);

    char file[CACHE_NAME_BYTES];
    char *older = read_lines(cache, file), *end = older;
    for (int kept = 1; end && kept < MOST_LINES && (end = strchr(end, '\n')); kept++)
        end++;
    if (end)
        *end = '\0';
    const struct storage *storage = &cache->asker->storage;
    storage->write(storage->context, file,
                   arena_format(&cache->arena, "%s\n%s", line, older ? older : ""), false);
}
