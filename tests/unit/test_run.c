#include "unit.h"

#include "run/deadline.h"
#include "run/selection.h"

static const struct adapter adapter = {
    .identity = {.name = "NVIDIA GeForce RTX 4090",
                 .vendor_id = {true, 0x10de},
                 .device_id = {true, 0x2684}},
    .local = {.index = 1,
              .pci_address = "0000:3b:00.0",
              .uuid = "0a1b2c3d-0000-1111-2222-333344445555"},
};

START_TEST(an_adapter_is_selected_as_people_write_it)
{
    static const char *const selectors[] = {
        NULL,
        "1",
        "4090",
        "geforce rtx",
        " NVIDIA\r\n",
        "10de:2684",
        "0x10DE:0x2684",
        "3b:00.0",
        "0000:3b:00.0",
        "00000000:3B:00.0",
        "0A1B2C3D000011112222333344445555",
        "GPU-0a1b2c3d-0000-1111-2222-333344445555",
    };
    for (size_t i = 0; i < ARRAY_LENGTH(selectors); i++)
        ck_assert_msg(adapter_selected(&adapter, selectors[i]), "%s", selectors[i]);
}
END_TEST

START_TEST(a_near_miss_selects_nothing)
{
    static const char *const selectors[] = {
        "", "0", "4", "40", "radeon", "10de:2685", "10de:", "3b:00.1", "0001:3b:00.0", "0a1b", "-",
    };
    for (size_t i = 0; i < ARRAY_LENGTH(selectors); i++)
        ck_assert_msg(!adapter_selected(&adapter, selectors[i]), "%s", selectors[i]);
}
END_TEST

START_TEST(families_come_in_order_with_their_prerequisites)
{
    static const char *const texts[] = {"timing", " TIMING, loop,,timing ", "timing.timestamps"};
    struct arena arena = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(texts); i++) {
        struct name_list families;
        struct error error;
        ck_assert(select_families(texts[i], &families, &arena, &error));
        ck_assert_uint_eq(families.count, 2);
        ck_assert_str_eq(families.names[0], "loop");
        ck_assert_str_eq(families.names[1], "timing");
    }
    arena_finish(&arena);
}
END_TEST

START_TEST(silence_counts_only_as_far_as_pulses_vouch_for_it)
{
    struct deadline deadline = {.silence_limit = 1, .overall_limit = 100};
    for (int piled_up = 0; piled_up < 1000; piled_up++)
        deadline_vouch(&deadline);
    ck_assert_int_eq(deadline_advance(&deadline, 50), DEADLINE_AHEAD);
    for (int pulse = 0; pulse < 10; pulse++) {
        deadline_vouch(&deadline);
        deadline_advance(&deadline, 0.1);
    }
    ck_assert_int_eq(deadline_advance(&deadline, 0), DEADLINE_SILENT);
}
END_TEST

START_TEST(signs_of_life_do_not_put_off_the_overall_deadline)
{
    struct deadline deadline = {.silence_limit = 2, .overall_limit = 5};
    for (int second = 0; second < 5; second++) {
        ck_assert_int_eq(deadline_advance(&deadline, 1), DEADLINE_AHEAD);
        deadline.silence = 0;
    }
    ck_assert_int_eq(deadline_advance(&deadline, 1), DEADLINE_OVERDUE);
}
END_TEST

START_TEST(a_pause_or_a_busy_host_counts_for_little)
{
    ck_assert_double_eq(deadline_charge(0.05, 0), 0.05);
    ck_assert_double_le(deadline_charge(3600, 0), 0.1);
    ck_assert_double_eq(deadline_charge(0.05, 2), 0.025);
    ck_assert_double_ge(deadline_charge(0.05, 1000), 0.01);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_adapter_is_selected_as_people_write_it);
    tcase_add_test(tests, a_near_miss_selects_nothing);
    tcase_add_test(tests, families_come_in_order_with_their_prerequisites);
    tcase_add_test(tests, silence_counts_only_as_far_as_pulses_vouch_for_it);
    tcase_add_test(tests, signs_of_life_do_not_put_off_the_overall_deadline);
    tcase_add_test(tests, a_pause_or_a_busy_host_counts_for_little);
}
