#include "output/comparison_output.h"

#include "output/comparison_words.h"
#include "output/words.h"
#include "terminal/escape.h"

static void write_sentences(FILE *stream, struct name_list sentences, struct arena *arena)
{
    for (size_t i = 0; i < sentences.count; i++)
        fprintf(stream, "\n%s\n", escape_markdown(sentences.names[i], arena));
}

static void write_row(FILE *stream, const struct difference *difference, struct arena *arena)
{
    const char *emphasis = change_fails(difference->change) ? "**" : "";
    fprintf(stream, "| %s%s%s | %s | %s | %s | %s |\n", emphasis, change_names[difference->change],
            emphasis, escape_markdown(difference->name, arena),
            escape_markdown(words_before(difference, arena), arena),
            escape_markdown(words_after(difference, arena), arena),
            escape_markdown(words_detail(difference, arena), arena));
}

static void write_advice(FILE *stream, const struct comparison *comparison, struct arena *arena)
{
    if (comparison->advice_count)
        fputs("\n### Changed advice\n", stream);
    for (size_t i = 0; i < comparison->advice_count; i++) {
        const struct advice_change *change = &comparison->advice[i];
        fprintf(stream, "\n%s\n\n```sh\n%s\n```\n",
                escape_markdown(words_advice_change(comparison, change, arena), arena),
                words_advice_repeat(comparison, change, arena));
    }
}

static void write_pair(FILE *stream, const struct comparison *comparison,
                       const struct adapter_comparison *pair)
{
    struct arena arena = {0};
    const struct identity *identity = &(pair->after ? pair->after : pair->before)->adapter.identity;
    fprintf(stream, "\n### %s\n\nDriver: %s\n",
            escape_markdown(words_pair(comparison, pair, &arena), &arena),
            escape_markdown(words_driver(identity, &arena), &arena));
    if (words_unpaired(pair))
        fprintf(stream, "\n**%s**\n", words_unpaired(pair));
    size_t rows = 0;
    for (const struct difference **row = rows_of(pair, &arena); *row; row++) {
        if ((*row)->change == CHANGE_EXCUSED)
            continue;
        if (!rows++)
            fputs("\n| Change | Trait | Baseline | Now | Detail |\n|---|---|---|---|---|\n",
                  stream);
        write_row(stream, *row, &arena);
    }
    write_sentences(stream, pair->notes, &arena);
    write_sentences(stream, words_excuses(pair, &arena), &arena);
    arena_finish(&arena);
}

void output_comparison_markdown(FILE *stream, const struct comparison *comparison,
                                const struct gate_result *result)
{
    struct arena arena = {0};
    fprintf(stream, "## gputraits check\n\n**%s**\n", escape_markdown(result->summary, &arena));
    write_sentences(stream, comparison->notes, &arena);
    write_advice(stream, comparison, &arena);
    for (size_t i = 0; i < comparison->adapter_count; i++)
        write_pair(stream, comparison, &comparison->adapters[i]);
    arena_finish(&arena);
}
