#include "cmdline/parse.h"

#include "cmdline/suggest.h"
#include "terminal/terminal.h"
#include "text/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The place of `word` among the choices, in any letter case, or else `count`. */
static uint32_t find_choice(const char *const *choices, uint32_t count, const char *word)
{
    uint32_t index = 0;
    while (index < count && strcasecmp(choices[index], word) != 0)
        index++;
    return index;
}

bool parse_choice(const struct option_spec *spec, struct option_value *value, struct error *error)
{
    value->number = find_choice(spec->choices, spec->choice_count, value->text);
    if (value->number < spec->choice_count)
        return true;
    struct arena arena = {0};
    error_set(error, ERROR_INPUT, "--%s takes one of %s, not '%s'", spec->name,
              text_list(spec->choices, spec->choice_count, &arena), value->text);
    arena_finish(&arena);
    return false;
}

static bool parse_number(const struct option_spec *spec, struct option_value *value,
                         struct error *error)
{
    const unsigned long long number = strtoull(value->text, NULL, 10);
    if (value->text[strspn(value->text, "0123456789")] || number < spec->minimum ||
        number > spec->maximum)
        return FAIL(error, ERROR_INPUT, "--%s takes a whole number from %u to %u, not '%s'",
                    spec->name, spec->minimum, spec->maximum, value->text);
    value->number = (uint32_t)number;
    return true;
}

unsigned parse_find_option(const struct program *program, const char *word, size_t length)
{
    for (unsigned id = 1; id < program->option_count; id++) {
        const struct option_spec *spec = &program->options[id];
        if (word[1] != '-'
                ? word[1] == spec->letter && (spec->value || !word[2])
                : strncmp(spec->name, word + 2, length - 2) == 0 && !spec->name[length - 2])
            return id;
    }
    return 0;
}

static bool fail_unknown_option(const struct program *program, const char *word,
                                const struct command *command, struct error *error)
{
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    struct suggestion suggestion = {.typed = name + strspn(name, "-")};
    for (unsigned id = 1; id < program->option_count; id++)
        if (!command || command_takes(program, command, id))
            suggestion_offer(&suggestion, program->options[id].name);
    error_set(error, ERROR_INPUT, "unknown option '%s'", name);
    suggestion_append(&suggestion, "--", "--help lists them", error);
    return false;
}

/* Reads the option at `**cursor`, and moves the cursor on if the next word is its value. */
static bool parse_option(char ***cursor, struct invocation *invocation, struct error *error)
{
    const struct program *program = invocation->program;
    const char *word = **cursor;
    const size_t length = word[1] == '-' ? strcspn(word, "=") : 2;
    const unsigned id = parse_find_option(program, word, length);
    if (!id)
        return fail_unknown_option(program, word, invocation->command, error);
    const struct option_spec *spec = &program->options[id];
    struct option_value *value = &invocation->arguments.options[id];
    if (value->given && spec->value)
        return FAIL(error, ERROR_INPUT, "--%s is given twice", spec->name);
    value->given = true;
    if (!spec->value)
        return !word[length] || FAIL(error, ERROR_INPUT, "--%s takes no value", spec->name);

    const char *next = (*cursor)[1];
    if (word[length])
        value->text = word + length + (word[length] == '=');
    else if (next && strncmp(next, "--", 2) != 0)
        value->text = *++*cursor;
    else if (!next)
        invocation->awaiting_value = id;
    if (!value->text || !*value->text)
        return FAIL(error, ERROR_INPUT, "--%s needs a value, %s", spec->name, spec->value);
    if (spec->choices)
        return parse_choice(spec, value, error);
    return !spec->maximum || parse_number(spec, value, error);
}

/* Takes `word` as the first or the second word of a command's name. */
static bool parse_command_word(const char *word, struct invocation *invocation, struct error *error)
{
    const struct program *program = invocation->program;
    const char *group = invocation->group;
    const unsigned asked = strcmp(word, "help") == 0      ? program->help_option
                           : strcmp(word, "version") == 0 ? program->version_option
                                                          : 0;
    if (asked && !group) {
        invocation->arguments.options[asked].given = true;
        return true;
    }
    struct arena arena = {0};
    const char *name = group ? arena_format(&arena, "%s %s", group, word) : word;
    struct suggestion suggestion = {.typed = name};
    const struct command *command;
    for (size_t i = 0; (command = program->commands[i]); i++) {
        if (strcmp(command->name, name) == 0)
            invocation->command = command;
        else if (!group && command_starts_with(command, word))
            invocation->group = word;
        else if (command->summary)
            suggestion_offer(&suggestion, group ? command->name
                                                : arena_prefix(&arena, command->name,
                                                               strcspn(command->name, " ")));
    }
    const bool known = invocation->command || invocation->group != group;
    if (!known) {
        error_set(error, ERROR_INPUT, "unknown command '%s'", name);
        suggestion_append(&suggestion, "", "--help lists them", error);
    }
    arena_finish(&arena);
    return known;
}

/* The option whose name was most likely left out before `word`, or null. */
static const char *forgotten_option(const struct program *program, const struct command *command,
                                    const struct arguments *arguments, const char *word)
{
    if (find_choice(command->formats, command->format_count, word) < command->format_count)
        return "format";
    for (const unsigned *id = command->options; *id; id++) {
        const struct option_spec *spec = &program->options[*id];
        if (find_choice(spec->choices, spec->choice_count, word) < spec->choice_count)
            return spec->name;
    }
    const unsigned id = command->main_option;
    return id && !arguments->options[id].given ? program->options[id].name : NULL;
}

static bool check_use(const struct program *program, const struct command *command,
                      const struct arguments *arguments, struct error *error)
{
    for (unsigned id = 1; id < program->option_count; id++)
        if (arguments->options[id].given && !command_takes(program, command, id))
            return FAIL(error, ERROR_INPUT, "%s has no option --%s; see '%s %s --help'",
                        command->name, program->options[id].name, program->name, command->name);
    if (arguments->operand_count > command->max_operands) {
        const char *word = arguments->operands[command->max_operands];
        const char *option = forgotten_option(program, command, arguments, word);
        return option ? FAIL(error, ERROR_INPUT, "unexpected argument '%s'; put --%s before it",
                             word, option)
                      : FAIL(error, ERROR_INPUT, "unexpected argument '%s'; see '%s %s --help'",
                             word, program->name, command->name);
    }
    if (arguments->operand_count < command->min_operands)
        return FAIL(error, ERROR_INPUT, "%s needs %s; see '%s %s --help'", command->name,
                    command->operands, program->name, command->name);
    return true;
}

bool parse_words(const struct program *program, char **words, struct invocation *invocation,
                 struct error *error)
{
    *invocation = (struct invocation){.program = program, .arguments.operands = words};
    struct arguments *arguments = &invocation->arguments;
    for (char **cursor = words; *cursor; cursor++) {
        char *word = *cursor;
        if (!invocation->options_ended && strcmp(word, "--") == 0) {
            invocation->options_ended = true;
        } else if (!invocation->options_ended && word[0] == '-' && word[1]) {
            if (!parse_option(&cursor, invocation, error))
                return false;
        } else if (invocation->command) {
            arguments->operands[arguments->operand_count++] = word;
        } else if (!parse_command_word(word, invocation, error)) {
            return false;
        }
    }
    arguments->operands[arguments->operand_count] = NULL;
    return true;
}

bool parse_command_line(const struct program *program, char **argv, struct invocation *invocation,
                        struct error *error)
{
    const bool bare = !argv[1];
    if (!parse_words(program, argv + 1, invocation, error))
        return false;
    const struct arguments *arguments = &invocation->arguments;
    const bool help = arguments->options[program->help_option].given;
    if (!invocation->command && !invocation->group && !help && !bare)
        invocation->command = program->usual_command;
    return !invocation->command || help ||
           check_use(program, invocation->command, arguments, error);
}
