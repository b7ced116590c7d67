#include "advice/grade.h"

#include "advice/key.h"
#include "report/names.h"

#include <string.h>

const char *const basis_names[] = {
    [BASIS_VERSION] = "version",
    [BASIS_CROWD] = "crowd",
    [BASIS_FAMILY] = "family",
    [BASIS_PUBLISHED] = "published",
};

enum answer grade_answer(enum grade grade)
{
    return grade == GRADE_YES ? ANSWER_YES : grade == GRADE_NO ? ANSWER_NO : ANSWER_UNKNOWN;
}

const char *grade_outlook(enum grade grade)
{
    return grade == GRADE_LIKELY ? "likely" : grade == GRADE_UNLIKELY ? "unlikely" : NULL;
}

bool acceptance_read(const char *list, const char *option, struct acceptance *accept,
                     struct error *error)
{
    struct arena arena = {0};
    bool ok = true;
    *accept = (struct acceptance){0};
    while (ok && list && *(list += strspn(list, ", "))) {
        const size_t length = strcspn(list, ", ");
        const char *word = key_fold(arena_prefix(&arena, list, length), &arena);
        const int named = name_index(basis_names, ARRAY_LENGTH(basis_names), word);
        const bool all = strcmp(word, "likely") == 0;
        for (int basis = BASIS_VERSION; basis <= BASIS_PUBLISHED; basis++)
            accept->bases[basis] |= all || basis == named;
        if (!all && named < 0)
            ok = FAIL(error, ERROR_INPUT,
                      "%s takes any of version, crowd, family and published, or likely for all "
                      "four, not '%s'",
                      option, word);
        list += length;
    }
    arena_finish(&arena);
    return ok;
}
