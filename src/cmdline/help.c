#include "cmdline/help.h"

#include "terminal/terminal.h"
#include "text/text.h"

enum { COMMAND_WIDTH = 19, OPTION_WIDTH = 25 };

const char *help_usage(const struct program *program, const struct command *command,
                       struct arena *arena)
{
    const char *name = command ? command->name : program->usual_command ? "[COMMAND]" : "COMMAND";
    const char *operands = command ? command->operands : NULL;
    if (command && command->main_option) {
        const struct option_spec *spec = &program->options[command->main_option];
        name = arena_format(arena, "%s --%s %s", name, spec->name, spec->value);
    }
    return arena_format(arena, "%s %s [OPTION...]%s%s", program->name, name, operands ? " " : "",
                        operands ? operands : "");
}

const char *help_option_term(const struct option_spec *spec, struct arena *arena)
{
    return arena_format(arena, "%s--%s %s",
                        spec->letter ? arena_format(arena, "-%c, ", spec->letter) : "    ",
                        spec->name, spec->value ? spec->value : "");
}

const char *help_option_meaning(const struct option_spec *spec, struct arena *arena)
{
    return spec->choices ? arena_format(arena, "%s One of: %s.", spec->help,
                                        text_list(spec->choices, spec->choice_count, arena))
                         : spec->help;
}

static void print_entry(const struct terminal *terminal, int width, const char *term,
                        const char *meaning)
{
    terminal_cell(terminal, STYLE_PLAIN, 2, "");
    terminal_cell(terminal, STYLE_PLAIN, width, term);
    terminal_wrap(terminal, STYLE_PLAIN, 2 + width, meaning);
}

static void print_option(const struct terminal *terminal, const struct option_spec *spec)
{
    struct arena arena = {0};
    print_entry(terminal, OPTION_WIDTH, help_option_term(spec, &arena),
                help_option_meaning(spec, &arena));
    arena_finish(&arena);
}

static void print_options(const struct program *program, const struct terminal *terminal,
                          const struct command *command)
{
    terminal_heading(terminal, "Options");
    for (size_t i = 0; command && command->options[i]; i++)
        if (!command_takes(program, NULL, command->options[i]))
            print_option(terminal, &program->options[command->options[i]]);
    for (unsigned id = 1; id < program->option_count; id++)
        if (command_takes(program, NULL, id))
            print_option(terminal, &program->options[id]);
}

static void print_example(const struct program *program, const struct terminal *terminal,
                          const struct example *example)
{
    terminal_print(terminal, STYLE_PLAIN, "  %s %s", program->name, example->line);
    terminal_end_line(terminal);
    terminal_paragraph(terminal, STYLE_DIM, 6, example->purpose);
}

void help_overview(const struct program *program, FILE *stream, const char *group)
{
    enum { EXAMPLE_COUNT = 4 };
    const struct terminal terminal = terminal_for(stream);
    struct arena arena = {0};
    terminal_lines(&terminal, STYLE_PLAIN, 0,
                   arena_format(&arena, "Usage: %s\n\n%s '%s COMMAND --help' describes a command.",
                                help_usage(program, NULL, &arena), program->purpose,
                                program->name));
    arena_finish(&arena);
    terminal_heading(&terminal, "Commands");
    const struct command *command;
    for (size_t i = 0; (command = program->commands[i]); i++)
        if (command_is_listed(command, group))
            print_entry(&terminal, COMMAND_WIDTH, command->name, command->summary);
    print_options(program, &terminal, program->usual_command);
    terminal_heading(&terminal, "Examples");
    for (size_t i = 0, shown = 0; shown < EXAMPLE_COUNT && (command = program->commands[i]); i++)
        if (command_is_listed(command, group) && command->examples[0].line) {
            print_example(program, &terminal, command->examples);
            shown++;
        }
}

void help_command(const struct program *program, FILE *stream, const struct command *command)
{
    const struct terminal terminal = terminal_for(stream);
    struct arena arena = {0};
    fprintf(stream, "Usage: %s\n\n", help_usage(program, command, &arena));
    arena_finish(&arena);
    const char *description = command->description ? command->description : command->summary;
    terminal_paragraph(&terminal, STYLE_PLAIN, 0, description ? description : "For internal use.");
    print_options(program, &terminal, command);
    if (command->examples[0].line)
        terminal_heading(&terminal, "Examples");
    for (const struct example *example = command->examples; example->line; example++)
        print_example(program, &terminal, example);
}
