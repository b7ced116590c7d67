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
    {"load: using device Vulkan1 (Intel(R) Arc (DG2)) (0000:03:00.0) - 8000 MiB free",
     "1|vulkan|Intel(R) Arc (DG2)|-|-|-|-|-|-|-|-;"},
    {"ggml_cuda_init: found 1 CUDA devices:\n" GGML, GGML_READ},
    {"ggml_metal_init: GPU name:   Apple M2\nggml_metal_init: GPU family: x",
     "-|metal|Apple M2|-|-|-|-|-|-|-|-;"},
    {"ggml_metal_device_init: GPU name:   MTL0\nload: using device MTL0 (Apple M3) (unknown id)",
     "0|metal|Apple M3|-|-|-|-|-|-|-|-;"},
    {"ggml_metal_device_init: GPU name:   MTL0 (Apple M3)\n  MTL0: Apple M3 (9 MiB, 8 MiB free)",
     "0|metal|Apple M3|-|-|-|-|-|-|-|-;"},
    {"ggml_webgpu: adapter_info: vendor_id: 0 | vendor: amd | architecture: rdna-3 | device_id: 0 "
     "| name:  | device_desc: ",
     "-|webgpu|amd rdna-3|1002|-|-|-|-|-|-|-;"},
    {"ggml_webgpu: adapter_info: vendor_id: 4318 | vendor: nvidia | architecture: turing | "
     "device_id: 16 | name: T4 | device_desc: NVIDIA: 1.2",
     "-|webgpu|T4|10de|10|-|-|-|-|-|-;"},
    {"Vulkan 1.3.280 - Forward Mobile - Using Device #1: ARM - Mali-G78",
     "1|vulkan|Mali-G78|13b5|-|-|-|-|-|-|-;"},
    {"Vulkan API 1.2.0 - Using Vulkan Device #0: Unknown - llvmpipe (LLVM 15.0.6, 256 bits)",
     "0|vulkan|llvmpipe (LLVM 15.0.6, 256 bits)|-|-|-|-|-|-|-|-;"},
    {"Metal 3.2 - Forward+ - Using Device #0: Apple - Apple M2 (Apple8)",
     "0|metal|Apple M2|-|-|-|-|-|-|-|-;"},
    {"OpenGL API 4.1 Metal - 88.1 - Compatibility - Using Device: Apple - Apple M2",
     "-|gl|Apple M2|-|-|-|-|-|-|-|-;"},
    {"Godot v4.4.stable - Windows 11 (build 1) - Multi-window, 2 monitors - Direct3D 12 (Forward+) "
     "- dedicated Card 9 (Advanced Micro Devices, Inc.; 32.0.1.2) - Chip (8 threads) - 8 GiB "
     "memory\nD3D12 12_0 - Forward+ - Using Device #0: AMD - Card 9",
     "0|d3d12|Card 9|1002|-|discrete|-|-|-|-|windows;"},
    {"Godot v4.2.stable (abc) - Some Linux #1 SMP 10:00:00 - X11 - Vulkan (Mobile) - integrated "
     "Card (RADV X) () - Chip(R) 5 (4 Threads)",
     "-|vulkan|Card (RADV X)|-|-|integrated|-|-|-|-|-;"},
    {"Godot v4.1.stable - macOS 13.1 - Vulkan (Compatibility) - Card (TGL GT2) - Chip (4 Threads)",
     "-|gl|Card (TGL GT2)|-|-|-|-|-|-|-|macos;"},
    {"Godot v4.2 - Windows 10 - Vulkan (Mobile) - A - C (4 Threads)\nGodot v4.2 - Linux - GLES3 "
     "(Compatibility) \xe2\x80\x93 B - C (4 Threads)",
     "-|vulkan|A|-|-|-|-|-|-|-|windows;-|gl|B|-|-|-|-|-|-|-|-;"},
    {"ggml_vulkan: 0 = A (radv)\nMy results\n| model | size |", "0|vulkan|A|-|-|-|-|radv|-|-|-;"},
    {"[0 A (TM) 1]  queueC=0[1]  queueT=0[1]\n[0 A (TM) 1]  fp16p=1\n[1 B]  fp16-p/s/a=1/1/1",
     "0|vulkan|A (TM) 1|-|-|-|-|-|-|-|-;1|vulkan|B|-|-|-|-|-|-|-|-;"},
    {"<Discrete GPU> D3D12 backend - Card 9\n[WebGPU Status]\n<CPU> Vulkan backend - Soft (Zero) "
     "(Compatibility Mode)",
     "-|d3d12|Card 9|-|-|discrete|-|-|-|-|-;-|vulkan|Soft (Zero)|-|-|cpu|-|-|-|-|-;"},
    {"<Unknown GPU> OpenGLES backend - ANGLE (AMD, Card (radeonsi, x), OpenGL ES 3.2 Mesa 24.0.1)",
     "-|gl|Card (radeonsi, x)|-|-|-|-|-|Mesa 24.0.1|-|-;"},
    {"GPUAdapterInfo {vendor: 'nvidia', architecture: 'ampere', device: '', description: ''}",
     "-|webgpu|nvidia ampere|10de|-|-|-|-|-|-|-;"},
    {"architecture: \"gen-9\"\ndescription: \"Card 9\"\ndevice: \"0x3e92\"\nvendor: \"intel\"",
     "-|webgpu|Card 9|8086|3e92|-|-|-|-|-|-;"},
    {"{\"cpu\": {\"vendor\": \"intel\", \"architecture\": \"x86_64\"},\n\"gpu\": {\"vendor\": "
     "\"img-tec\",\n\"architecture\": \"\"}}",
     "-|webgpu|-|1010|-|-|-|-|-|-|-;"},
    {"{\"log\": \"{\\\"vendor\\\":\\\"arm\\\",\\\"architecture\\\":\\\"valhall\\\"}\"}",
     "-|webgpu|arm valhall|13b5|-|-|-|-|-|-|-;"},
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
    expect(arena_format(&arena, "It hangs {\n```\n%s\n```\nAgain:\n\n%s\nThanks!", text, text),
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

/* "VERSION INVOCATIONS SIZES COUNTS SHARED SUBGROUP BUFFER RANGE UNIFIED" */
static const struct example limits[] = {
    {GGML, "- 0 0,0,0 0,0,0 65536 64 0 0 0"},
    {"Vulkan0: A | uma: 1 | fp16: dot2 | warp size: 16", "- 0 0,0,0 0,0,0 0 0 0 0 1"},
    {"Vulkan0: A | uma: 0 | warp size: 1\n6 | shared memory: 327", "- 0 0,0,0 0,0,0 0 16 0 0 0"},
    {"Vulkan0: AMD A | uma: 0 | warp size: 32\n", "- 0 0,0,0 0,0,0 0 0 0 0 0"},
    {"[0 A]  subgroup=32(8~32)  ops=1/1", "- 0 0,0,0 0,0,0 0 32 0 0 0"},
    {"[0 A]  subgroup=64  basic=0  vote=0", "- 0 0,0,0 0,0,0 0 0 0 0 0"},
    {"vendor: 'arm', architecture: 'a', subgroupMinSize: 16, subgroupMaxSize: 16}",
     "- 0 0,0,0 0,0,0 0 16 0 0 0"},
    {"vendor: 'arm', architecture: 'a', subgroupMinSize: 4, subgroupMaxSize: 16}",
     "- 0 0,0,0 0,0,0 0 0 0 0 0"},
    {"AdapterInfo { name: \"A\", backend: Vulkan, subgroup_min_size: 8, subgroup_max_size: 8 }",
     "- 0 0,0,0 0,0,0 0 8 0 0 0"},
    {"apiVersion = 1.3.2\ndeviceName = A\nmaxStorageBufferRange = 0x80\n"
     "maxComputeWorkGroupCount: count = 3\nlog:\t4\nlog:\t5\nlog:\t6\n"
     "maxComputeWorkGroupSize[1] = 2\nmaxComputeWorkGroupInvocations = 7\nminSubgroupSize = 4\n"
     "subgroupSize = 8\nmaxMemoryAllocationSize = 0x200000000\nmaxBufferSize = 0x100000000\n"
     "maxComputeSharedMemorySize = 327",
     "1.3.2 7 0,2,0 4,5,6 0 8 4294967296 128 0"},
    {"deviceName = A\nmaxComputeWorkGroupSize: count = 3\nsubgroupSize = 8\nsubgroupSize = 4\n"
     "maxComputeSharedMemorySize = 327\n68\n",
     "- 0 0,0,0 0,0,0 0 0 0 0 0"},
    {"{\"properties\": {\"deviceName\": \"A\", \"apiVersion\": 4198402, \"limits\": "
     "{\"maxComputeWorkGroupSize\": [1, 2, 3], \"maxComputeSharedMemorySize\": 9}}, \"more\": "
     "[{\"name\": \"maxMemoryAllocationSize\", \"value\": \"64\"}]}",
     "1.1.2 0 1,2,3 0,0,0 9 0 64 0 0"},
};

START_TEST(stated_limits_are_kept_and_doubtful_ones_left_out)
{
    struct arena arena = {0};
    struct description found;
    struct error error;
    const char *text = limits[_i].text;
    ck_assert_msg(describe_parse(text, strlen(text), &found, &arena, &error), "%s", error.message);
    const struct advertised *it = &found.adapters->advertised;
    const char *read = arena_format(
        &arena, "%s %u %u,%u,%u %u,%u,%u %u %u %llu %u %d", or_dash(it->api_version),
        it->max_invocations, it->max_local_size[0], it->max_local_size[1], it->max_local_size[2],
        it->max_workgroups[0], it->max_workgroups[1], it->max_workgroups[2], it->max_shared_bytes,
        it->subgroup_size, (unsigned long long)it->max_buffer_bytes, it->max_storage_range_bytes,
        it->unified_memory == TRISTATE_YES);
    ck_assert_str_eq(read, limits[_i].expected);
    arena_finish(&arena);
}
END_TEST

static const struct example refusals[] = {
    {"D3D12 12_0 - Forward+ - Using Device #0: NVIDIA - RTX 4060\nTi\n", "may go on in the next"},
    {"{\"vendor\": \"NVIDIA\", \"architecture\": \"Ada\"}", "describes no adapter"},
    {"ggml_vulkan: 0 = A (RADV NAV", "cut short"},
    {"  Device 0: A, compute capability 8.6, VMM: yes", "only under CUDA"},
    {"ggml_cuda_init: found 1 ROCm devices:\n  Device 0: A, gfx1 (0x1), VMM: no", "under ROCm"},
    {"GPUAdapterInfo { vendor: \"\", architecture: \"\", device: \"\", description: \"\" }",
     "the browser hides"},
    {"Graphics Feature Status\nGPU0 : VENDOR= 0x10de, DEVICE=0x1", "Dawn Info"},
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
    tcase_add_loop_test(tests, stated_limits_are_kept_and_doubtful_ones_left_out, 0,
                        ARRAY_LENGTH(limits));
    tcase_add_test(tests, limits_are_kept);
}
