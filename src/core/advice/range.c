/* The range that a figure is tested against, as people type and read it. */
#include "advice/figure.h"

#include "text/json_read.h"

#include <math.h>
#include <string.h>

bool range_check(const char *subject, struct range range, struct error *error)
{
    if (!figure_kind_of(subject))
        return FAIL(error, ERROR_INPUT,
                    "only a figure, such as subgroup.width, can be tested against a number%s%s",
                    subject ? ", and not " : "", subject ? subject : "");
    return range.lowest <= range.highest ||
           FAIL(error, ERROR_INPUT, "no number meets all the bounds that were given");
}

/* As JSON, which unlike strtod() reads the same in every locale and has no "nan". */
static bool read_bound(const char *text, double *bound, struct arena *arena, struct error *error)
{
    struct error ignored;
    const cJSON *number = text ? json_parse_in(arena, text, strlen(text), &ignored) : NULL;
    if (number && cJSON_IsNumber(number) && isfinite(number->valuedouble)) {
        *bound = number->valuedouble;
        return true;
    }
    return !text || FAIL(error, ERROR_INPUT,
                         "a bound is a plain number in the figure's own unit, such as 49152 or "
                         "1.5, not '%s'",
                         text);
}

bool range_read(const char *subject, const struct typed_range *typed, const struct range **range,
                struct arena *arena, struct error *error)
{
    *range = NULL;
    if (!typed->is && !typed->at_least && !typed->at_most)
        return true;
    if (typed->is && (typed->at_least || typed->at_most))
        return FAIL(error, ERROR_INPUT, "give either an exact value or bounds, and not both");
    struct range *read = arena_alloc(arena, 1, sizeof *read);
    *read = (struct range){-HUGE_VAL, HUGE_VAL};
    *range = read;
    return read_bound(typed->is ? typed->is : typed->at_least, &read->lowest, arena, error) &&
           read_bound(typed->is ? typed->is : typed->at_most, &read->highest, arena, error) &&
           range_check(subject, *read, error);
}

const char *range_in_words(struct range range, struct arena *arena)
{
    if (range.lowest == range.highest)
        return arena_format(arena, "%.10g", range.lowest);
    if (isinf(range.highest))
        return arena_format(arena, "at least %.10g", range.lowest);
    if (isinf(range.lowest))
        return arena_format(arena, "at most %.10g", range.highest);
    return arena_format(arena, "from %.10g to %.10g", range.lowest, range.highest);
}
