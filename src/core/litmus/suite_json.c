#include "litmus/suite_json.h"

static uint8_t read_field(const struct json *object, const char *key, unsigned maximum)
{
    const struct json field = json_required(object, key, JSON_NUMBER);
    uint64_t value = 0;
    json_integer(&field, NULL, maximum, &value);
    return (uint8_t)value;
}

static struct litmus_instruction read_instruction(const struct json *object, unsigned length)
{
    /* A misspelt `exchange` would otherwise turn a store into a load. */
    JSON_ALLOW_KEYS(object, "loc", "check", "jump", "exchange");
    struct litmus_instruction instruction = {0};
    instruction.location = read_field(object, "loc", LITMUS_LOCATIONS - 1);
    instruction.check = read_field(object, "check", LITMUS_VALUES - 1);
    instruction.jump = read_field(object, "jump", length);
    uint64_t exchange = 0;
    instruction.stores = json_integer(object, "exchange", LITMUS_VALUES - 1, &exchange);
    instruction.exchange = (uint8_t)exchange;
    return instruction;
}

static uint8_t read_length(const struct json *array, int maximum, const char *items)
{
    const int length = cJSON_GetArraySize(array->node);
    if (length < 1 || length > maximum)
        json_fail(array, NULL, "expected 1 to %d %s, found %d", maximum, items, length);
    return (uint8_t)length;
}

struct litmus_program litmus_read_program(const struct json *object)
{
    const struct json threads = json_required(object, "threads", JSON_ARRAY);
    struct litmus_program program = {0};
    program.thread_count = read_length(&threads, LITMUS_MAX_THREADS, "threads");
    for (struct json code = {0}; json_next(&threads, &code, JSON_ARRAY);) {
        struct litmus_thread *thread = &program.threads[code.index];
        thread->length = read_length(&code, LITMUS_MAX_LENGTH, "instructions");
        for (struct json item = {0}; json_next(&code, &item, JSON_OBJECT);)
            thread->code[item.index] = read_instruction(&item, thread->length);
    }
    return program;
}

static bool blame(const struct litmus_named_test *named, struct error *error)
{
    error_prefix(error, "test \"%.80s\"", named->id);
    return false;
}

bool litmus_file_from_json(const cJSON *document, struct arena *arena, struct litmus_file *file,
                           struct error *error)
{
    if (!cJSON_IsArray(document))
        return FAIL(error, ERROR_INPUT,
                    "a suite is an array of tests: [{\"id\": ..., \"threads\": ...}]");
    *file = (struct litmus_file){0};
    const struct json tests = json_root(document, JSON_ARRAY, error);
    for (struct json item = {0}; json_next(&tests, &item, JSON_OBJECT);) {
        const struct json id = json_required(&item, "id", JSON_STRING);
        if (!id.node)
            return false;
        file->tests = arena_grow(arena, file->tests, file->count, sizeof *file->tests);
        struct litmus_named_test *named = &file->tests[file->count++];
        named->id = json_string(&id, NULL, arena);
        const struct json test = json_root(item.node, JSON_OBJECT, error);
        named->test.program = litmus_read_program(&test);
        if (!json_ok(&test))
            return blame(named, error);
    }
    if (!json_ok(&tests))
        return false;
    for (size_t i = 0; i < file->count; i++)
        if (!litmus_classify(&file->tests[i].test, error))
            return blame(&file->tests[i], error);
    return true;
}

void litmus_write_program(struct json_writer *writer, const struct litmus_program *program)
{
    json_begin_array(writer, "threads");
    for (unsigned t = 0; t < program->thread_count; t++) {
        json_begin_array(writer, NULL);
        for (unsigned pc = 0; pc < program->threads[t].length; pc++) {
            const struct litmus_instruction *instruction = &program->threads[t].code[pc];
            json_begin_object(writer, NULL);
            json_write_integer(writer, "loc", instruction->location);
            json_write_integer(writer, "check", instruction->check);
            json_write_integer(writer, "jump", instruction->jump);
            if (instruction->stores)
                json_write_integer(writer, "exchange", instruction->exchange);
            else
                json_write_null(writer, "exchange");
            json_end_object(writer);
        }
        json_end_array(writer);
    }
    json_end_array(writer);
}

void litmus_write_test(struct json_writer *writer, const struct litmus_named_test *named)
{
    json_write_string(writer, "id", named->id);
    litmus_write_program(writer, &named->test.program);
    json_begin_object(writer, "terminates");
    for (enum litmus_model model = 0; model < LITMUS_MODEL_COUNT; model++)
        json_write_boolean(writer, litmus_model_name(model),
                           named->test.verdicts & LITMUS_BIT(model));
    json_end_object(writer);
}
