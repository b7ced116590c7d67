/* Answers cases from a generated header. With an argument, it writes instead the nanoseconds that
 * a look-up takes in each batch, whose median other work on the machine disturbs little. */
#include "cases.h"
#include "gputraits_table.h"

#include <time.h>

enum {
    MOST_CASES = 1 << 20,
    BATCH = 1000,
    ADVICE_COUNT = sizeof gputraits_needs / sizeof *gputraits_needs
};

static struct gputraits_adapter adapters[MOST_CASES];
static char answers[MOST_CASES][ADVICE_COUNT + 1];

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
