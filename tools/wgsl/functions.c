#include "functions.h"

#include "globals.h"
#include "gpu/wgsl_names.h"
#include "memory.h"
#include "operations.h"
#include "types.h"
#include "unroll.h"

/* The blocks that end the construct that is being written. Any may be null. */
struct exits {
    const struct node *end; /* reached by falling off it */
    const struct node *breaks, *continues;
};

static void write_from(struct body *body, struct node *block, struct exits exits);

static const char *take_operand(void *context, struct node *value)
{
    (void)context;
    return value_take(value);
}

static bool is_pointer(const struct node *value)
{
    return is(type_of(value), "TypePointer");
}

/* GLSL cannot pass a shared variable itself, so the call comes with a load of it. */
static const char *uniform_load_text(struct body *body, const struct node *call)
{
    struct node *load = operand(call, 2);
    if (!is(load, "Load") || !load->pending || !is(operand(load, 1), "Variable") ||
        !equal(word(operand(load, 1), 1), "Workgroup"))
        refuse("workgroupUniformLoad takes a shared variable that is not atomic");
    load->pending = false;
    return format("workgroupUniformLoad(&%s)", reference_text(body, operand(load, 1)));
}

static const char *call_text(struct body *body, const struct node *call)
{
    struct node *callee = operand(call, 1);
    if (equal(callee->name, "wgsl_workgroupUniformLoad"))
        return uniform_load_text(body, call);
    const char *name = function_text(callee);
    body->function->builtins |= callee->builtins;
    const char *arguments = builtin_list(callee->builtins, AS_ARGUMENTS);
    const struct node *parameter = callee->next;
    for (size_t i = 2; i < call->word_count; i++, parameter = parameter->next) {
        struct node *argument = operand(call, i);
        const bool is_reference = is_pointer(argument) && !argument->pending;
        arguments = format("%s%s%s,", arguments, parameter->written ? "&" : "",
                           is_reference ? reference_text(body, argument) : value_take(argument));
    }
    return format("%s(%s)", name, arguments);
}

static void write_instruction(struct body *body, struct node *node)
{
    if (is(node, "Phi") || memory_translate(body, node))
        return;
    if (is(node, "FunctionCall")) {
        const char *call = call_text(body, node);
        if (is(type_of(node), "TypeVoid"))
            body_statement(body, format("%s;", call));
        else
            body_evaluate(body, node, call);
        return;
    }
    const struct operation operation = {.node = node,
                                        .op = node->op,
                                        .first = 1,
                                        .text_of = take_operand,
                                        .builtins = &body->function->builtins};
    if (starts_with(node->op, "GroupNonUniform")) {
        body_settle(body);
        body_evaluate(body, node, operation_text(&operation));
    } else {
        body_define(body, node, operation_text(&operation));
    }
}

/* Each result of a Phi is a variable, which is set on the way to its block. */
static void set_phis(struct body *body, const struct node *from, const struct node *to)
{
    for (struct node *phi = to->next; is(phi, "Phi"); phi = phi->next) {
        if (!phi->text)
            body_variable(body, phi, type_of(phi));
        for (size_t i = 1; i < phi->word_count; i += 2) {
            if (operand(phi, i + 1) == from)
                body_statement(body, format("%s=%s;", phi->text, value_take(operand(phi, i))));
        }
    }
}

static void write_branch(struct body *body, const struct node *from, struct node *to,
                         struct exits exits)
{
    set_phis(body, from, to);
    write_from(body, to, exits);
}

static void write_arm(struct body *body, const char *opening, const struct node *from,
                      struct node *to, struct exits exits)
{
    const size_t opened = body_open(body, opening);
    write_branch(body, from, to, exits);
    body_close(body, opened);
}

static void write_if(struct body *body, const struct node *branch, struct exits exits)
{
    write_arm(body, format("if %s", value_take(operand(branch, 0))), branch->block,
              operand(branch, 1), exits);
    struct node *otherwise = operand(branch, 2);
    if (otherwise != exits.end || is(otherwise->next, "Phi"))
        write_arm(body, "else", branch->block, otherwise, exits);
}

static void write_switch(struct body *body, const struct node *branch, struct exits exits)
{
    exits.breaks = exits.end;
    const size_t opened = body_open(body, format("switch %s", value_take(operand(branch, 0))));
    /* The targets are words 1, 3, 5 and so on. The first is the default. */
    for (size_t i = 1; i < branch->word_count; i += 2) {
        const char *selectors = "";
        bool is_first = true;
        for (size_t j = 1; j < branch->word_count; j += 2) {
            if (operand(branch, j) != operand(branch, i))
                continue;
            is_first = is_first && j >= i;
            selectors = format("%s%s,", selectors, j == 1 ? "default" : word(branch, j - 1));
        }
        if (is_first)
            write_arm(body, format("case %s", selectors), branch->block, operand(branch, i), exits);
    }
    body_close(body, opened);
}

/* A branch with no merge of its own is a loop's test. */
static void write_test(struct body *body, const struct node *branch, struct exits exits)
{
    const char *condition = value_take(operand(branch, 0));
    if (!exits.breaks || operand(branch, 2) != exits.breaks || is(exits.breaks->next, "Phi"))
        refuse("the translator cannot follow one of its branches");
    if (!exits.continues) {
        body_statement(body, format("break if !%s;", condition));
        return;
    }
    if (!is(operand(branch, 0), "ConstantTrue"))
        body_statement(body, format("if !%s{break;}", condition));
    write_branch(body, branch->block, operand(branch, 1), exits);
}

static bool is_terminator(const struct node *node)
{
    return node->next->block != node->block;
}

static void write_terminator(struct body *body, const struct node *node, struct exits exits)
{
    if (is(node, "Branch"))
        write_branch(body, node->block, operand(node, 0), exits);
    else if (is(node, "BranchConditional"))
        write_test(body, node, exits);
    else if (is(node, "ReturnValue"))
        body_statement(body, format("return %s;", value_take(operand(node, 0))));
    else if (is(node, "Return"))
        body_statement(body, exits.end ? "return;" : "");
    else if (!is(node, "Unreachable"))
        refuse("the translator has no form for %s", node->op);
}

static void write_block(struct body *body, const struct node *block, struct exits exits)
{
    struct node *node = block->next;
    for (; !is_terminator(node) && !is(node, "SelectionMerge"); node = node->next)
        if (!is(node, "LoopMerge"))
            write_instruction(body, node);
    if (is_terminator(node)) {
        write_terminator(body, node, exits);
        return;
    }
    struct exits inner = exits;
    inner.end = operand(node, 0);
    if (is(node->next, "Switch"))
        write_switch(body, node->next, inner);
    else
        write_if(body, node->next, inner);
    write_from(body, operand(node, 0), exits);
}

static void write_unrolled(struct body *body, const struct node *merge, unsigned turns)
{
    const struct node *test = operand(merge->next, 0);
    while (!is(test, "BranchConditional"))
        test = test->next;
    for (unsigned turn = 0; turn < turns; turn++) {
        for (struct node *node = merge->next; node != operand(merge, 0); node = node->next)
            node->visited = false;
        const size_t opened = body_open(body, "");
        write_from(body, operand(test, 1), (struct exits){.end = merge->block});
        body_close(body, opened);
    }
}

static void write_loop(struct body *body, const struct node *merge)
{
    const struct node *header = merge->block;
    struct node *after = operand(merge, 0), *step = operand(merge, 1);
    if (is(header->next, "Phi"))
        refuse("the translator takes only SPIR-V that has not been optimised");
    const size_t loop = body_open(body, "loop");
    write_block(body, header, (struct exits){.end = step, .breaks = after, .continues = step});
    if (!is(step->next, "Branch") || operand(step->next, 0) != header) {
        const size_t continuing = body_open(body, "continuing");
        write_from(body, step, (struct exits){.end = header, .breaks = after});
        body_close(body, continuing);
    }
    body_close(body, loop);
}

static void write_from(struct body *body, struct node *block, struct exits exits)
{
    if (block == exits.end)
        return;
    if (block == exits.breaks || block == exits.continues) {
        body_statement(body, block == exits.breaks ? "break;" : "continue;");
        return;
    }
    if (block->visited)
        refuse("WGSL cannot reach a block by two ways, as when a case falls through");
    block->visited = true;
    const struct node *node = block->next;
    while (!is_terminator(node) && !is(node, "LoopMerge"))
        node = node->next;
    if (!is(node, "LoopMerge")) {
        write_block(body, block, exits);
        return;
    }
    const unsigned turns = unrolled_turns(node);
    if (turns)
        write_unrolled(body, node, turns);
    else
        write_loop(body, node);
    write_from(body, operand(node, 0), exits);
}

/* The definition from the first parameter on. */
static const char *definition_text(struct node *function, enum builtin_list form)
{
    struct body *body = allocate(1, sizeof *body);
    body->function = function;
    body->variables = body->statements = "";
    const char *parameters = "";
    struct node *node = function->next;
    for (; is(node, "FunctionParameter"); node = node->next) {
        const char *name = body_name(body);
        const char *type = type_text(is_pointer(node) ? operand(type_of(node), 1) : type_of(node));
        node->text = node->written ? format("(*%s)", name) : name;
        parameters =
            format(node->written ? "%s%s:ptr<function,%s>," : "%s%s:%s,", parameters, name, type);
    }
    write_from(body, node, (struct exits){0});
    struct node *result = type_of(function);
    return format("(%s%s)%s{%s%s}", builtin_list(function->builtins, form), parameters,
                  is(result, "TypeVoid") ? "" : format("->%s", type_text(result)), body->variables,
                  body->statements);
}

const char *function_text(struct node *function)
{
    if (imported_name(function)) {
        needs.library = true;
        return imported_name(function);
    }
    if (!function->text) {
        function->text = is_exported(function->name) ? function->name : global_name();
        declare(format("fn %s%s", function->text, definition_text(function, AS_PARAMETERS)));
    }
    return function->text;
}

void declare_entry_point(struct node *function)
{
    declare(format("@compute@workgroup_size(" WGSL_CONSTANT_PREFIX "0," WGSL_CONSTANT_PREFIX
                   "1," WGSL_CONSTANT_PREFIX "2)fn " WGSL_ENTRY_POINT "%s",
                   definition_text(function, AS_ENTRY_PARAMETERS)));
}
