#include "unit.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/inflate.h"
#include "base/random.h"

#include <string.h>

START_TEST(a_growing_array_keeps_its_elements)
{
    struct arena arena = {0};
    unsigned *numbers = NULL;
    for (unsigned i = 0; i < 10000; i++) {
        numbers = arena_grow(&arena, numbers, i, sizeof *numbers);
        numbers[i] = i;
        arena_string(&arena, "something in between");
    }
    unsigned wrong = 0;
    for (unsigned i = 0; i < 10000; i++)
        wrong += numbers[i] != i;
    ck_assert_uint_eq(wrong, 0);
    arena_finish(&arena);
}
END_TEST

START_TEST(a_prefix_keeps_the_code_and_the_cause)
{
    struct error error;
    error_set(&error, ERROR_INPUT, "not a %s", "number");
    error_prefix(&error, "line %d", 3);
    ck_assert_int_eq(error.code, ERROR_INPUT);
    ck_assert_str_eq(error.message, "line 3: not a number");
}
END_TEST

START_TEST(a_coprime_multiplier_permutes)
{
    const uint32_t modulus = (uint32_t)_i;
    struct random random = {modulus};
    const uint32_t multiplier = random_coprime(&random, modulus);
    uint64_t seen = 0;
    for (uint32_t i = 0; i < modulus; i++)
        seen |= (uint64_t)1 << (i * multiplier % modulus);
    ck_assert_uint_eq(seen, ((uint64_t)1 << modulus) - 1);
}
END_TEST

/* The kernels, which another test inflates, have only the third kind of block. */
START_TEST(stored_and_fixed_blocks_are_inflated)
{
    static const unsigned char stream[] = {0x00, 0x08, 0x00, 0xf7, 0xff, 0x73, 0x74, 0x6f, 0x72,
                                           0x65, 0x64, 0x2c, 0x20, 0x00, 0x00, 0x00, 0xff, 0xff,
                                           0x7b, 0xf9, 0x72, 0x14, 0x10, 0x0b, 0x00};
    char text[8 + 300 + 1] = "";
    inflate_embedded(stream, text, sizeof text - 1);
    ck_assert_mem_eq(text, "stored, ", 8);
    ck_assert_uint_eq(strspn(text + 8, "\xe9"), 300);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_growing_array_keeps_its_elements);
    tcase_add_test(tests, a_prefix_keeps_the_code_and_the_cause);
    tcase_add_test(tests, stored_and_fixed_blocks_are_inflated);
    tcase_add_loop_test(tests, a_coprime_multiplier_permutes, 1, 40);
}
