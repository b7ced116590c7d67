#include "ask.h"
#include "fuzz.h"

#include "output/query_output.h"
#include "output/table_output.h"

void knowledge_start(struct knowledge *knowledge, const struct identity *identity)
{
    static struct knowledge builtin;
    if (!builtin.question_count)
        knowledge_init(&builtin, NULL);
    struct arena arena = {0};
    const struct key key = key_of(identity, &arena);
    knowledge_init_from(knowledge, &builtin, &key);
    arena_finish(&arena);
}

void ask_everything(const struct knowledge *knowledge, const struct identity *identity)
{
    struct arena arena = {0};
    const struct inquiry inquiry = inquiry_of(identity, &arena);
    struct reply replies[MAX_QUESTIONS];
    const struct candidates candidates = candidates_for(knowledge, &inquiry, &arena);
    for (size_t i = 0; i < knowledge->question_count; i++)
        replies[i] = reply_to(&candidates, &knowledge->questions[i], NULL, &arena);
    output_replies_text(capture(), identity, replies, knowledge->question_count);
    capture_check(FORM_TEXT);
    output_replies_json(capture(), identity, replies, knowledge->question_count);
    capture_check(FORM_JSON);
    arena_finish(&arena);
}

void print_tables(const struct knowledge *knowledge)
{
    output_table_json(capture(), knowledge);
    capture_check(FORM_JSON);
    output_table_c(capture(), knowledge);
    output_table_rust(capture(), knowledge);
    capture_check(FORM_TEXT);
}

void ask_about(const struct identity *identity, const struct report *imported)
{
    struct knowledge knowledge;
    knowledge_start(&knowledge, identity);
    if (imported)
        knowledge_add_report(&knowledge, imported, SOURCE_IMPORTED);
    knowledge_arrange(&knowledge);
    ask_everything(&knowledge, identity);
    knowledge_finish(&knowledge);
}
