#include "server/cli/commands.h"

static const struct option_spec options[OPTION_COUNT] = {
    [OPTION_CONNECTIONS] = {"connections", .value = "N", .minimum = 4, .maximum = 16384,
                            .help = "Hold this many connections, and a quarter of that from one "
                                    "network; 512 by default."},
    [OPTION_DB] = {"db", .value = "DATABASE",
                   .help = "The path of a SQLite file, or a postgresql:// URL. Required."},
    [OPTION_DEVICE_QUOTA] =
        {"device-quota", .value = "N", .maximum = 100000,
         .help = "How many devices and driver versions the untrusted keys of "
                 "one network may be the first to report; 1,000 by default, and 0 for no limit."},
    [OPTION_HELP] = {"help", 'h', .help = "Show this help."},
    [OPTION_JSON] = {"json", .help = "Write JSON in place of text."},
    [OPTION_LISTEN] = {"listen", .value = "HOST:PORT",
                       .help =
                           "Where to listen; 127.0.0.1:8470 by default. Port 0 is any free one."},
    [OPTION_NETWORK] = {"network",
                        .help =
                            "Also every untrusted key that has submitted from the same networks."},
    [OPTION_READ_RATE] = {"read-rate", .value = "N", .maximum = 100000000,
                          .help =
                              "Look-ups a minute from one network; 60,000 by default, and 0 for "
                              "no limit. A search or most pages count for 10. A download, the page "
                              "of a trait or an advice, or one trait's verdict counts for 100."},
    [OPTION_TIMEOUT] = {"timeout", .value = "SECONDS", .minimum = 1, .maximum = 3600,
                        .help =
                            "Cut off a connection that takes this long over a request's headers "
                            "or its body, or idles as long; 15 by default."},
    [OPTION_TOKENS] = {"tokens", .value = "FILE",
                       .help = "Make the repository private, to those with a token from this file, "
                               "which has one on each line."},
    [OPTION_TRUSTED_PROXY] = {"trusted-proxy", .value = "LIST",
                              .help = "Believe X-Forwarded-For from these addresses or ranges, as "
                                      "127.0.0.1,10.1.0.0/16."},
    [OPTION_VERSION] = {"version", .help = "Show the version."},
    [OPTION_WRITE_RATE] = {"write-rate", .value = "N", .maximum = 100000000,
                           .help =
                               "Submissions and retractions a minute from one network; 1,200 by "
                               "default, and 0 for no limit."},
};

static const struct command *const commands[] = {
    &serve_command, &review_command, &keys_command,    &trust_command, &ban_command,
    &reset_command, &backup_command, &restore_command, NULL,
};

const struct program server_program = {
    .name = "gputraits-server",
    .purpose = "Hosts a repository that gputraits can submit to and sync from. Without a command, "
               "it serves.",
    .options = options,
    .option_count = OPTION_COUNT,
    .db_option = OPTION_DB,
    .help_option = OPTION_HELP,
    .version_option = OPTION_VERSION,
    .commands = commands,
    .usual_command = &serve_command,
};
