#include "unit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

uint64_t test_seed(void)
{
    const char *text = getenv("GPUTRAITS_SEED");
    return text ? strtoull(text, NULL, 10) : 1;
}

int main(int argc, char **argv)
{
    (void)argc;
    printf("GPUTRAITS_SEED=%" PRIu64 "\n", test_seed());
    fflush(stdout);
    Suite *suite = suite_create(argv[0]);
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 120);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
