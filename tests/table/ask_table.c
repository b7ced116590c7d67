/* Answers cases from a generated header. With an argument, it writes instead the nanoseconds that
 * a look-up takes in each batch, whose median other work on the machine disturbs little. */
#include "cases.h"
#include "gputraits_table.h"

#include <time.h>

enum { MOST_CASES = 1 << 20, BATCH = 1000, ADVICE_COUNT = GPUTRAITS_COUNT(gputraits_needs_advice) };

static struct gputraits_adapter adapters[MOST_CASES];
static char answers[MOST_CASES][ADVICE_COUNT + 1];

static void print_reply(struct gputraits_reply reply)
{
    putchar(reply.answer == GPUTRAITS_UNKNOWN ? "u-+"[reply.outlook] : "uny"[reply.answer]);
}

static void ask_traits(const struct gputraits_adapter *adapter, const char *runtime)
{
    const struct gputraits_figure figures[] = {gputraits_figure_subgroup_width,
                                               gputraits_figure_shared_max_bytes,
                                               gputraits_figure_shared_read_gbps};
    print_reply(gputraits_lookup_trait(adapter, runtime, gputraits_trait_progress_obe));
    print_reply(gputraits_lookup_trait(adapter, runtime, gputraits_trait_shared_ops_atomics));
    for (size_t f = 0; f < GPUTRAITS_COUNT(figures); f++) {
        for (size_t b = 0; b < BOUNDS_COUNT; b++)
            print_reply(
                gputraits_lookup_range(adapter, runtime, figures[f], bounds[b][0], bounds[b][1]));
        const struct gputraits_value found = gputraits_lookup_value(adapter, runtime, figures[f]);
        if (found.known)
            printf("=%.0f", found.value);
    }
    putchar('\n');
}

int main(int argc, char **argv)
{
    (void)argv;
    const char *runtime = getenv("RUNTIME");
    size_t count = 0;
    for (char *fields[FIELD_COUNT] = {0}; count < MOST_CASES && read_case(fields);)
        adapters[count++] = (struct gputraits_adapter){
            .api = strdup(fields[API]),
            .name = *fields[NAME] ? strdup(fields[NAME]) : NULL,
            .driver = *fields[DRIVER] ? strdup(fields[DRIVER]) : NULL,
            .driver_info = *fields[DRIVER_INFO] ? strdup(fields[DRIVER_INFO]) : NULL,
            .os = *fields[OS] ? strdup(fields[OS]) : NULL,
            .vendor = (uint32_t)strtoul(fields[VENDOR], NULL, 10),
            .device = (uint32_t)strtoul(fields[DEVICE], NULL, 10),
        };
    if (getenv("TRAITS")) {
        for (size_t i = 0; i < count; i++)
            ask_traits(&adapters[i], runtime);
        return 0;
    }
    for (unsigned advice = 0; advice < ADVICE_COUNT; advice++) {
        for (size_t first = 0; first < count; first += BATCH) {
            const clock_t start = clock();
            for (size_t i = first; i < first + BATCH && i < count; i++)
                answers[i][advice] = "uny"[gputraits_lookup_under(&adapters[i], runtime, advice)];
            if (argc > 1)
                printf("%.0f\n", 1e9 * (double)(clock() - start) / CLOCKS_PER_SEC / BATCH);
        }
        for (size_t i = 0; i < count; i++) {
            const enum gputraits_outlook outlook =
                gputraits_lookup_outlook_under(&adapters[i], runtime, advice);
            if (outlook != GPUTRAITS_NO_OUTLOOK)
                answers[i][advice] = "?-+"[answers[i][advice] == 'u' ? outlook : 0];
        }
    }
    for (size_t i = 0; argc == 1 && i < count; i++)
        puts(answers[i]);
    return 0;
}
