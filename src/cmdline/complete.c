#include "cmdline/complete.h"

#include "base/arena.h"
#include "cmdline/parse.h"

#include <stdio.h>
#include <string.h>

struct completion {
    const char *word; /* the one being typed */
    size_t settled;   /* the length of the prefix that offers keep, such as "--only=loop," */
};

void completion_offer(const struct completion *completion, const char *word, const char *meaning)
{
    const char *typed = completion->word + completion->settled;
    if (strncmp(word, typed, strlen(typed)) == 0)
        printf("%.*s%s%s%s\n", (int)completion->settled, completion->word, word,
               meaning ? "\t" : "", meaning ? meaning : "");
}

static void offer_commands(const struct invocation *line, const struct completion *completion,
                           struct arena *arena)
{
    const char *last = "";
    const struct command *command;
    for (size_t i = 0; (command = line->program->commands[i]); i++) {
        if (!command_is_listed(command, line->group))
            continue;
        const char *rest = command->name + (line->group ? strlen(line->group) + 1 : 0);
        const char *word = arena_prefix(arena, rest, strcspn(rest, " "));
        if (strcmp(word, last) != 0)
            completion_offer(completion, word, strchr(rest, ' ') ? NULL : command->summary);
        last = word;
    }
}

static void offer_options(const struct invocation *line, const struct completion *completion,
                          struct arena *arena)
{
    const struct program *program = line->program;
    const struct command *command = line->command ? line->command : program->usual_command;
    for (unsigned id = 1; id < program->option_count; id++)
        if (command_takes(program, command, id) && !line->arguments.options[id].given)
            completion_offer(completion, arena_format(arena, "--%s", program->options[id].name),
                             program->options[id].help);
}

static bool offer_values(const struct invocation *line, unsigned id, struct completion completion)
{
    const struct program *program = line->program;
    const struct option_spec *spec = &program->options[id];
    const char *comma = strrchr(completion.word, ',');
    if (comma && strstr(spec->value, ",..."))
        completion.settled = (size_t)(comma + 1 - completion.word);
    for (uint32_t i = 0; i < spec->choice_count; i++)
        completion_offer(&completion, spec->choices[i], NULL);
    if (program->offer && line->command)
        program->offer(&completion, line->command, id);
    return id != program->db_option && strcmp(spec->value, "FILE") != 0;
}

static bool offer(const struct invocation *line, const char *word, struct arena *arena)
{
    const struct program *program = line->program;
    struct completion completion = {.word = word};
    const bool is_option = word[0] == '-' && !line->options_ended;
    if (line->awaiting_value)
        return offer_values(line, line->awaiting_value, completion);
    if (is_option && strchr(word, '=')) {
        completion.settled = strcspn(word, "=") + 1;
        const unsigned id = parse_find_option(program, word, completion.settled - 1);
        return !id || !program->options[id].value || offer_values(line, id, completion);
    }
    if (!is_option && !line->command)
        offer_commands(line, &completion, arena);
    else if (is_option || line->arguments.operand_count >= line->command->max_operands)
        offer_options(line, &completion, arena);
    else
        return program->offer && program->offer(&completion, line->command, 0);
    return true;
}

bool complete_words(const struct program *program, char *const *words)
{
    size_t count = 0;
    while (words[count])
        count++;
    if (count == 0)
        return true;
    struct arena arena = {0};
    char **before = arena_alloc(&arena, count, sizeof *before);
    memcpy(before, words, (count - 1) * sizeof *before);
    struct invocation line;
    struct error ignored;
    const bool understood = parse_words(program, before, &line, &ignored) || line.awaiting_value;
    const bool complete = understood && offer(&line, words[count - 1], &arena);
    arena_finish(&arena);
    return complete;
}
