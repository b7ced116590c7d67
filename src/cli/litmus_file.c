#include "cli/litmus_file.h"

#include "files/files.h"
#include "files/json_print.h"
#include "terminal/terminal.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ID_WIDTH = 40, MODEL_WIDTH = 12 };

bool litmus_file_load(const char *path, struct arena *arena, struct litmus_file *file,
                      struct error *error)
{
    size_t length;
    char *text = input_read_json(path, JSON_MAX_BYTES, JSON_TYPED, &length, error);
    if (!text)
        return false;
    cJSON *document = json_parse(text, length, error);
    free(text);
    const bool loaded = document && litmus_file_from_json(document, arena, file, error);
    cJSON_Delete(document);
    if (!loaded)
        error_prefix(error, "%s", input_name(path));
    return loaded;
}

static void print_json(const struct litmus_file *file)
{
    struct json_writer writer = {.indented_depth = 1};
    json_begin_array(&writer, NULL);
    for (size_t i = 0; i < file->count; i++) {
        json_begin_object(&writer, NULL);
        litmus_write_test(&writer, &file->tests[i]);
        json_end_object(&writer);
    }
    json_end_array(&writer);
    json_writer_print(&writer, stdout);
}

/* `hsa` picks the weak models or the strong ones. */
static const char *weakest_model(unsigned verdicts, enum litmus_model hsa)
{
    static const char *const names[LITMUS_CLASS_COUNT] = {
        [LITMUS_CLASS_EITHER] = "hsa or obe", [LITMUS_CLASS_HSA] = "hsa",
        [LITMUS_CLASS_OBE] = "obe",           [LITMUS_CLASS_HSA_OBE] = "hsa_obe",
        [LITMUS_CLASS_LOBE] = "lobe",         [LITMUS_CLASS_FAIR] = "fair",
        [LITMUS_CLASS_STRONG] = "none",
    };
    if (verdicts & LITMUS_BIT(LITMUS_UNFAIR))
        return litmus_model_name(LITMUS_UNFAIR);
    return names[litmus_class_of(verdicts >> (hsa - LITMUS_WEAK_HSA))];
}

static void print_row(const struct terminal *terminal, enum style style, int id_width,
                      const char *const cells[4])
{
    terminal_cell(terminal, style, id_width, cells[0]);
    terminal_cell(terminal, style, MODEL_WIDTH, cells[1]);
    terminal_cell(terminal, style, MODEL_WIDTH, cells[2]);
    terminal_print(terminal, style, "%s", cells[3]);
    terminal_end_line(terminal);
}

static void print_table(const struct litmus_file *file)
{
    size_t longest_id = strlen("TEST");
    for (size_t i = 0; i < file->count; i++)
        longest_id = MAXIMUM(longest_id, strlen(file->tests[i].id));
    const int id_width = (int)MINIMUM(longest_id, MAX_ID_WIDTH) + 2;

    const struct terminal terminal = terminal_for(stdout);
    print_row(&terminal, STYLE_BOLD, id_width,
              (const char *[]){"TEST", "WEAK", "STRONG", "PROGRAM"});
    for (size_t i = 0; i < file->count; i++) {
        const struct litmus_test *test = &file->tests[i].test;
        char text[LITMUS_TEXT_SIZE];
        litmus_render(&test->program, "\n", text);
        print_row(
            &terminal, STYLE_PLAIN, id_width,
            (const char *[]){file->tests[i].id, weakest_model(test->verdicts, LITMUS_WEAK_HSA),
                             weakest_model(test->verdicts, LITMUS_STRONG_HSA), strtok(text, "\n")});
        for (const char *line; (line = strtok(NULL, "\n"));)
            print_row(&terminal, STYLE_PLAIN, id_width, (const char *[]){"", "", "", line});
    }
}

void litmus_file_print(const struct litmus_file *file, bool as_json)
{
    if (as_json)
        print_json(file);
    else
        print_table(file);
}
