#include "output/adapter_list.h"

#include "files/json_print.h"
#include "output/words.h"
#include "report/report_json.h"

enum { LABEL_INDENT = 3, LABEL_WIDTH = 16 };

static void print_fact(const struct terminal *terminal, const char *label, const char *value)
{
    terminal_cell(terminal, STYLE_PLAIN, LABEL_INDENT, "");
    terminal_cell(terminal, STYLE_DIM, LABEL_WIDTH, label);
    terminal_wrap(terminal, STYLE_PLAIN, LABEL_INDENT + LABEL_WIDTH, value ? value : "unknown");
}

static const char *extent_words(const uint32_t extent[3], struct arena *arena)
{
    return arena_format(arena, "%u x %u x %u", extent[0], extent[1], extent[2]);
}

static void print_adapter(const struct terminal *terminal, const struct adapter *adapter)
{
    static const char *const tristates[] = {
        [TRISTATE_UNKNOWN] = "unknown", [TRISTATE_NO] = "no", [TRISTATE_YES] = "yes"};
    const struct advertised *advertised = &adapter->advertised;
    const struct local *local = &adapter->local;
    struct arena arena = {0};
    terminal_print(terminal, STYLE_BOLD, "%-2u %s", local->index, adapter->identity.name);
    terminal_print(terminal, STYLE_GOOD, "%s", local->is_default ? "  (default)" : "");
    terminal_end_line(terminal);
    terminal_paragraph(terminal, STYLE_PLAIN, LABEL_INDENT,
                       words_identity(&adapter->identity, &arena));
    if (adapter->identity.driver_info && *adapter->identity.driver_info)
        print_fact(terminal, "Driver info", adapter->identity.driver_info);
    print_fact(terminal, "API version", advertised->api_version);
    print_fact(terminal, "PCI address", local->pci_address);
    print_fact(terminal, "UUID", local->uuid);
    print_fact(terminal, "Headless", tristates[local->headless]);
    print_fact(terminal, "Removable", tristates[local->removable]);
    print_fact(terminal, "Unified memory", tristates[advertised->unified_memory]);
    print_fact(terminal, "Memory",
               arena_format(&arena, "%s, budget %s", words_bytes(local->memory_bytes, &arena),
                            words_bytes(local->memory_budget_bytes, &arena)));
    print_fact(terminal, "Largest buffer",
               arena_format(&arena, "%s, of which a kernel sees %s",
                            words_bytes(advertised->max_buffer_bytes, &arena),
                            words_bytes(advertised->max_storage_range_bytes, &arena)));
    print_fact(terminal, "Local size",
               arena_format(&arena, "%u invocations, within %s", advertised->max_invocations,
                            extent_words(advertised->max_local_size, &arena)));
    print_fact(terminal, "Workgroups", extent_words(advertised->max_workgroups, &arena));
    print_fact(terminal, "Shared memory", words_bytes(advertised->max_shared_bytes, &arena));
    print_fact(terminal, "Subgroup size",
               advertised->subgroup_size ? words_number(advertised->subgroup_size, &arena) : NULL);
    print_fact(terminal, "Features", words_features(advertised, &arena));
    arena_finish(&arena);
}

void output_adapters_text(FILE *stream, const struct adapter *adapters, size_t count)
{
    const struct terminal terminal = terminal_for(stream);
    for (size_t i = 0; i < count; i++) {
        if (i)
            terminal_end_line(&terminal);
        print_adapter(&terminal, &adapters[i]);
    }
}

void output_adapters_json(FILE *stream, const struct adapter *adapters, size_t count)
{
    struct json_writer writer = {.indented_depth = 4};
    json_begin_object(&writer, NULL);
    json_begin_array(&writer, "adapters");
    for (size_t i = 0; i < count; i++) {
        json_begin_object(&writer, NULL);
        adapter_write(&writer, &adapters[i], ADAPTER_PRIVATE, NULL);
        json_end_object(&writer);
    }
    json_end_array(&writer);
    json_end_object(&writer);
    json_writer_print(&writer, stream);
}
