/* A program's commands and options, from which its parser, help, man page and completions work. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* An option's ID is its place in its program's table, from 1. Zero ends a list of them. */
enum { PROGRAM_MAX_OPTIONS = 96, COMMAND_MAX_OPTIONS = 24, COMMAND_MAX_EXAMPLES = 5 };

/* A flag has no `value`. A value is one of `choices` if there are any, a whole number if there is a
 * `maximum`, and otherwise any text that is not empty. */
struct option_spec {
    const char *name;
    char letter;
    uint32_t choice_count;
    const char *const *choices;
    const char *value; /* what the help calls it */
    uint32_t minimum, maximum;
    const char *help;
};

struct option_value {
    bool given;
    const char *text; /* null unless given */
    uint32_t number;  /* in range; of a choice, its index */
};

struct arguments {
    struct option_value options[PROGRAM_MAX_OPTIONS];
    char **operands; /* up to a null */
    size_t operand_count;
};

struct example {
    const char *line; /* what follows the program's name */
    const char *purpose;
};

struct command {
    const char *name;     /* one word, or two, as "litmus run" */
    const char *operands; /* for the usage line */
    size_t min_operands, max_operands;
    const char *summary;                       /* null hides the command */
    const char *description;                   /* a paragraph; optional */
    unsigned options[COMMAND_MAX_OPTIONS + 1]; /* beside the global ones */
    unsigned main_option;       /* one that it needs, for the usage line and as a hint; optional */
    const char *const *formats; /* what its --format takes; the first is the default */
    uint32_t format_count;
    struct example examples[COMMAND_MAX_EXAMPLES + 1];
    /* Returns the exit code. To fail, it sets `error`, which main() prints, and returns its code.
     * main() also checks that standard output was written. */
    int (*run)(const struct arguments *arguments, struct error *error);
};

struct completion;

struct program {
    const char *name;
    const char *purpose; /* a sentence */
    const struct option_spec *options;
    unsigned option_count;
    unsigned db_option, help_option, version_option; /* which every command takes */
    const struct command *const *commands;           /* up to a null */
    /* Run when options but no command are given; may be null. */
    const struct command *usual_command;
    const char *const *exit_codes; /* the meaning of each from 0, up to a null; may be null */
    /*
     * Offers completions for an option's value or, if `option` is 0, for an operand. Returns false
     * if that operand may be a file, which the shell then completes. May be null.
     */
    bool (*offer)(const struct completion *completion, const struct command *command,
                  unsigned option);
};

/* Whether the first of a command's words is `word`. */
bool command_starts_with(const struct command *command, const char *word);

/* Whether the help lists it: among the commands whose first word is `group`, or all for null. */
bool command_is_listed(const struct command *command, const char *group);

/* A null command takes the global options alone. */
bool command_takes(const struct program *program, const struct command *command, unsigned option);

/*
 * Parses the command line. It handles --help and --version itself, and also --manual and --complete
 * if they come first. Returns the command to run, or else null with the exit code in `status`.
 * Reorders `argv`, which `arguments` borrows.
 */
const struct command *program_choose(const struct program *program, char **argv,
                                     struct arguments *arguments, int *status, struct error *error);
