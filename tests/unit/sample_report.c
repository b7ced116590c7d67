#include "sample_report.h"

#include "report/report_json.h"

struct trait sample_trait(struct report *report, size_t index)
{
    static struct series_point points[] = {
        {{32, 0}, 4224, 0},    {{64, 0}, 4224, 0},        {{128, 0}, 2112, 0.01},
        {{256, 0}, 1056.5, 0}, {{256, 16384}, 396, 0.25}, {{64, 49152}, 132, 0},
    };
    struct trait trait = {.name = arena_format(&report->arena, "sample.trait_number_%zu", index),
                          .status = TRAIT_HOLDS,
                          .probe_version = 1,
                          .trials = 4800};
    if (index % 3 == 1) {
        trait.status = TRAIT_MEASURED;
        trait.has_value = true;
        trait.value = 1e5 / (double)(index + 6);
        trait.unit = "GB/s";
        trait.spread = 0.0125;
    }
    if (index % 15 == 1)
        trait.series =
            (struct series){{"local_size", "shared_bytes"}, points, ARRAY_LENGTH(points)};
    if (index % 18 == 2) {
        trait.status = TRAIT_VIOLATED;
        trait.reason = "A workgroup starved while it waited for a higher one.";
        trait.witness = "thread 0: spin while [0] == 0\nthread 1: [0] = 1";
    }
    if (index == 3) {
        trait.status = TRAIT_ERROR;
        trait.failure = FAILURE_DEVICE_LOST;
    }
    trait.noisy = index == 4;
    return trait;
}

void sample_report(struct report *report, size_t trait_count)
{
    static const struct adapter adapter = {
        .identity = {.api = "vulkan",
                     .name = "Sample '); DROP TABLE runs; --",
                     .vendor_id = {true, 0x10de},
                     .device_id = {true, UINT32_MAX},
                     .type = ADAPTER_DISCRETE,
                     .driver_id = {true, 4},
                     .driver_name = "Sample",
                     .driver_info = "1.2\nsecond line",
                     .driver_version = "1.2",
                     .os = "macos",
                     .os_version = "14.1"},
        .advertised = {"1.3.0",
                       1024,
                       {1024, 1024, 64},
                       {UINT32_MAX, 65535, 65535},
                       49152,
                       32,
                       UINT64_C(1) << 40,
                       UINT32_MAX,
                       TRISTATE_NO,
                       {TRISTATE_UNKNOWN}},
        .local = {2, true, TRISTATE_YES, TRISTATE_UNKNOWN, UINT64_C(80) << 30, UINT64_C(79) << 30,
                  "0000:01:00.0", "01234567-89ab-cdef-0123-456789abcdef"},
    };
    report_init(report);
    report->seed = UINT32_MAX;
    report->level = LEVEL_THOROUGH;
    report->label = "rack 4";
    name_list_add(&report->families, "sample", &report->arena);
    name_list_add(&report_add_adapter(report, &adapter)->altered_by, "LP_NUM_THREADS",
                  &report->arena);
    for (size_t i = 0; i < trait_count; i++)
        *report_new_trait(report->adapters, &report->arena) = sample_trait(report, i);
}

const char *sample_json(struct report *report)
{
    struct json_writer writer = {0};
    report_write(&writer, report, NULL);
    const char *text = arena_string(&report->arena, writer.text);
    json_writer_finish(&writer);
    return text;
}
