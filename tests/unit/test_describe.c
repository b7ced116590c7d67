#include "unit.h"

#include "describe/describe.h"
#include "report/names.h"

#include <string.h>

static const char *or_dash(const char *text)
{
    return text ? text : "-";
}

static const char *id_text(struct optional_id id, struct arena *arena)
{
    return id.known ? arena_format(arena, "%x", id.value) : "-";
}

/* "INDEX|API|NAME|VENDOR|DEVICE|TYPE|DRIVER_ID|DRIVER|INFO|VERSION|OS;" for each, or the error. */
static const char *summary(const char *text, size_t length, struct arena *arena)
{
    struct description found;
    struct error error;
    if (!describe_parse(text, length, &found, arena, &error))
        return arena_format(arena, "error: %s", error.message);
    const char *all = "";
    for (size_t i = 0; i < found.count; i++) {
        const struct identity *it = &found.adapters[i].identity;
        all = arena_format(arena, "%s%s|%s|%s|%s|%s|%s|%s|%s|%s|%s|%s;", all,
                           id_text(found.adapters[i].index, arena), it->api, or_dash(it->name),
                           id_text(it->vendor_id, arena), id_text(it->device_id, arena),
                           or_dash(adapter_type_names[it->type]), id_text(it->driver_id, arena),
                           or_dash(it->driver_name), or_dash(it->driver_info),
                           or_dash(it->driver_version), or_dash(it->os));
    }
    return all;
}

#define WGPU                                                                                       \
    "AdapterInfo { name: \"NVIDIA GeForce RTX 4060\", vendor: 4318, device: 10370, device_type: "  \
    "DiscreteGpu, driver: \"NVIDIA\", driver_info: \"560.35.03\", backend: Vulkan }"
#define WGPU_READ                                                                                  \
    "-|vulkan|NVIDIA GeForce RTX 4060|10de|2882|discrete|-|NVIDIA|560.35.03|560.35.3|-;"
#define GGML                                                                                       \
    "ggml_vulkan: 1 = AMD Radeon RX 6600 (RADV NAVI23) (radv) | uma: 0 | fp16: 1 | warp size: 64 " \
    "| shared memory: 65536"
#define GGML_READ "1|vulkan|AMD Radeon RX 6600 (RADV NAVI23)|-|-|-|-|radv|-|-|-;"
#define VULKANINFO(index, version, driver, info)                                                   \
    "GPU" index ":\n\tapiVersion = 1.3.1\n\tdriverVersion = " version                              \
    "\n\tvendorID = 0x10de\n\tdeviceID = 0xf0001234\n\tdeviceType = "                              \
    "PHYSICAL_DEVICE_TYPE_CPU\n\tdeviceName = Test GPU\n\tdriverID = " driver                      \
    "\n\tdriverName = d\n\tdriverInfo = " info "\n\tconformanceVersion = 1.3.0.0\n"
#define VULKANINFO_READ(index, version, driver, info)                                              \
    index "|vulkan|Test GPU|10de|f0001234|cpu|" driver "|d|" info "|" version "|-;"

struct example {
    const char *text, *expected;
};

/* The first few are on one line each, or on short lines. */
enum { WRAPPABLE = 3 };

static const struct example examples[] = {
    {WGPU, WGPU_READ},
    {GGML, GGML_READ},
    {VULKANINFO("0", "24.2.8", "DRIVER_ID_MESA_NVK", "Mesa 24.2.8"),
     VULKANINFO_READ("0", "24.2.8", "18", "Mesa 24.2.8")},
    {"AdapterInfo {\n    name: \"A \\\"B\\\\ \\u{e9}, }\",\n    vendor: 0,\n    device: 0,\n    "
     "device_type: Other,\n    device_pci_bus_id: \"0:1\",\n    limit_bucket: Some(\n        X { "
     "name: \"no\" },\n    ),\n    driver: \"\",\n    driver_info: \"4.6 (Core Profile)\\n\",\n    "
     "backend: Gl,\n}",
     "-|gl|A \"B\\ \xc3\xa9, }|-|-|other|-|-|4.6 (Core Profile)\n|-|-;"},
    {"AdapterInfo { name: \"A\", driver: \"?\", driver_info: \"?\", backend: Vulkan }",
     "-|vulkan|A|-|-|-|-|-|-|-|-;"},
    {"AdapterInfo { name: \"A\", ..., backend: Dx12 }", "-|d3d12|A|-|-|-|-|-|-|-|-;"},
    {"{\"message\":\"AdapterInfo { name: \\\"A\\\", vendor: 0, backend: Metal }\"}",
     "-|metal|A|-|-|-|-|-|-|-|-;"},
    {"AdapterInfo { name: \"NVIDIA GeF\n" WGPU, WGPU_READ},
    {"Vulkan0: A (TGL GT2) | uma: 1\nVulkan1: B (AMD proprietary driver) | uma: 0",
     "0|vulkan|A (TGL GT2)|-|-|-|-|-|-|-|-;1|vulkan|B|-|-|-|-|AMD proprietary driver|-|-|-;"},
    {"ggml_vulkan: Using A (RADV X) | fp16: 1", "-|vulkan|A (RADV X)|-|-|-|-|-|-|-|-;"},
    {"ggml_vulkan: Found 2 Vulkan devices:\n" GGML
     "\n  Vulkan1: AMD Radeon RX 6600 (RADV NAVI23) (8176 MiB, 8000 MiB free)\nVulkan1: out of "
     "memory",
     GGML_READ},
    {"Vulkan0: A | uma: 1\nVulkan0: B | uma: 1",
     "-|vulkan|A|-|-|-|-|-|-|-|-;-|vulkan|B|-|-|-|-|-|-|-|-;"},
    {"Vulkan0: A | uma: 1\nVulkan1: A | uma: 1",
     "0|vulkan|A|-|-|-|-|-|-|-|-;1|vulkan|A|-|-|-|-|-|-|-|-;"},
    {VULKANINFO("0", "24.8.0.8", "DRIVER_ID_MESA_NVK", "x")
         VULKANINFO("2", "68.712.256", "DRIVER_ID_NVIDIA_PROPRIETARY", "580.178.04"),
     VULKANINFO_READ("0", "24.32.8", "18", "x")
         VULKANINFO_READ("2", "580.178.4", "4", "580.178.04")},
    {VULKANINFO("0", "1656899 (0x194843)", "5", "x"), VULKANINFO_READ("0", "101.2115", "5", "x")},
    {VULKANINFO("0", "101.7076", "DRIVER_ID_INTEL_PROPRIETARY_WINDOWS", "x"),
     VULKANINFO_READ("0", "101.7076", "5", "x")},
    {VULKANINFO("0", "0.2.2019 (10211)", "DRIVER_ID_MOLTENVK", "x"),
     VULKANINFO_READ("0", "1.2.11", "e", "x")},
    {VULKANINFO("0", "0.502.0", "DRIVER_ID_QUALCOMM_PROPRIETARY", "x"),
     VULKANINFO_READ("0", "512.502.0", "8", "x")},
    {VULKANINFO("0", "25.0.0", "UNKNOWN_VkDriverId_value26", "x"),
     VULKANINFO_READ("0", "25.0.0", "1a", "x")},
    {"deviceName = A\n\t...\ndriverID = 3\ndriverName = radv\nI tried it on another machine, where "
     "it hangs too\ndriverInfo = x\n",
     "-|vulkan|A|-|-|-|3|radv|x|-|-;"},
    {"deviceName = A\ndriverName = a\ndriverName = a\ndeviceName = B\n",
     "-|vulkan|A|-|-|-|-|a|-|-|-;-|vulkan|B|-|-|-|-|-|-|-|-;"},
    {"{\"capabilities\": {\"device\": {\"properties\": {\"VkPhysicalDeviceProperties\": "
     "{\"deviceName\": \"A\", \"deviceType\": \"VK_PHYSICAL_DEVICE_TYPE_CPU\", \"driverVersion\": "
     "10211},\n\"VkPhysicalDeviceDriverPropertiesKHR\": {\"driverID\": "
     "\"VK_DRIVER_ID_MOLTENVK_KHR\"}}}}}",
     "-|vulkan|A|-|-|cpu|e|-|-|1.2.11|-;"},
    {"{\"environment\": {\"name\": \"\\u0000\", \"ostype\": 2}, \"extended\": "
     "{\"deviceproperties2\": [{\"name\": \"driverID\", \"value\": \"8\"}]},\n\"properties\": "
     "{\"deviceName\": \"A\\u0000\", \"vendorID\": \"0x5143\", \"deviceID\": 4294967295, "
     "\"deviceType\": "
     "1, \"driverVersion\": 2149539840}}",
     "-|vulkan|A|5143|ffffffff|integrated|8|-|-|512.502.0|android;"},
};

/* With `before` at the start of each line, and `after` at its end. */
static const char *decorate(const char *text, const char *before, const char *after,
                            struct arena *arena)
{
    const char *all = "";
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        all = arena_format(arena, "%s%s%.*s%s", all, before, (int)length, text, after);
    }
    return all;
}

static void expect(const char *text, const char *expected, struct arena *arena)
{
    const char *found = summary(text, strlen(text), arena);
    ck_assert_msg(strcmp(found, expected) == 0, "%s\ngave %s", text, found);
}

START_TEST(each_form_is_read_however_it_is_pasted)
{
    struct arena arena = {0};
    const char *text = examples[_i].text, *expected = examples[_i].expected;
    expect(text, expected, &arena);
    expect(arena_format(&arena, "\xef\xbb\xbf%s", decorate(text, "> > ", "\r\n", &arena)), expected,
           &arena);
    expect(arena_format(&arena, "It hangs {\n```\n%s\n```\nAgain:\n\n%s\nThanks", text, text),
           expected, &arena);
    expect(decorate(text, "\033[1;32m", "\033[0m\n", &arena), expected, &arena);
    const char *lines = *text == '{' ? arena_format(&arena, "{\n%s", text + 1) : text;
    expect(decorate(lines, "07:00:00 host app[12]: ", "\n", &arena), expected, &arena);
    arena_finish(&arena);
}
END_TEST

static const char *wrap(const char *text, size_t width, bool between_words, struct arena *arena)
{
    char *wrapped = arena_alloc(arena, strlen(text) + 1, 2), *out = wrapped, *line = out;
    for (; *text; text++) {
        if ((size_t)(out - line) == width && *text != '\n') {
            char *space = between_words ? (*text == ' ' ? out : strrchr(line, ' ')) : NULL;
            text += space == out;
            line = !space || space == out ? out++ : space;
            *line++ = '\n';
        }
        *out++ = *text;
        line = *text == '\n' ? out : line;
    }
    return wrapped;
}

START_TEST(wrapped_lines_are_joined)
{
    struct arena arena = {0};
    for (size_t width = 40; width <= 132; width++) {
        expect(wrap(examples[_i].text, width, true, &arena), examples[_i].expected, &arena);
        const char *text = wrap(examples[_i].text, width, false, &arena);
        if (!strstr(summary(text, strlen(text), &arena), "join the lines") || width <= 60)
            expect(text, examples[_i].expected, &arena);
    }
    arena_finish(&arena);
}
END_TEST

START_TEST(a_trimmed_wrap_is_joined_rightly_or_refused)
{
    struct arena arena = {0};
    const char *whole = "[info] AdapterInfo { name: \"Vega 5600 Quux 780\", vendor: 0, device: 0, "
                        "driver: \"open-source zed\", device_type: DiscreteGpu, backend: Metal }";
    const char *expected = summary(whole, strlen(whole), &arena);
    size_t refused = 0;
    for (size_t width = 24; width <= 100; width++) {
        char *text = arena_string(&arena, wrap(whole, width, false, &arena));
        for (char *space; (space = strstr(text, " \n"));)
            memmove(space, space + 1, strlen(space));
        if (strstr(summary(text, strlen(text), &arena), "join the lines"))
            refused++;
        else
            expect(text, expected, &arena);
    }
    ck_assert_uint_le(refused, 8);
    arena_finish(&arena);
}
END_TEST

START_TEST(a_cut_leaves_fields_out_but_changes_none)
{
    struct arena arena = {0};
    for (size_t length = 0; examples[_i].text[length]; length++) {
        const char *found = summary(examples[_i].text, length, &arena);
        const char *whole = examples[_i].expected;
        while (*found && strncmp(found, "error", 5) != 0) {
            const size_t size = strcspn(found, "|;") + 1;
            ck_assert_msg(*found == '-' || strncmp(found, whole, size) == 0, "%s", found);
            found += size;
            whole += strcspn(whole, "|;") + 1;
        }
    }
    arena_finish(&arena);
}
END_TEST

static const struct example refusals[] = {
    {"pub struct AdapterInfo { name: String, vendor: u32 }", "describes no adapter"},
    {"deviceName = RTX\xa0"
     "3090\n",
     "save the file as UTF-8"},
    {"{\"format\": \"gputraits-report\"}", "this is a gputraits report"},
    {"AdapterInfo { name: \"A\", vendor: 43", "cut short before its backend"},
    {"\nggml_vulkan: 0 = A (RADV NAVI23)", "line 2: the ggml_vulkan line is cut short"},
    {"AdapterInfo { name: \"Foo\nbar\", backend: Gl }", "join the lines"},
    {"{\"properties\": {\"deviceName\": \"A\", \"vendorID\": 43", "ends early"},
    {"{\"properties\": {\"deviceName\": \"A\", \"vendorID\": -1}}", "properties.vendorID"},
};

START_TEST(doubt_is_named)
{
    struct arena arena = {0};
    const char *found = summary(refusals[_i].text, strlen(refusals[_i].text), &arena);
    ck_assert_msg(strstr(found, refusals[_i].expected), "%s", found);
    arena_finish(&arena);
}
END_TEST

START_TEST(limits_are_kept)
{
    struct arena arena = {0};
    const char *text = "";
    for (int i = 0; i <= DESCRIBE_MAX_ADAPTERS; i++)
        text = arena_format(&arena, "%sVulkan%d: A | uma: 0\n", text, i);
    ck_assert(strstr(summary(text, strlen(text), &arena), "limit of 64 adapters"));
    text = arena_alloc(&arena, DESCRIBE_MAX_BYTES + 1, 1);
    ck_assert(strstr(summary(text, DESCRIBE_MAX_BYTES + 1, &arena), "limit of 16 MiB"));
    arena_finish(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_form_is_read_however_it_is_pasted, 0, ARRAY_LENGTH(examples));
    tcase_add_loop_test(tests, wrapped_lines_are_joined, 0, WRAPPABLE);
    tcase_add_test(tests, a_trimmed_wrap_is_joined_rightly_or_refused);
    tcase_add_loop_test(tests, a_cut_leaves_fields_out_but_changes_none, 0, WRAPPABLE);
    tcase_add_loop_test(tests, doubt_is_named, 0, ARRAY_LENGTH(refusals));
    tcase_add_test(tests, limits_are_kept);
}
