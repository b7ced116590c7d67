#include "body.h"

#include "globals.h"
#include "types.h"

const char *body_name(struct body *body)
{
    return format("v%u", body->names++);
}

void body_variable(struct body *body, struct node *variable, struct node *type)
{
    variable->text = body_name(body);
    body->variables = format("%svar %s:%s;", body->variables, variable->text, type_text(type));
}

const char *value_take(struct node *value)
{
    value->pending = false;
    return value->text ? value->text : constant_text(value);
}

static void give_name(struct body *body, struct node *value)
{
    const char *name = body_name(body);
    body->statements = format("%slet %s=%s;", body->statements, name, value->text);
    value->text = name;
    value->pending = false;
}

void body_defer(struct body *body, struct node *value, const char *text)
{
    if (body->value_count == BODY_MOST_VALUES)
        refuse("one of its functions is too long for the translator");
    body->values[body->value_count++] = value;
    value->text = text;
    value->pending = true;
}

void body_define(struct body *body, struct node *value, const char *text)
{
    body_defer(body, value, text);
    value->pending = value->uses > 0;
    if (value->uses > 1 || value->leaves_block)
        give_name(body, value);
}

void body_evaluate(struct body *body, struct node *value, const char *text)
{
    body_settle(body);
    body_defer(body, value, text);
    give_name(body, value);
}

void body_settle(struct body *body)
{
    for (size_t i = 0; i < body->value_count; i++)
        if (body->values[i]->pending)
            give_name(body, body->values[i]);
}

void body_statement(struct body *body, const char *text)
{
    body_settle(body);
    body->statements = format("%s%s", body->statements, text);
}

size_t body_open(struct body *body, const char *opening)
{
    body_statement(body, format("%s{", opening));
    return body->value_count;
}

void body_close(struct body *body, size_t opened)
{
    body_statement(body, "}");
    while (body->value_count > opened)
        body->values[--body->value_count]->text = NULL;
}
