/* What a runtime's facts mean, on the APIs that these tests cannot run too, and its scripts. */
#include "unit.h"

#include "gpu/runtime/facts.h"
#include "gpu/runtime/script.h"
#include "run/panic.h"

#include <string.h>

static struct arena arena;

static struct identity identity_of(struct runtime_facts facts)
{
    facts.runtime = "wgpu 27.0.4";
    return runtime_adapter(&facts, &arena).identity;
}

START_TEST(the_system_stands_for_metals_driver)
{
    const struct identity metal = identity_of((struct runtime_facts){
        .api = "metal", .name = "Apple M1", .driver = "", .driver_info = ""});
    ck_assert(!metal.vendor_id.known && !metal.device_id.known && !metal.driver_name);
    ck_assert_str_eq(metal.os_version, host_system_version(&arena));
    ck_assert_ptr_nonnull(metal.driver_version);

    struct identity typed = {.api = "metal", .os_version = "24.1.0"};
    identity_decode_wgpu_driver(&typed, &arena);
    ck_assert_str_eq(typed.driver_version, "24.1.0");
    arena_finish(&arena);
}

START_TEST(each_api_has_its_drivers_version_in_another_place)
{
    const struct identity d3d12 =
        identity_of((struct runtime_facts){.api = "d3d12", .driver = "32.0.15.6094"});
    ck_assert_ptr_null(d3d12.driver_name);
    ck_assert_str_eq(d3d12.driver_version, "32.0.15.6094");
    const struct identity gl =
        identity_of((struct runtime_facts){.api = "gl", .driver_info = "3.3.0 NVIDIA 580.178.04"});
    ck_assert_str_eq(gl.driver_version, "580.178.4");
    ck_assert_ptr_null(
        identity_of((struct runtime_facts){.api = "gl", .driver_info = "4.6.0"}).driver_version);
    const struct identity vulkan =
        identity_of((struct runtime_facts){.api = "vulkan", .driver = "?", .driver_info = "?"});
    ck_assert(vulkan.device_id.known && !vulkan.driver_name && !vulkan.driver_version);
    arena_finish(&arena);
}

START_TEST(only_a_single_subgroup_size_is_advertised)
{
    struct runtime_facts facts = {
        .api = "vulkan", .subgroups = true, .min_subgroup_size = 32, .max_subgroup_size = 32};
    ck_assert_uint_eq(runtime_adapter(&facts, &arena).advertised.subgroup_size, 32);
    facts.max_subgroup_size = 64;
    ck_assert_uint_eq(runtime_adapter(&facts, &arena).advertised.subgroup_size, 0);
    arena_finish(&arena);
}

enum { WORDS = 200001, READ_WORDS = 3 };

/* Does the copies of a script, as an adapter would, but leaves out those of one kind. */
static void play(const struct script *script, char *readback, int left_out)
{
    const char *upload = (const char *)script->upload;
    for (size_t i = 0; i < script->step_count; i++) {
        const struct script_step *step = &script->steps[i];
        if ((int)step->kind == left_out)
            continue;
        if (step->kind == SCRIPT_UPLOAD)
            memcpy((char *)step->buffer + step->offset, upload + step->own_offset, step->bytes);
        if (step->kind == SCRIPT_READ)
            memcpy(readback + step->own_offset, (char *)step->buffer + step->offset, step->bytes);
        if (step->kind == SCRIPT_ECHO)
            memcpy(readback + step->own_offset, upload + step->offset, step->bytes);
    }
}

START_TEST(a_long_fill_is_exact_and_no_earlier_result_comes_back)
{
    static uint32_t buffer[WORDS];
    const struct gpu_command commands[] = {
        {.kind = GPU_FILL, .buffers = {buffer}, .first = 1, .words = WORDS - 2, .value = 5},
        {.kind = GPU_READ, .buffers = {buffer}, .first = WORDS - READ_WORDS, .words = READ_WORDS},
    };
    enum { NOTHING = -1, EVERYTHING = -2 };
    const int left_out[] = {NOTHING, EVERYTHING, SCRIPT_READ};
    struct script script = {0};
    char readback[64];
    for (size_t i = 0; i < ARRAY_LENGTH(left_out); i++) {
        uint32_t transfer[READ_WORDS] = {GPU_SENTINEL, GPU_SENTINEL, GPU_SENTINEL};
        script_write(&script, commands, ARRAY_LENGTH(commands), transfer, READ_WORDS);
        if (left_out[i] != EVERYTHING)
            play(&script, readback, left_out[i]);
        script_collect(&script, readback, transfer, NULL);
        ck_assert_uint_eq(transfer[1], left_out[i] == NOTHING ? 5 : GPU_SENTINEL);
    }
    size_t filled = 0;
    for (size_t i = 0; i < WORDS; i++)
        filled += buffer[i] == 5;
    ck_assert(filled == WORDS - 2 && !buffer[0] && !buffer[WORDS - 1]);
    script_finish(&script);
}

START_TEST(a_panic_is_read_across_pieces_and_without_its_path)
{
    const char *output = "noise\nthread 'a'  panicked at /home/me/lib.rs:6:5:\nError in x\n\n"
                         "Caused by:\n  Parent device is lost\n\nnote: run with\n";
    struct panic panic = {0};
    enum failure failure = FAILURE_CRASH;
    const char *reason = "signal 6";
    panic_read(&panic, "noise\n", 6);
    panic_explain(&panic, &failure, &reason, &arena);
    ck_assert_int_eq(failure, FAILURE_CRASH);
    for (; *output; output++)
        panic_read(&panic, output, 1);
    panic_explain(&panic, &failure, &reason, &arena);
    ck_assert_int_eq(failure, FAILURE_DEVICE_LOST);
    ck_assert_str_eq(
        reason,
        "the device was lost, and wgpu panicked: Error in x Caused by: Parent device is lost");
    arena_finish(&arena);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_system_stands_for_metals_driver);
    tcase_add_test(tests, each_api_has_its_drivers_version_in_another_place);
    tcase_add_test(tests, only_a_single_subgroup_size_is_advertised);
    tcase_add_test(tests, a_long_fill_is_exact_and_no_earlier_result_comes_back);
    tcase_add_test(tests, a_panic_is_read_across_pieces_and_without_its_path);
}
