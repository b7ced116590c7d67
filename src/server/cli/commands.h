/* The commands and options of gputraits-server. */
#pragma once

#include "cmdline/program.h"

enum server_option {
    OPTION_CONNECTIONS = 1,
    OPTION_DB,
    OPTION_DEVICE_QUOTA,
    OPTION_HELP,
    OPTION_JSON,
    OPTION_LISTEN,
    OPTION_NETWORK,
    OPTION_READ_RATE,
    OPTION_TIMEOUT,
    OPTION_TOKENS,
    OPTION_TRUSTED_PROXY,
    OPTION_VERSION,
    OPTION_WRITE_RATE,
    OPTION_COUNT,
};

extern const struct command serve_command, trust_command, ban_command, reset_command,
    review_command, keys_command, backup_command, restore_command;

extern const struct program server_program;
