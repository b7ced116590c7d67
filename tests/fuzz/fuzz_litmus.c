/* A suite of litmus programs, and what must hold of their verdicts. */
#include "../unit/canonical.h"
#include "fuzz.h"

#include "litmus/suite_json.h"

#include <string.h>

enum { MOST_INSTRUCTIONS = 14, STRONG = LITMUS_STRONG_HSA - LITMUS_WEAK_HSA };

/* A large program has up to a million states, which would leave no time for the others. */
static bool is_costly(const cJSON *document)
{
    struct error error;
    const struct json tests = json_root(document, JSON_ARRAY, &error);
    for (struct json item = {0}; json_next(&tests, &item, JSON_OBJECT);) {
        const struct litmus_program program = litmus_read_program(&item);
        if (json_ok(&item) && litmus_instruction_count(&program) > MOST_INSTRUCTIONS) {
            char text[LITMUS_TEXT_SIZE];
            litmus_render(&program, "................", text);
            return true;
        }
    }
    return false;
}

static unsigned verdicts_of(struct litmus_program program)
{
    struct litmus_test test = {.program = program};
    struct error error;
    EXPECT(litmus_classify(&test, &error), error.message);
    return test.verdicts;
}

static bool implies(unsigned verdicts, unsigned weaker, unsigned stronger)
{
    return !(verdicts & LITMUS_BIT(weaker)) || verdicts & LITMUS_BIT(stronger);
}

static void check_verdicts(const struct litmus_test *test)
{
    char text[LITMUS_TEXT_SIZE];
    litmus_render(&test->program, "\n", text);
    const unsigned verdicts = test->verdicts;
    FOR_EACH_WEAK_MODEL (model) {
        EXPECT(implies(verdicts, LITMUS_UNFAIR, model), text);
        EXPECT(implies(verdicts, model, LITMUS_WEAK_FAIR), text);
        EXPECT(implies(verdicts, model, model + STRONG), text);
        EXPECT(implies(verdicts, model + STRONG, LITMUS_STRONG_FAIR), text);
    }
    EXPECT(implies(verdicts, LITMUS_WEAK_HSA, LITMUS_WEAK_HSA_OBE), text);
    EXPECT(implies(verdicts, LITMUS_WEAK_OBE, LITMUS_WEAK_HSA_OBE), text);
    EXPECT(implies(verdicts, LITMUS_WEAK_OBE, LITMUS_WEAK_LOBE), text);
    EXPECT(verdicts_of(litmus_canonical(&test->program)) == verdicts, text);

    struct litmus_program reversed = test->program;
    for (unsigned t = 0; t < reversed.thread_count; t++)
        reversed.threads[t] = test->program.threads[reversed.thread_count - 1 - t];
    EXPECT(((verdicts_of(reversed) ^ verdicts) & LITMUS_IGNORE_IDS) == 0, text);
}

static void write_and_read(const struct litmus_named_test *named, struct arena *arena)
{
    struct json_writer writer = {0};
    json_begin_object(&writer, NULL);
    litmus_write_test(&writer, named);
    json_end_object(&writer);
    expect_form(writer.text, writer.length, FORM_JSON);
    struct error error;
    const struct json root =
        json_root(json_parse_in(arena, writer.text, writer.length, &error), JSON_OBJECT, &error);
    const struct litmus_program program = litmus_read_program(&root);
    EXPECT(json_ok(&root) && litmus_compare(&program, &named->test.program) == 0, writer.text);
    expect_same(json_string(&root, "id", arena), named->id);
    json_writer_finish(&writer);
}

void fuzz_one(const char *text, size_t length)
{
    struct arena arena = {0};
    struct error error = {0};
    struct litmus_file file;
    const cJSON *document = json_parse_in(&arena, text, length, &error);
    if (accepted(document, &error) && !is_costly(document) &&
        accepted(litmus_file_from_json(document, &arena, &file, &error), &error))
        for (size_t i = 0; i < file.count; i++) {
            check_verdicts(&file.tests[i].test);
            write_and_read(&file.tests[i], &arena);
        }
    arena_finish(&arena);
}
