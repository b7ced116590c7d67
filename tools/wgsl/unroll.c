#include "unroll.h"

enum { MOST_TURNS = 64 };

static bool is_load_of(const struct node *value, const struct node *variable)
{
    return is(value, "Load") && operand(value, 1) == variable;
}

static bool is_literal(const struct node *value, unsigned wanted)
{
    if (is(value, "Bitcast"))
        return is_literal(operand(value, 1), wanted);
    return is(value, "Constant") && constant_of(value) == wanted;
}

static bool starts_at_zero(const struct node *header, const struct node *counter)
{
    const struct node *node = module_first();
    while (node->next->next != header)
        node = node->next;
    return is(node, "Store") && operand(node, 0) == counter && is_literal(operand(node, 1), 0) &&
           is(node->next, "Branch") && operand(node->next, 0) == header;
}

static bool only_steps_by_one(const struct node *merge, const struct node *counter)
{
    unsigned steps = 0;
    for (const struct node *node = merge; node != operand(merge, 0); node = node->next) {
        bool names_counter = false;
        for (size_t i = 0; i < node->word_count; i++)
            names_counter |= word(node, i)[0] == '%' && operand(node, i) == counter;
        if (!names_counter || is(node, "Load"))
            continue;
        if (!is(node, "Store") || node->block != operand(merge, 1))
            return false;
        const struct node *sum = operand(node, 1);
        if (!is(sum, "IAdd") || !is_load_of(operand(sum, 1), counter) ||
            !is_literal(operand(sum, 2), 1))
            return false;
        steps++;
    }
    return steps == 1;
}

unsigned unrolled_turns(const struct node *merge)
{
    /* With no `break` or `continue`, the merge and one branch name each of these blocks. */
    if (!equal(word(merge, 2), "Unroll") || operand(merge, 0)->uses != 2 ||
        operand(merge, 1)->uses != 2 || !is(merge->next, "Branch"))
        return 0;
    const struct node *load = operand(merge->next, 0)->next, *comparison = load->next;
    if (!is(load, "Load") || !is(comparison, "ULessThan") || operand(comparison, 1) != load ||
        !is(operand(comparison, 2), "Constant") || !is(comparison->next, "BranchConditional"))
        return 0;
    const struct node *counter = operand(load, 1);
    const unsigned turns = constant_of(operand(comparison, 2));
    const bool is_local = is(counter, "Variable") && counter->block;
    return is_local && turns <= MOST_TURNS && starts_at_zero(merge->block, counter) &&
                   only_steps_by_one(merge, counter)
               ? turns
               : 0;
}
