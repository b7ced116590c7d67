#include "describe/unwrap.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

const char unwrap_doubt[] = "a line break falls within a name or a version, and may or may not "
                            "stand for a space; join the lines";

enum joint { JOINT_UNKNOWN, JOINT_SPACE, JOINT_NOTHING };
enum { LONGEST_WORD = 32 };

/* Each doubtful break costs a pass over the record, and no real name has more than this. */
enum { MOST_DOUBTS = 16 };

/* Words that drivers and the formats print whole. */
static const char vocabulary[] =
    " AMD ANGLE AdapterInfo Adreno Apple Arc Basic Compatibility Corporation Device Direct3D12 "
    "DiscreteGpu Driver Forward GPU GPUAdapterInfo GTX GeForce Graphics HD Honeykrisp Inc "
    "IntegratedGpu Intel Iris LLPC LLVM Laptop Mali Max Mesa Microsoft Mode MoltenVK NVIDIA "
    "OpenGL PowerVR Pro Quadro Qualcomm RADV RTX RX Radeon Render SUPER Series SwiftShader "
    "Technologies Tesla Ti UHD Ultra Using V3D Vega Vulkan XT XTX Xe architecture backend bf16 "
    "bits compiler cores description device device_type dot driver driver_info fp16 int llvmpipe "
    "matrix memory name open proprietary radv shader shared size source uma vendor warp ";

static bool is_known(struct span first, struct span second)
{
    char word[2 * LONGEST_WORD + 3];
    snprintf(word, sizeof word, " %.*s%.*s ", (int)(first.end - first.start), first.start,
             (int)(second.end - second.start), second.start);
    return strstr(vocabulary, word) != NULL;
}

/* What punctuation shows of the break at `at`: most marks have a space on one side only. */
static enum joint judge_marks(const char *at)
{
    const char before = at[-1], after = at[1];
    if (strchr(",:|{=", before) || strchr("|}=", after) ||
        (after == '-' && isspace((unsigned char)at[2])))
        return JOINT_SPACE;
    if (strchr("(\"", before) || strchr(").,:\"_-", after) || scan_literal(at, "(R)") ||
        (before == '.' && isdigit((unsigned char)after)))
        return JOINT_NOTHING;
    return (before == ')' || after == '(') && !scan_literal(at, "(TM)") ? JOINT_SPACE
                                                                        : JOINT_UNKNOWN;
}

/* What the text on either side of the break at `at` shows, where neither side is white space. The
 * halves of a known word, a version or a field's number belong together, and a known word is not
 * part of a longer one. */
static enum joint judge(const char *text, const char *at)
{
    const enum joint marked = judge_marks(at);
    if (marked || at[1] == '(')
        return marked;
    const struct span none = {at, at};
    struct span left = none, right = {at + 1, at + 1};
    while (left.start > text && at - left.start < LONGEST_WORD && is_word_character(left.start[-1]))
        left.start--;
    while (right.end - right.start < LONGEST_WORD && is_word_character(*right.end))
        right.end++;
    const bool in_number =
        isdigit((unsigned char)at[-1]) && isdigit((unsigned char)at[1]) &&
        (*right.end == '.' ||
         (left.start - text >= 2 && (left.start[-1] == '.' || left.start[-2] == ':')));
    if (in_number || (left.start < at && right.start < right.end && is_known(left, right)))
        return JOINT_NOTHING;
    const bool starts_word = isupper((unsigned char)at[1]) || isdigit((unsigned char)at[1]);
    return is_known(right, none) || (starts_word && is_known(left, none)) ? JOINT_SPACE
                                                                          : JOINT_UNKNOWN;
}

/*
 * Whether a break has no white space beside it and no hyphen before it. Both editors and terminals
 * break after a hyphen, so such a break does not show which of them wrapped the text.
 */
static bool is_plain(const char *at)
{
    return !isspace((unsigned char)at[-1]) && !isspace((unsigned char)at[1]) && at[-1] != '-';
}

/*
 * Judges the break at `doubtful` by the lengths of the record's lines. A terminal fills every line,
 * so a shorter line must have ended at a space. A full line was cut by a terminal if another break
 * in the record was, or if many lines are all equally long.
 */
static enum joint judge_record(const char *text, struct span record, const char *doubtful)
{
    enum { QUOTE_WIDTH = 2, WIDEST_LINE = 1024, MANY_LINES = 4 };
    const char *line = record.start;
    while (line > text && line[-1] != '\n' && record.start - line < WIDEST_LINE)
        line--;
    ptrdiff_t shortest = PTRDIFF_MAX, longest = 0, own = 0, breaks = 0;
    bool by_terminal = false;
    for (const char *at; (at = memchr(line, '\n', (size_t)(record.end - line))); line = at + 1) {
        /* An editor splits no word, and keeps no space at a break. */
        const bool keeps_space = at[-1] == ' ' || (at[1] == ' ' && at[2] != ' ');
        by_terminal =
            by_terminal || keeps_space || (is_plain(at) && judge(text, at) == JOINT_NOTHING);
        own = at == doubtful ? at - line : own;
        shortest = MINIMUM(shortest, at - line);
        longest = MAXIMUM(longest, at - line);
        breaks++;
    }
    /* A full line that has lost Markdown's "> " is shorter by just that. */
    const ptrdiff_t shortfall = MAXIMUM(longest, record.end - line) - own;
    if (shortfall && shortfall != QUOTE_WIDTH)
        return JOINT_SPACE;
    return by_terminal || (breaks >= MANY_LINES && shortest == longest) ? JOINT_NOTHING
                                                                        : JOINT_UNKNOWN;
}

char *unwrap(const char *text, struct span record, struct span value, struct arena *arena)
{
    char *joined = arena_alloc(arena, (size_t)(value.end - value.start) + 1, 1), *out = joined;
    int doubts = 0;
    for (const char *at = value.start; at < value.end; at++) {
        if (*at != '\n') {
            *out++ = *at;
            continue;
        }
        enum joint joint = is_plain(at)                     ? judge(text, at)
                           : at[-1] == '-' && at[-2] != ' ' ? JOINT_NOTHING
                                                            : JOINT_SPACE;
        if (!joint && ++doubts <= MOST_DOUBTS)
            joint = judge_record(text, record, at);
        if (!joint)
            return NULL;
        while (out > joined && out[-1] == ' ')
            out--;
        if (joint == JOINT_SPACE)
            *out++ = ' ';
        at = skip_spaces(at) - 1;
    }
    *out = '\0';
    return joined;
}
