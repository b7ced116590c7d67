/* The client's small parsers. The first line names one, and the rest is its input. */
#include "fuzz.h"
#include "small/small.h"

#include "advice/typed.h"
#include "advice/version.h"
#include "cli/command.h"
#include "crowd/client/address.h"
#include "crowd/client/key_file.h"
#include "run/journal.h"
#include "run/selection.h"
#include "text/text.h"

#include <string.h>

static char *take_line(struct piece *input, struct arena *arena)
{
    return piece_string(piece_take(input, '\n'), arena);
}

static struct version take_version(struct piece *input, struct arena *arena)
{
    struct identity identity = {.api = "vulkan", .name = ""};
    struct typed_identity typed = {.prefix = ""};
    const char **fields[] = {&typed.api,    &typed.vendor,      &typed.device, &typed.name,
                             &typed.driver, &typed.driver_info, &typed.os,     &typed.os_version};
    for (size_t i = 0; i < ARRAY_LENGTH(fields); i++) {
        const char *line = take_line(input, arena);
        *fields[i] = *line ? line : NULL;
    }
    struct error error = {0};
    accepted(typed_identity_apply(&typed, &identity, arena, &error), &error);
    const uint32_t hash = piece_hash(*input);
    if (hash % 2) {
        identity.driver_id = (struct optional_id){true, hash / 2 % 28};
        identity_decode_version(&identity, (struct optional_id){hash % 3, hash}, arena);
    }
    const struct version version = version_of(&identity, arena);
    EXPECT(!version.order || version_order(version_format(version.order, arena)) == version.order,
           version.text);
    return version;
}

static void fuzz_versions(struct piece input, struct arena *arena)
{
    const struct version one = take_version(&input, arena), other = take_version(&input, arena);
    const int order = version_compare(&one, &other), reverse = version_compare(&other, &one);
    EXPECT((order > 0) == (reverse < 0) && !order == !reverse, NULL);
    EXPECT(!version_is(&one, &other) || one.order == other.order, NULL);
}

static void fuzz_selectors(struct piece input, struct arena *arena)
{
    const char *selector = take_line(&input, arena);
    struct adapter adapter = {.identity.name = take_line(&input, arena)};
    adapter.local.pci_address = take_line(&input, arena);
    adapter.local.uuid = take_line(&input, arena);
    struct report report = {0};
    report_add_adapter(&report, &adapter);
    struct error error = {0};
    const bool found = select_adapters(&report, selector, &error);
    EXPECT(found == adapter_selected(&adapter, selector) && (found || *error.message), selector);
    report_finish(&report);
    struct name_list families;
    if (accepted(select_families(selector, &families, arena, &error), &error))
        EXPECT(families.count, selector);
}

static void fuzz_redaction(struct piece input, struct arena *arena)
{
    const char *once = text_redact(piece_string(input, arena), arena);
    expect_same(once, text_redact(once, arena));
}

/* A word to a line. No command is run. */
static void fuzz_arguments(struct piece input, struct arena *arena)
{
    char **words = arena_alloc(arena, input.length + 2, sizeof *words);
    words[0] = arena_string(arena, "gputraits");
    for (size_t i = 1; input.length; i++)
        words[i] = take_line(&input, arena);
    struct arguments arguments;
    struct error error = {0};
    int status = 0;
    FILE *const real_output = stdout, *const real_errors = stderr;
    stdout = stderr = capture();
    const struct command *command =
        program_choose(&gputraits_program, words, &arguments, &status, &error);
    stdout = real_output;
    stderr = real_errors;
    rewind(capture());
    accepted(!error.code, &error);
    if (!command)
        return;
    EXPECT(arguments.operand_count >= command->min_operands &&
               arguments.operand_count <= command->max_operands,
           command->name);
    for (unsigned i = 1; i < gputraits_program.option_count; i++) {
        const struct option_spec *spec = &gputraits_program.options[i];
        const struct option_value *value = &arguments.options[i];
        if (!value->given)
            continue;
        EXPECT(command_takes(&gputraits_program, command, i), spec->name);
        EXPECT(!spec->choice_count || value->number < spec->choice_count, spec->name);
        EXPECT(!spec->maximum || (value->number >= spec->minimum && value->number <= spec->maximum),
               spec->name);
    }
}

static void fuzz_journal(struct piece input, struct arena *arena)
{
    const char *places[JOURNAL_PLACES] = {arena_string(arena, scratch_path(""))};
    struct journal journal;
    journal_init(&journal, places);
    EXPECT(journal.folder, *places);
    scratch_file(arena_format(arena, "%s/probe-1", strrchr(journal.folder, '/') + 1), input);
    journal_finish(&journal);
    journal_init(&journal, places);
    const struct identity adapter = {.vendor_id = {true, 1}, .device_id = {true, 2}};
    if (journal_marked(&journal, &adapter, "loop"))
        EXPECT(strstr(piece_string(input, arena), "loop"), NULL);
    journal_finish(&journal);
}

static void fuzz_url(struct piece input, struct arena *arena)
{
    struct address address, again;
    struct error error = {0};
    if (!accepted(address_parse(take_line(&input, arena), &address, arena, &error), &error))
        return;
    EXPECT(address.is_loopback || strncmp(address.url, "https://", 8) == 0, address.url);
    /* The URL names a key and a queue, and is what libcurl is given. */
    EXPECT(address_parse(address.url, &again, arena, &error), address.url);
    EXPECT(address.is_loopback == again.is_loopback, address.url);
    expect_same(address.url, again.url);
}

static void fuzz_key(struct piece input, struct arena *arena)
{
    (void)arena;
    struct signer signer;
    struct error error = {0};
    if (accepted(key_file_read(scratch_file("key", input), "", &signer, &error), &error))
        EXPECT(envelope_key_is_valid(signer.key), signer.key);
}

void fuzz_one(const char *text, size_t length)
{
    static const struct {
        const char *name;
        void (*fuzz)(struct piece input, struct arena *arena);
    } parsers[] = {
        {"versions", fuzz_versions},
        {"selectors", fuzz_selectors},
        {"redaction", fuzz_redaction},
        {"arguments", fuzz_arguments},
        {"journal", fuzz_journal},
        {"messages", fuzz_messages},
        {"url", fuzz_url},
        {"reply", fuzz_reply},
        {"key", fuzz_key},
    };
    struct arena arena = {0};
    struct piece input = {text, length};
    const char *name = take_line(&input, &arena);
    for (size_t i = 0; i < ARRAY_LENGTH(parsers); i++)
        if (strcmp(name, parsers[i].name) == 0)
            parsers[i].fuzz(input, &arena);
    arena_finish(&arena);
}
