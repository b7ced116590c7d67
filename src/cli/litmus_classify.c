#include "cli/command.h"
#include "cli/litmus_file.h"

static int classify(const struct arguments *arguments, struct error *error)
{
    struct arena arena = {0};
    struct litmus_file file;
    const bool loaded = litmus_file_load(arguments->operands[0], &arena, &file, error);
    if (loaded)
        litmus_file_print(&file, arguments->options[OPTION_JSON].given);
    arena_finish(&arena);
    return loaded ? 0 : (int)error->code;
}

const struct command litmus_classify_command = {
    .name = "litmus classify",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Say under which progress models litmus programs must end",
    .description =
        "FILE is a JSON suite, as 'gputraits litmus generate --json' writes. A program has up to 4 "
        "threads of 8 instructions, 4 locations, the values 0 to 7 and a million reachable states; "
        "4 threads of 4 instructions always fit. The table gives the weakest model under which "
        "each must end, with weak and with strong fairness; none means that it can hang under all.",
    .options = {OPTION_JSON},
    .examples = {{"litmus classify suite.json",
                  "Show each program as pseudo-code, with its models."},
                 {"litmus classify suite.json --json", "Write the suite with all 11 verdicts."}},
    .run = classify,
};
