/* The layer above the table of a back end, over one whose buffers are the host's memory. */
#include "unit.h"

#include "gpu/open.h"
#include "probes/common/probe.h"
#include "probes/run.h"

#include <string.h>

enum { WORDS = 4, MOST_COMMANDS = 64, MOST_OBJECTS = 16, TRANSFER_WORDS = 1 << 16 };

static struct fake {
    uint32_t transfer[TRANSFER_WORDS];
    uint32_t buffers[MOST_OBJECTS][WORDS];
    struct gpu_command commands[MOST_COMMANDS];
    uint32_t command_count;
    unsigned buffers_made, kernels_made, destroyed, runs, closes;
    const struct gpu_trouble *run_trouble, *kernel_trouble;
    struct gpu_ticks ticks;
    unsigned polls, cancel_at_poll;
} fake;

static const struct gpu_trouble refused = {GPU_REFUSED, "no room"}, lost = {GPU_LOST, "gone"},
                                abandoned = {GPU_ABANDONED, "the wait failed"};

static const struct gpu_trouble *fake_open(void *source, struct gpu_device *device)
{
    *device = (struct gpu_device){.handle = source,
                                  .features = {.timestamp_bits = 8},
                                  .tick_ns = 2,
                                  .transfer = fake.transfer};
    return NULL;
}

static void fake_close(void *device)
{
    ((struct fake *)device)->closes++;
}

static const struct gpu_trouble *fake_create_buffer(void *device, uint32_t words, void **buffer)
{
    (void)device;
    (void)words;
    ck_assert_uint_lt(fake.buffers_made, MOST_OBJECTS);
    *buffer = fake.buffers[fake.buffers_made++];
    return NULL;
}

static void fake_destroy(void *device, void *object)
{
    (void)device;
    ck_assert_ptr_nonnull(object);
    fake.destroyed++;
}

static void *fake_start_kernel(void *device, const struct gpu_kernel_params *params)
{
    ck_assert_uint_ne(params->local_size[2], 0);
    fake.kernels_made++;
    return device;
}

static const struct gpu_trouble *fake_await_kernel(void *device, void *kernel)
{
    ck_assert_ptr_eq(kernel, device);
    return fake.kernel_trouble;
}

static const struct gpu_trouble *fake_encode(void *device, const struct gpu_command *commands,
                                             uint32_t count, uint32_t transfer_words)
{
    (void)device;
    ck_assert(count <= MOST_COMMANDS && transfer_words <= TRANSFER_WORDS);
    for (fake.command_count = 0; fake.command_count < count; fake.command_count++)
        fake.commands[fake.command_count] = commands[fake.command_count];
    return NULL;
}

static const struct gpu_trouble *fake_run(void *device)
{
    (void)device;
    fake.runs++;
    for (uint32_t i = 0; i < fake.command_count; i++) {
        const struct gpu_command *command = &fake.commands[i];
        uint32_t *buffer = command->buffers[0], *transfer = fake.transfer + command->transfer_first;
        for (uint32_t word = 0; word < command->words; word++)
            if (command->kind == GPU_READ)
                transfer[word] = buffer[command->first + word];
            else
                buffer[command->first + word] =
                    command->kind == GPU_FILL ? command->value : transfer[word];
    }
    host_sleep_ms(1);
    return fake.run_trouble;
}

static const struct gpu_trouble *fake_collect(void *device, struct gpu_ticks *ticks)
{
    (void)device;
    if (ticks)
        *ticks = fake.ticks;
    return NULL;
}

static bool should_cancel(void *context)
{
    (void)context;
    return ++fake.polls == fake.cancel_at_poll;
}

static struct gpu *open_fake(void)
{
    static const struct gpu_backend backend = {
        .open = fake_open,
        .close = fake_close,
        .create_buffer = fake_create_buffer,
        .destroy_buffer = fake_destroy,
        .start_kernel = fake_start_kernel,
        .await_kernel = fake_await_kernel,
        .destroy_kernel = fake_destroy,
        .encode = fake_encode,
        .run = fake_run,
        .collect = fake_collect,
    };
    static const struct adapter adapter = {.advertised = {.max_invocations = 256,
                                                          .max_local_size = {256, 256, 64},
                                                          .max_workgroups = {65535, 65535, 65535},
                                                          .max_buffer_bytes = 1 << 20,
                                                          .max_storage_range_bytes = 1 << 20}};
    memset(&fake, 0, sizeof fake);
    struct error error;
    const struct gpu_params params = {.should_cancel = should_cancel, .submission_cap_ns = 5e6};
    struct gpu *gpu = gpu_create(&backend, &fake, &adapter, &params, &error);
    ck_assert_ptr_nonnull(gpu);
    return gpu;
}

static struct gpu_kernel *kernel_with(struct gpu *gpu, uint32_t constant)
{
    static const struct gpu_code code = {.entry_point = "sample"};
    return gpu_kernel(gpu, &(struct gpu_kernel_params){.code = &code, .constants = {constant}});
}

static bool submit_dispatch(struct gpu *gpu, struct gpu_time *time)
{
    gpu_dispatch(gpu, &(struct gpu_dispatch){.kernel = kernel_with(gpu, 0)});
    return gpu_submit(gpu, time);
}

START_TEST(a_buffer_starts_as_sentinels_and_is_released)
{
    struct gpu *gpu = open_fake();
    struct gpu_buffer *buffer = gpu_buffer(gpu, WORDS);
    gpu_write(gpu, buffer, 1, 1, &(uint32_t){7});
    gpu_fill(gpu, buffer, 2, 1, 9);
    const uint32_t *found = gpu_read(gpu, buffer, 0, WORDS);
    ck_assert(gpu_submit(gpu, NULL));
    const uint32_t expected[WORDS] = {GPU_SENTINEL, 7, 9, GPU_SENTINEL};
    ck_assert_mem_eq(found, expected, sizeof expected);
    gpu_destroy(gpu);
    ck_assert(fake.destroyed == 1 && fake.closes == 1);
}
END_TEST

START_TEST(only_a_refusal_is_forgotten_and_only_a_loss_is_a_loss)
{
    const struct gpu_trouble *trouble =
        (const struct gpu_trouble *[]){&refused, &lost, &abandoned}[_i];
    struct gpu *gpu = open_fake();
    struct gpu_buffer *buffer = gpu_buffer(gpu, WORDS);
    gpu_fill(gpu, buffer, 0, WORDS, 1);
    const uint32_t *found = gpu_read(gpu, buffer, 0, 1);
    fake.run_trouble = trouble;
    ck_assert(!gpu_submit(gpu, NULL));
    ck_assert_uint_eq(*found, GPU_SENTINEL);
    ck_assert_int_eq(gpu_failure(gpu), trouble == &lost ? FAILURE_DEVICE_LOST : FAILURE_DRIVER);
    ck_assert_str_eq(gpu_failure_reason(gpu), trouble->reason);

    fake.run_trouble = NULL;
    ck_assert(!submit_dispatch(gpu, NULL));
    ck_assert(fake.runs == 1 && fake.kernels_made == 0);
    gpu_release(gpu);
    ck_assert(submit_dispatch(gpu, NULL) == (trouble == &refused));
    gpu_destroy(gpu);
    ck_assert((fake.destroyed + fake.closes == 0) == (trouble == &abandoned));
}
END_TEST

START_TEST(wrong_output_from_a_lost_device_is_a_loss)
{
    struct gpu *gpu = open_fake();
    fake.run_trouble = &lost;
    gpu_fail(gpu, FAILURE_WRONG_OUTPUT, "a wrong sum");
    ck_assert_int_eq(gpu_failure(gpu), FAILURE_DEVICE_LOST);
    gpu_destroy(gpu);
}
END_TEST

START_TEST(a_refused_kernel_fails_only_when_dispatched)
{
    struct gpu *gpu = open_fake();
    fake.kernel_trouble = &refused;
    ck_assert(!gpu_kernel_accepted(gpu, kernel_with(gpu, 0)) && !gpu_failure(gpu));
    ck_assert(!submit_dispatch(gpu, NULL));
    ck_assert_str_eq(gpu_failure_reason(gpu), "the driver refused the kernel sample with no room");
    gpu_destroy(gpu);
}
END_TEST

START_TEST(a_rehearsed_kernel_is_kept_until_it_has_been_used)
{
    struct gpu *gpu = open_fake();
    gpu_rehearse(gpu);
    kernel_with(gpu, 1);
    ck_assert(!submit_dispatch(gpu, NULL));
    gpu_release(gpu);
    ck_assert(fake.runs == 0 && fake.destroyed == 0);
    ck_assert(submit_dispatch(gpu, NULL));
    gpu_release(gpu);
    ck_assert(fake.kernels_made == 2 && fake.destroyed == 1);
    gpu_destroy(gpu);
    ck_assert_uint_eq(fake.destroyed, 2);
}
END_TEST

START_TEST(timestamps_span_the_dispatches_wrap_and_count_only_when_trusted)
{
    struct gpu *gpu = open_fake();
    struct gpu_time time;
    fake.ticks = (struct gpu_ticks){.start = 250, .end = 4, .known = true};
    gpu_dispatch(gpu, &(struct gpu_dispatch){.kernel = kernel_with(gpu, 0)});
    ck_assert(submit_dispatch(gpu, &time));
    ck_assert(fake.commands[0].starts_timing && !fake.commands[0].ends_timing);
    ck_assert(!fake.commands[1].starts_timing && fake.commands[1].ends_timing);
    ck_assert_double_eq(time.device_ns, 20);
    ck_assert_double_eq(time.ns, time.host_ns);
    ck_assert_double_eq(gpu_longest_submission_ns(gpu), time.host_ns);

    gpu_trust_timestamps(gpu, true);
    fake.ticks = (struct gpu_ticks){.start = 10, .end = 15, .known = true};
    ck_assert(submit_dispatch(gpu, &time));
    ck_assert_uint_eq(time.first_tick, 256 + 10);
    ck_assert_double_eq(time.ns, 10);
    gpu_destroy(gpu);
}
END_TEST

START_TEST(cancelling_ends_a_sleep_and_lasts)
{
    struct gpu *gpu = open_fake();
    fake.cancel_at_poll = 3;
    gpu_sleep(gpu, 3600e9);
    gpu_release(gpu);
    ck_assert(!submit_dispatch(gpu, NULL));
    ck_assert(gpu_cancelled(gpu) && !gpu_broken(gpu) && fake.runs == 0);
    gpu_destroy(gpu);
}
END_TEST

static void count_skipped(void *count, const struct trait *trait)
{
    ck_assert(trait->status == TRAIT_SKIPPED && trait->failure == FAILURE_NONE);
    ++*(size_t *)count;
}

START_TEST(a_cancelled_family_is_skipped_and_blames_no_adapter)
{
    size_t skipped = 0;
    const struct probe_params params = {
        .gpu = open_fake(), .emit = count_skipped, .context = &skipped};
    const struct family *family = catalogue_family("loop");
    fake.cancel_at_poll = 1;
    ck_assert_int_eq(probe_run(family, &params), FAILURE_NONE);
    ck_assert(skipped == family->trait_count && fake.runs == 0);
    gpu_destroy(params.gpu);
}
END_TEST

START_TEST(probes_keep_to_the_cap_on_a_submission)
{
    const struct probe_params params = {.gpu = open_fake()};
    struct probe probe;
    probe_init(&probe, NULL, &params);
    ck_assert_double_eq(probe.submission_limit_ns, 5e6);
    probe_finish(&probe);
    gpu_destroy(params.gpu);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_buffer_starts_as_sentinels_and_is_released);
    tcase_add_loop_test(tests, only_a_refusal_is_forgotten_and_only_a_loss_is_a_loss, 0, 3);
    tcase_add_test(tests, wrong_output_from_a_lost_device_is_a_loss);
    tcase_add_test(tests, a_refused_kernel_fails_only_when_dispatched);
    tcase_add_test(tests, a_rehearsed_kernel_is_kept_until_it_has_been_used);
    tcase_add_test(tests, timestamps_span_the_dispatches_wrap_and_count_only_when_trusted);
    tcase_add_test(tests, cancelling_ends_a_sleep_and_lasts);
    tcase_add_test(tests, a_cancelled_family_is_skipped_and_blames_no_adapter);
    tcase_add_test(tests, probes_keep_to_the_cap_on_a_submission);
}
