#include "cli/names.h"

#include "advice/advice.h"
#include "cli/command.h"
#include "cmdline/complete.h"
#include "cmdline/suggest.h"
#include "probes/catalogue.h"

#include <string.h>

typedef void name_visitor(void *context, const char *name, const char *meaning);

static void each_name(unsigned kinds, name_visitor *visit, void *context)
{
    const struct advice *advice;
    for (size_t i = 0; kinds & NAMES_ADVICE && (advice = advice_at(i)); i++)
        visit(context, advice->name, advice->question);
    const struct family *family;
    for (size_t i = 0; (family = catalogue_at(i)); i++) {
        if (kinds & NAMES_FAMILIES)
            visit(context, family->name, family->summary);
        for (size_t j = 0; kinds & NAMES_TRAITS && j < family->trait_count; j++)
            visit(context, family->traits[j].name, family->traits[j].title);
    }
}

static void suggest(void *suggestion, const char *name, const char *meaning)
{
    (void)meaning;
    suggestion_offer(suggestion, name);
}

bool names_check(const char *name, enum name_kinds kinds, struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    each_name(kinds, suggest, &suggestion);
    if (suggestion.best && strcmp(suggestion.best, name) == 0)
        return true;
    error_set(error, ERROR_INPUT, "no advice%s or trait is called '%s'",
              kinds & NAMES_FAMILIES ? ", family" : "", name);
    suggestion_append(&suggestion, "", "'gputraits traits' lists them", error);
    return false;
}

static void offer(void *completion, const char *name, const char *meaning)
{
    completion_offer(completion, name, meaning);
}

bool names_offer(const struct completion *completion, const struct command *command,
                 unsigned option)
{
    for (size_t i = 0; option == OPTION_FORMAT && i < command->format_count; i++)
        completion_offer(completion, command->formats[i], NULL);
    const unsigned kinds = option == OPTION_ONLY        ? NAMES_ADVICE | NAMES_FAMILIES
                           : option == OPTION_TRAITS    ? NAMES_FAMILIES | NAMES_TRAITS
                           : option != OPTION_NONE      ? 0
                           : command == &traits_command ? NAMES_ALL
                           : command == &query_command  ? NAMES_ASKABLE
                                                        : 0;
    each_name(kinds, offer, (void *)completion);
    return kinds != 0;
}
