/* Answers cases as `gputraits query` does, from the database and overrides of the environment. An
 * argument is what --accept takes, and $RUNTIME is that of every case. */
#include "cases.h"
#include "gather/gather.h"

int main(int argc, char **argv)
{
    struct gather_params params = {0};
    struct gathering gathering;
    struct error error;
    if (!acceptance_read(argc > 1 ? argv[1] : NULL, "the argument", &params.accept, &error) ||
        !gather_begin(&gathering, &params, NULL, NULL, &error) || !gather_end(&gathering, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return (int)error.code;
    }
    struct knowledge *knowledge = &gathering.knowledge;
    for (char *fields[FIELD_COUNT] = {0}; read_case(fields);) {
        struct arena arena = {0};
        struct identity identity = {
            .api = fields[API],
            .name = fields[NAME],
            .driver_name = fields[DRIVER],
            .driver_info = fields[DRIVER_INFO],
            .os = fields[OS],
            .runtime = getenv("RUNTIME"),
            .vendor_id = {true, (uint32_t)strtoul(fields[VENDOR], NULL, 10)},
            .device_id = {true, (uint32_t)strtoul(fields[DEVICE], NULL, 10)},
        };
        identity_decode_version(&identity, (struct optional_id){0}, &arena);
        const struct inquiry inquiry = inquiry_of(&identity, &arena);
        const struct candidates candidates = candidates_for(knowledge, &inquiry, &arena);
        for (size_t i = 0; i < knowledge->question_count; i++)
            putchar("n-uu+y"[decide(&candidates, &knowledge->questions[i]).grade]);
        putchar('\n');
        arena_finish(&arena);
    }
    knowledge_finish(knowledge);
    return 0;
}
