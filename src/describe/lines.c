/* The forms that give an adapter on one line: ggml's (llama.cpp), Godot's, ncnn's and those of
 * chrome://gpu. */
#include "describe/reader.h"

#include "describe/pattern.h"
#include "describe/unwrap.h"
#include "report/browser.h"
#include "report/names.h"

#include <ctype.h>
#include <string.h>

/* What a program may print in parentheses after the name. */
enum suffix {
    SUFFIX_NONE,
    SUFFIX_DRIVER,
    SUFFIX_DRIVER_OR_NONE,
    SUFFIX_DRIVER_OR_CUT, /* the line has lost its fields, so only a driver shows a whole name */
    SUFFIX_GODOT,
};

struct form {
    const char *pattern;
    const char *api; /* unless the pattern has it */
    enum suffix suffix;
};

/* The first that matches counts. */
static const struct form forms[] = {
    {"ggml_vulkan: %i = %n | uma", "vulkan", SUFFIX_DRIVER},
    {"ggml_vulkan: %i = %n | fp16", "vulkan", SUFFIX_DRIVER},
    {"ggml_vulkan: %i = %n$", "vulkan", SUFFIX_DRIVER_OR_CUT},
    {"ggml_vulkan: Using %n | uma", "vulkan", SUFFIX_NONE},
    {"ggml_vulkan: Using %n | fp16", "vulkan", SUFFIX_NONE},
    {"Vulkan%i: %n | uma", "vulkan", SUFFIX_DRIVER_OR_NONE},
    {"Vulkan%i: %n | fp16", "vulkan", SUFFIX_DRIVER_OR_NONE},
    {"Vulkan%i: %n (%# MiB,", "vulkan", SUFFIX_NONE},
    {"Vulkan%i : %n (%# MiB,", "vulkan", SUFFIX_NONE},
    {"Vulkan%i: %n$", "vulkan", SUFFIX_DRIVER_OR_CUT},
    {"using device Vulkan%i (%n)", "vulkan", SUFFIX_NONE},
    {"ggml_metal_init: picking default device: %n$", "metal", SUFFIX_NONE},
    {"ggml_metal_init: GPU name: %n$", "metal", SUFFIX_NONE},
    {"ggml_metal_device_init: GPU name: MTL%i (%n)", "metal", SUFFIX_NONE},
    {"ggml_metal_device_init: GPU name: MTL", "metal", SUFFIX_NONE},
    {"ggml_metal_device_init: GPU name: %n$", "metal", SUFFIX_NONE},
    {"Metal: %n (%# MiB,", "metal", SUFFIX_NONE},
    {"MTL%i: %n (%# MiB,", "metal", SUFFIX_NONE},
    {"MTL%i : %n (%# MiB,", "metal", SUFFIX_NONE},
    {"using device Metal (%n)", "metal", SUFFIX_NONE},
    {"using device MTL%i (%n)", "metal", SUFFIX_NONE},
    {"ggml_webgpu: adapter_info: vendor_id: %V | vendor: %v | architecture: %c | device_id: %D | "
     "name: %n | ",
     "webgpu", SUFFIX_NONE},

    /* Outside Vulkan and Direct3D, Godot's vendor does not come from an ID. */
    {"Vulkan API %* - Using Vulkan Device #%i: %v - %n$", "vulkan", SUFFIX_NONE},
    {"Vulkan %#.%#.%# - %* - Using Device #%i: %v - %n$", "vulkan", SUFFIX_NONE},
    {"D3D12 %#_%# - %* - Using Device #%i: %v - %n$", "d3d12", SUFFIX_NONE},
    {"Metal %#.%# - Forward%* - Using Device #%i: %* - %n$", "metal", SUFFIX_GODOT},
    {"OpenGL API %* - Compatibility - Using Device: %* - %n$", "gl", SUFFIX_NONE},
    /* Some versions print "Vulkan (Compatibility)", although that renderer uses OpenGL. */
    {"Godot v%#.%* - %o%* (Compatibility) - %t%n - %* (%# ", "gl", SUFFIX_GODOT},
    {"Godot v%#.%* - %o%* - %a (%*) - %t%n - %* (%# ", NULL, SUFFIX_GODOT},

    /* Without basic subgroup operations, ncnn's size may not be the driver's. */
    {"[%i %n] subgroup=%s basic=1", "vulkan", SUFFIX_NONE},
    {"[%i %n] subgroup=%s basic/vote/ballot/shuffle=1", "vulkan", SUFFIX_NONE},
    {"[%i %n] subgroup=%s(%#~%#) ops=1", "vulkan", SUFFIX_NONE},
    {"[%i %n] subgroup=", "vulkan", SUFFIX_NONE},
    {"[%i %n] queueC=", "vulkan", SUFFIX_NONE},
    {"[%i %n] fp16", "vulkan", SUFFIX_NONE},

    {"<%t> %a backend - ANGLE (%*, %n, OpenGL ES %#.%# %r)", NULL, SUFFIX_NONE},
    {"<%t> %a backend - ANGLE (%*, %n, OpenGL %*)", NULL, SUFFIX_NONE},
    {"<%t> %a backend - %n (Compatibility Mode)", NULL, SUFFIX_NONE},
    {"<%t> %a backend - %n$", NULL, SUFFIX_NONE},
};

/* The start of the balanced group in parentheses that ends `text`, after a space; or null. */
static char *last_group(char *text)
{
    int depth = 0;
    for (size_t i = strlen(text); i-- > 1;) {
        depth += (text[i] == ')') - (text[i] == '(');
        if (depth <= 0)
            return text[i] == '(' && text[i - 1] == ' ' ? text + i : NULL;
    }
    return NULL;
}

/* Names end in groups too: "(RADV NAVI21)", "(TGL GT2)", "(LLVM 15.0.6, 256 bits)". */
static bool is_driver(const char *group)
{
    static const char *const signs[] = {
        "driver", "Driver",     "Mesa",       "Corporation",  "(NVIDIA)",
        "(NVK)",  "(radv)",     "(Dozen)",    "(venus)",      "(panvk)",
        "(Mali-", "(llvmpipe)", "(MoltenVK)", "(Honeykrisp)", "(KosmicKrisp)",
    };
    for (size_t i = 0; i < ARRAY_LENGTH(signs); i++)
        if (strstr(group, signs[i]))
            return true;
    return false;
}

/* Godot adds Metal's family, as "(Apple9)", or the system's driver, as "(amdgpu)" or "(NVIDIA;
 * 32.0.15.6094)". That is not the API's driver, and has other numbers. */
static bool is_godots(const char *group)
{
    uint32_t family;
    return strchr(group, ';') || scan_number(scan_literal(group, "(Apple"), &family) ||
           group[1 + strspn(group + 1, "abcdefghijklmnopqrstuvwxyz0123456789_-")] == ')';
}

/* Cuts the suffix off `name`. Returns the driver's name, if it was that. */
static const char *take_suffix(char *name, enum suffix suffix)
{
    char *group = name && suffix ? last_group(name) : NULL;
    if (!group ||
        !(suffix == SUFFIX_GODOT ? is_godots(group) : suffix == SUFFIX_DRIVER || is_driver(group)))
        return NULL;
    group[strlen(group) - 1] = group[-1] = '\0';
    return suffix != SUFFIX_GODOT && group[1] ? group + 1 : NULL;
}

/*
 * Reads a field's number, or returns 0 if the number may have been cut short. A multiple of 1024 is
 * taken as whole, since cutting digits off a real size does not leave one.
 */
static uint32_t field_number(const char *at)
{
    uint32_t value = 0;
    const char *end = scan_number(at, &value);
    if (!end)
        return 0;
    return scan_literal(end, " |") || value % 1024 == 0 ||
                   (*end && !memchr(at, '\n', (size_t)(end - at)))
               ? value
               : 0;
}

/* Reads ggml's "| key: value" fields, and returns their end. */
static const char *read_fields(const char *at, struct stated *stated)
{
    while (*at == '|') {
        stated_add(stated, LIMIT_UNIFIED_MEMORY, field_number(scan_literal(at, "| uma: ")));
        stated_add(stated, LIMIT_SUBGROUP_SIZE, field_number(scan_literal(at, "| warp size: ")));
        stated_add(stated, LIMIT_SHARED_BYTES, field_number(scan_literal(at, "| shared memory: ")));
        at += 1 + strspn(at + 1, " \nabcdefghijklmnopqrstuvwxyz0123456789");
        const char *next = *at == ':' ? at + 1 + strspn(at + 1, " \n0123456789dot") : at;
        at = *next == '|' ? next : at;
    }
    return at;
}

/* Whether the next line may be the rest of a wrapped name, because it holds only plain words. */
static bool may_go_on(const char *end)
{
    if (*end != '\n')
        return false;
    bool has_word = false;
    for (end++; *end && *end != '\n'; end++) {
        if (!isalnum((unsigned char)*end) && !strchr(" (),-/", *end) &&
            !(*end == '.' && isdigit((unsigned char)end[1])))
            return false;
        has_word = has_word || isalnum((unsigned char)*end);
    }
    return has_word;
}

static void add_match(struct reader *reader, const struct form *form, const struct match *match,
                      struct span line)
{
    struct stated stated = {0};
    stated_add(&stated, LIMIT_SUBGROUP_SIZE, match->numbers[SLOT_SUBGROUP_SIZE].value);
    const struct span named = match->texts[SLOT_NAME];
    const char *fields = named.end ? skip_spaces(named.end) : "";
    if (*fields == '|')
        line.end = read_fields(fields, &stated);

    char *name = reader_value(reader, line, named);
    const char *vendor = reader_value(reader, line, match->texts[SLOT_VENDOR]);
    const char *type = match->words[SLOT_TYPE];
    struct identity identity = {
        .api = form->api ? form->api : match->words[SLOT_API],
        .name = name ? name
                     : browser_adapter_name(
                           vendor, reader_value(reader, line, match->texts[SLOT_ARCHITECTURE]),
                           reader->arena),
        .vendor_id = match->numbers[SLOT_VENDOR_ID].value ? match->numbers[SLOT_VENDOR_ID]
                                                          : browser_vendor_id(vendor),
        .device_id = {match->numbers[SLOT_DEVICE_ID].value != 0,
                      match->numbers[SLOT_DEVICE_ID].value},
        .type = type ? (enum adapter_type)name_index(adapter_type_names,
                                                     ARRAY_LENGTH(adapter_type_names), type)
                     : ADAPTER_TYPE_UNKNOWN,
        .driver_name = take_suffix(name, form->suffix),
        .driver_info = reader_value(reader, line, match->texts[SLOT_DRIVER_INFO]),
        .os = match->words[SLOT_OS],
    };
    if (form->suffix == SUFFIX_DRIVER_OR_CUT && !identity.driver_name) {
        /* "Vulkan0:" starts other messages too. */
        if (*form->pattern == 'g')
            reader_fail(reader, line.start, "the ggml_vulkan line is cut short; paste all of it");
        return;
    }
    if (strchr(form->pattern, '$') && !identity.driver_name && may_go_on(line.end))
        reader_fail(reader, line.start,
                    "the adapter's name may go on in the next line; join the lines, or put an "
                    "empty one between them");
    /* On AMD's GPUs, ggml prints 32 where it has chosen that size itself. */
    if (*fields == '|' && stated.values[LIMIT_SUBGROUP_SIZE] == 32 && name &&
        (strstr(name, "AMD") || strstr(name, "Radeon") || strstr(name, "RADV")))
        stated.values[LIMIT_SUBGROUP_SIZE] = 0;
    if (identity.name)
        reader_add(reader, &identity, &stated, match->numbers[SLOT_INDEX]);
}

const char *read_line(struct reader *reader, const char *at)
{
    for (const struct form *form = forms; form < forms + ARRAY_LENGTH(forms); form++) {
        struct match match;
        const char *end = *at == *form->pattern ? pattern_match(form->pattern, at, &match) : NULL;
        if (end) {
            add_match(reader, form, &match, (struct span){at, end});
            /*
             * These forms also match lines that merely quote an adapter, so the line is searched
             * further.
             */
            return form->suffix == SUFFIX_DRIVER_OR_CUT ? NULL : end;
        }
    }
    uint32_t index;
    if (scan_literal(scan_number(scan_literal(at, "ggml_vulkan: "), &index), " = "))
        reader_fail(reader, at, "the ggml_vulkan line is cut short; paste all of it");
    return NULL;
}
