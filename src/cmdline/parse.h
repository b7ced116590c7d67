/* Parses a command line against a program's tables of commands and options. */
#pragma once

#include "cmdline/program.h"

struct invocation {
    const struct program *program;
    const struct command *command; /* null where none is named in full */
    const char *group;             /* the first word, where only that was given */
    struct arguments arguments;
    bool options_ended;
    unsigned awaiting_value; /* the option at which the words ran out, or zero */
};

/* The option that the first `length` letters of `word` name, or zero. */
unsigned parse_find_option(const struct program *program, const char *word, size_t length);

/*
 * Reads and reorders the words after the program's name. It does not check that the options and
 * operands suit the command, so it also accepts a half-typed line.
 */
MUST_CHECK bool parse_words(const struct program *program, char **words,
                            struct invocation *invocation, struct error *error);

/* Options may stand anywhere before `--`. Reorders `argv`, which the result borrows. */
MUST_CHECK bool parse_command_line(const struct program *program, char **argv,
                                   struct invocation *invocation, struct error *error);

/* Sets a value's `number` from its text. */
MUST_CHECK bool parse_choice(const struct option_spec *spec, struct option_value *value,
                             struct error *error);
