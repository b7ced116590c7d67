#include "describe/reader.h"

#include "base/alloc.h"
#include "describe/unwrap.h"
#include "files/text_file.h"
#include "text/paste.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void reader_fail(struct reader *reader, const char *place, const char *problem)
{
    if (reader->error->code != ERROR_NONE)
        return;
    size_t line = 1;
    for (const char *at = reader->text; at < place; at++)
        line += *at == '\n';
    error_set(reader->error, ERROR_INPUT, "line %zu: %s", line, problem);
}

char *reader_value(struct reader *reader, struct span record, struct span value)
{
    if (value.start == value.end)
        return NULL;
    char *text = unwrap(reader->text, record, value, reader->arena);
    if (!text)
        reader_fail(reader, record.start, unwrap_doubt);
    return text;
}

/* Two programs, or two runs of one, may each have an adapter 0. */
static void drop_clashing_indices(struct description *description)
{
    bool usable = true;
    for (size_t i = 0; i < description->count; i++) {
        const struct optional_id index = description->adapters[i].index;
        usable = usable && index.known;
        for (size_t j = 0; j < i; j++)
            usable = usable && description->adapters[j].index.value != index.value;
    }
    for (size_t i = 0; !usable && i < description->count; i++)
        description->adapters[i].index = (struct optional_id){0};
}

static const char *skip_quoting(const char *line)
{
    for (const char *mark; *(mark = line + strspn(line, " ")) == '>';)
        line = mark + 1 + (mark[1] == ' ');
    return line;
}

/* Takes out Markdown's quoting, in place. */
static void unquote(char *text)
{
    char *out = text;
    for (const char *at = skip_quoting(text); *at;)
        if ((*out++ = *at++) == '\n')
            at = skip_quoting(at);
    *out = '\0';
}

/* A word processor turns the hyphens between Godot's fields into dashes, and curls the single
 * quotes of a browser's console. */
static void straighten(char *text)
{
    char *out = text;
    for (const char *at = text; *at; at++) {
        const bool replaced =
            strncmp(at, "\xe2\x80", 2) == 0 && at[2] && strchr("\x93\x94\x98\x99", at[2]);
        at += replaced ? 2 : 0;
        *out++ = (char)(!replaced ? *at : strchr("\x93\x94", *at) ? '-' : '\'');
    }
    *out = '\0';
}

static const char *read_any(struct reader *reader, const char *at)
{
    const bool in_word = at > reader->text && is_word_character(at[-1]);
    if (*at == '{')
        return read_json(reader, at);
    if (!in_word && islower((unsigned char)*at))
        read_webgpu(reader, at);
    if (!in_word && isalpha((unsigned char)*at))
        read_vulkaninfo(reader, at);
    if (*at == 'A')
        return in_word ? NULL : read_wgpu(reader, at);
    return isgraph((unsigned char)*at) ? read_line(reader, at) : NULL;
}

/* Why a text gave no adapter. */
static void explain_absence(const char *text, struct error *error)
{
    static const char *const other_apis[][2] = {
        {"ROCm devices", "ROCm"},   {"ROCm0", "ROCm"},
        {"MUSA devices", "MUSA"},   {"MUSA0", "MUSA"},
        {"CUDA devices", "CUDA"},   {"CUDA0", "CUDA"},
        {"ggml_cuda_init", "CUDA"}, {", compute capability ", "CUDA"},
        {", VMM: ", "ROCm"},        {"SYCL devices", "SYCL"},
        {"SYCL0", "SYCL"},          {"[level_zero:gpu:", "SYCL"},
        {"ggml_opencl:", "OpenCL"}, {"GPUOpenCL", "OpenCL"},
        {"CANN0", "CANN"},          {"OPENVINO0", "OpenVINO"},
        {"ggml-hex:", "Hexagon"},
    };
    static const char *const causes[][2] = {
        {"\"gputraits-report\"",
         "this is a gputraits report; 'show' gives its advice, and after 'import' queries use it"},
        {"GPUAdapterInfo", "the GPUAdapterInfo names no adapter; it is cut short, or the browser "
                           "hides its vendor and description"},
        {"Graphics Feature Status",
         "this part of chrome://gpu names no adapter with its API; paste its Dawn Info too"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(causes); i++) {
        if (strstr(text, causes[i][0])) {
            error_set(error, ERROR_INPUT, "%s", causes[i][1]);
            return;
        }
    }
    for (size_t i = 0; i < ARRAY_LENGTH(other_apis); i++) {
        if (strstr(text, other_apis[i][0])) {
            error_set(error, ERROR_INPUT,
                      "names a device only under %s, which gputraits does not cover; to ask about "
                      "that GPU under Vulkan, paste 'vulkaninfo --summary'",
                      other_apis[i][1]);
            return;
        }
    }
    error_set(error, ERROR_INPUT,
              "describes no adapter; expected a log of wgpu, llama.cpp, Godot or ncnn, "
              "chrome://gpu, a GPUAdapterInfo, vulkaninfo's output or a vulkan.gpuinfo.org report");
}

bool describe_parse(const char *text, size_t length, struct description *description,
                    struct arena *arena, struct error *error)
{
    description->count = 0;
    if (!text_file_check_size(length, DESCRIBE_MAX_BYTES, error))
        return false;
    char *copy = memcpy(alloc_zeroed(length + 1, 1), text, length);
    paste_tidy(copy);
    unquote(copy);
    straighten(copy);
    error->code = ERROR_NONE;
    struct reader reader = {.text = copy,
                            .description = description,
                            .arena = arena,
                            .error = error,
                            .vulkaninfo_end = copy,
                            .json_end = copy,
                            .webgpu_end = copy};
    for (const char *at = copy; *at && error->code == ERROR_NONE;) {
        const char *end = read_any(&reader, at);
        at = end ? end : at + 1;
    }
    if (!description->count && error->code == ERROR_NONE)
        explain_absence(copy, error);
    free(copy);
    if (error->code != ERROR_NONE)
        return false;
    for (size_t i = 0; i < description->count; i++) {
        if (!description->adapters[i].identity.api)
            return FAIL(error, ERROR_INPUT,
                        "an AdapterInfo is cut short before its backend, on which every answer "
                        "depends; paste all of it");
        description->adapters[i].advertised = stated_advertised(&reader.stated[i], arena);
    }
    drop_clashing_indices(description);
    return true;
}
