#include "cli/command.h"
#include "cli/names.h"
#include "output/glossary.h"

static int run(const struct arguments *arguments, struct error *error)
{
    const char *name = arguments->operands[0];
    if (name && !names_check(name, NAMES_ALL, error))
        return (int)error->code;
    if (arguments->options[OPTION_JSON].given)
        output_glossary_json(stdout, name);
    else
        output_glossary_text(stdout, name);
    return 0;
}

const struct command traits_command = {
    .name = "traits",
    .operands = "[NAME]",
    .max_operands = 1,
    .summary = "Say what each trait and each advice means",
    .description = "Says what each trait and each advice means. NAME picks one trait, one family, "
                   "or one advice with the traits that it needs.",
    .options = {OPTION_JSON},
    .examples = {{"traits persistent_threads", "What a yes rests on."},
                 {"traits loop", "The traits of one family."}},
    .run = run,
};
