/* The commands of gputraits. */
#pragma once

#include "cli/options.h"

#define COMMAND(name) extern const struct command name##_command;
#include "cli/command_list.h"
#undef COMMAND

extern const struct program gputraits_program;

/* Chooses one of the command's formats, by --format or else by the extension of --output, and gives
 * its index. Refuses an extension that stands for a format of another command. */
MUST_CHECK bool parse_format(const struct arguments *arguments, const struct command *command,
                             size_t *format, struct error *error);

/* Makes `failure` the command's error, and prints any that it replaces. */
void command_fail_again(struct error *error, const struct error *failure);

/* Prints the error, with the option or command that would remedy it. */
void command_print_error(const struct error *error);
