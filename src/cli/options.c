#include "cli/options.h"

#include "litmus/generator.h"
#include "litmus/plan.h"
#include "report/names.h"

#define CHOICES(array) .choices = (array), .choice_count = ARRAY_LENGTH(array)

const struct option_spec option_table[] = {
    [OPTION_ACCEPT] = {"accept", .value = "BASIS,...",
                       .help =
                           "Treat a likely outlook as a yes, at your own risk, if its basis is one "
                           "of these: version, crowd, family, published, or likely for all four."},
    [OPTION_ADAPTER] = {"adapter", .value = "SEL",
                        .help = "Only this adapter: an index, part of a name, vendor:device, a PCI "
                                "address or a UUID."},
    [OPTION_ALL] = {"all", .help = "Every saved run."},
    [OPTION_ALLOW_DEVICE_LOSS] = {"allow-device-loss",
                                  .help = "Also run steps that are likely to lose the device."},
    [OPTION_ALLOW_NO_JOURNAL] = {"allow-no-journal",
                                 .help = "Probe a GPU even with nowhere to write the journal, "
                                         "which remembers a probe that takes the machine down."},
    [OPTION_API] = {"api", .value = "API",
                    .help = "The API: vulkan, metal, d3d12 or gl. For this machine's adapters it "
                            "may be several, with commas, and all but vulkan go through wgpu."},
    [OPTION_AT_LEAST] = {"at-least", .value = "N",
                         .help = "Answer whether the figure is N or more."},
    [OPTION_AT_MOST] = {"at-most", .value = "N", .help = "Answer whether the figure is N or less."},
    [OPTION_BASELINE] = {"baseline", .value = "FILE", .help = "The report to compare with."},
    [OPTION_CA_FILE] =
        {"ca-file", .value = "FILE",
         .help = "Trust the certificate authorities in this PEM file, in place of the system's."},
    [OPTION_DB] = {"db", .value = "PATH",
                   .help =
                       "The database, in place of $GPUTRAITS_DB or the one in your data folder."},
    [OPTION_DEADLINE] =
        {"deadline", .value = "SECONDS", .minimum = 1, .maximum = 86400,
         .help = "Give up on a driver that has not answered for this long; 15 to 60 by default."},
    [OPTION_DESCRIBE] = {"describe", .value = "FILE",
                         .help = "Take the adapter from a log of wgpu, llama.cpp, Godot or ncnn, "
                                 "a browser's GPU information, vulkaninfo or vulkan.gpuinfo.org."},
    [OPTION_DEVICE] = {"device", .value = "ID",
                       .help = "The adapter's device ID, as 0x2330 or 9008."},
    [OPTION_DRIVER] = {"driver", .value = "NAME",
                       .help = "The name of the adapter's driver, as NVIDIA or radv."},
    [OPTION_DRIVER_INFO] =
        {"driver-info", .value = "TEXT",
         .help = "The version of the adapter's driver, as 580.178.04 or 'Mesa 24.2.8'."},
    [OPTION_DRY_RUN] = {"dry-run", .help = "Print each payload, and send and change nothing."},
    [OPTION_EXPECTATIONS] =
        {"expectations", .value = "FILE",
         .help = "A JSON file of traits to skip, and of how far each figure may move."},
    [OPTION_EXPECT_ADAPTER] = {"expect-adapter", .value = "SEL",
                               .help = "Exit with 4 unless this adapter is among those tested."},
    [OPTION_FORGET] =
        {"forget",
         .help = "Remove what was synced from the --from repository, and its pinned key."},
    [OPTION_FORMAT] =
        {"format", .value = "FORMAT",
         .help = "What to write; by default, what the extension of --output says, or else json."},
    [OPTION_FROM] = {"from", .value = "URL", .help = "The repository to fetch from."},
    [OPTION_HELP] = {"help", 'h', .help = "Show this help."},
    [OPTION_INSTRUCTIONS] =
        {"instructions", .value = "N", .minimum = 2, .maximum = LITMUS_SUITE_INSTRUCTIONS,
         .help = "At most this many instructions in all: 2 to 4, and 4 by default."},
    [OPTION_IS] = {"is", .value = "N", .help = "Answer whether the figure is exactly N."},
    [OPTION_ITERATIONS] = {"iterations", .value = "N", .minimum = 1, .maximum = 10000,
                           .help = "Run each test this many times under each mapping, or until a "
                                   "stall is confirmed; 20 by default."},
    [OPTION_JSON] = {"json", .help = "Write JSON in place of text."},
    [OPTION_JUNIT] = {"junit", .value = "FILE", .help = "Also write the result as JUnit XML."},
    [OPTION_KEY_FILE] = {"key-file", .value = "FILE",
                         .help = "The file with the secret that your keys derive from, in place of "
                                 "the one in your data folder. It is created if it is missing."},
    [OPTION_LABEL] = {"label", .value = "TEXT",
                      .help = "Name this machine in the report, which then holds local facts such "
                              "as the PCI address."},
    [OPTION_LEVEL] = {"level", .value = "LEVEL", CHOICES(level_names),
                      .help = "How hard to look; standard by default."},
    [OPTION_LIMIT] = {"limit", 'n', .value = "N", .minimum = 1, .maximum = UINT32_MAX,
                      .help = "List this many runs; 20 by default."},
    [OPTION_MAPPING] = {"mapping", .value = "MAPPING", CHOICES(litmus_mapping_names),
                        .help = "Only this mapping of a test's threads to workgroups."},
    [OPTION_MARKDOWN] = {"markdown", .value = "FILE",
                         .help = "Also write a summary in Markdown, for a job's page."},
    [OPTION_NAME] = {"name", .value = "NAME", .help = "The adapter's whole name."},
    [OPTION_NO_SAVE] = {"no-save", .help = "Leave the results out of the database."},
    [OPTION_ONLY] = {"only", .value = "FAMILY,...",
                     .help = "Only these families of probes, or those that an advice needs, with "
                             "their prerequisites; 'gputraits traits' lists them."},
    [OPTION_OS] = {"os", .value = "OS",
                   .help = "The adapter's OS: linux, windows, macos or android."},
    [OPTION_OS_VERSION] = {"os-version", .value = "VERSION",
                           .help = "The version of the OS's kernel, which matters under MoltenVK."},
    [OPTION_OUTPUT] = {"output", 'o', .value = "FILE",
                       .help = "Write to this file, which is replaced whole or not at all."},
    [OPTION_OVERRIDES] = {"overrides", .value = "FILE",
                          .help = "Your own rules, in place of $GPUTRAITS_OVERRIDES or "
                                  "overrides.json in your data folder."},
    [OPTION_PROBE] = {"probe", .help = "First measure what the answer still needs on this "
                                       "machine's adapter, and save the results."},
    [OPTION_REPORT] = {"report", .value = "FILE", .help = "Judge this report in place of probing."},
    [OPTION_RETRACT] = {"retract", .help = "Withdraw the named reports, or the last one sent."},
    [OPTION_RETRY_CRASHED] =
        {"retry-crashed",
         .help = "Run a probe again although the machine once went down during it."},
    [OPTION_RUNTIME] = {"runtime", .value = "RUNTIME",
                        .help = "Go through wgpu, with kernels in WGSL. RUNTIME is wgpu. A query "
                                "about another machine may add a version, as 'wgpu 27.0.4'."},
    [OPTION_SEED] = {"seed", .value = "N", .maximum = UINT32_MAX,
                     .help = "Seed the random choices, to repeat a run."},
    [OPTION_SEPARATE] =
        {"separate",
         .help = "Use a barrier and shared memory, so that a driver cannot merge workgroups."},
    [OPTION_SERVER_KEY] =
        {"server-key", .value = "KEY",
         .help = "Take only a snapshot signed with this key, and pin it in place of any other."},
    [OPTION_SHOW_KEY] =
        {"show-key",
         .help = "Print your public key at --to URL, for its operator to trust; send nothing."},
    [OPTION_THREADS] = {"threads", .value = "N", .minimum = 2, .maximum = LITMUS_SUITE_THREADS,
                        .help = "At most this many threads: 2 or 3, and 3 by default."},
    [OPTION_TIMEOUT] = {"timeout", .value = "SECONDS", .minimum = 1, .maximum = UINT32_MAX,
                        .help = "Stop after this long in all, and report what was finished."},
    [OPTION_TO] = {"to", .value = "URL", .help = "The repository to send to."},
    [OPTION_TOKEN_FILE] = {"token-file", .value = "FILE",
                           .help = "A private repository's token, in place of $GPUTRAITS_TOKEN."},
    [OPTION_TRAITS] = {"traits", .value = "NAME,...",
                       .help = "Also answer for these traits, or for all of these families; or "
                               "give all."},
    [OPTION_TRIES] = {"tries", .value = "N", .minimum = 1, .maximum = 100,
                      .help = "Measure a doubtful result at most this many times; by default 3 if "
                              "it is worse, and 30 if it is inconclusive."},
    [OPTION_TYPE] =
        {"type", .value = "TYPE", .choices = adapter_type_names + ADAPTER_OTHER,
         .choice_count =
             ARRAY_LENGTH(adapter_type_names) - ADAPTER_OTHER,
         .help = "The kind of adapter, so that an outlook draws on devices of the same kind."},
    [OPTION_UPDATE] = {"update",
                       .help = "Make this run the baseline, unless it ended in an error, is at a "
                               "lower level, or lacks results that the baseline has."},
    [OPTION_VENDOR] = {"vendor", .value = "ID",
                       .help = "The adapter's vendor ID, as 0x10de or 4318."},
    [OPTION_VERBOSE] = {"verbose", 'v', .help = "Show every result in full."},
    [OPTION_VERSION] = {"version", .help = "Show the version."},
    [OPTION_WITH] = {"with", .value = "SEL",
                     .help = "Compare the adapter of --adapter with this one, in the same run "
                             "unless two are named."},
    [OPTION_WORKGROUPS] = {"workgroups", .value = "N", .minimum = LITMUS_GRID_MULTIPLE,
                           .maximum = LITMUS_MOST_WORKGROUPS,
                           .help = "Launch this many workgroups, rounded down to a multiple of 12; "
                                   "by default, 128 times the occupancy."},
    [OPTION_YES] = {"yes", 'y', .help = "Send without asking."},
};
