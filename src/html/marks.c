#include "html/pieces.h"

#include "output/words.h"
#include "report/names.h"

#include <string.h>

static void write_mark(struct html *html, const char *tone, const char *word)
{
    html_print(html, "<span class=\"mark %s\">%s</span>", tone, word);
}

void html_answer(struct html *html, enum answer answer)
{
    static const char *const tones[] = {
        [ANSWER_UNKNOWN] = "doubt", [ANSWER_NO] = "bad", [ANSWER_YES] = "good"};
    write_mark(html, tones[answer], answer_names[answer]);
}

void html_status(struct html *html, enum trait_status status)
{
    static const char *const tones[] = {[TRAIT_INCONCLUSIVE] = "doubt",
                                        [TRAIT_HOLDS] = "good",
                                        [TRAIT_VIOLATED] = "bad",
                                        [TRAIT_ERROR] = "bad"};
    write_mark(html, tones[status] ? tones[status] : "plain", trait_status_names[status]);
}

void html_figure(struct html *html, double value, const char *unit)
{
    html_print(html, "%s", words_number(value, &html->arena));
    if (unit)
        html_print(html, " <span class=\"unit\">%s</span>", unit);
}

void html_family(struct html *html, const struct family *family)
{
    html_print(html, "<b>%s</b>: %s", family ? family->name : "others",
               family ? family->summary : "from another version of gputraits");
}

void html_name(struct html *html, const char *name)
{
    for (size_t length; name[length = strcspn(name, "._")]; name += length + 1)
        html_print(html, "%s<wbr>", arena_prefix(&html->arena, name, length + 1));
    html_print(html, "%s", name);
}

void html_begin_cell(struct html *html, const char *heading, bool differs)
{
    html_print(html,
               differs ? "<td data-heading=\"%s\" class=\"split\">" : "<td data-heading=\"%s\">",
               heading);
}
