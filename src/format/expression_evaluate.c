#include "base/text.h"
#include "format/expression.h"
#include "format/expression_tree.h"

#include <math.h>

struct evaluation {
    const struct expression *tree;
    const struct expression_value *values;
    struct error *err;
};

/* False if the result does not fit. The divisor is not 0, and a shift is by 0 to 62. */
static bool on_whole_numbers(enum operation operation, int64_t left, int64_t right, int64_t *out)
{
    switch (operation) {
    case OPERATION_ADD:
        return !__builtin_add_overflow(left, right, out);
    case OPERATION_SUBTRACT:
        return !__builtin_sub_overflow(left, right, out);
    case OPERATION_MULTIPLY:
        return !__builtin_mul_overflow(left, right, out);
    case OPERATION_SHIFT_LEFT:
        return !__builtin_mul_overflow(left, (int64_t)1 << right, out);
    case OPERATION_DIVIDE:
        if (right == -1)
            return !__builtin_sub_overflow(0, left, out);
        *out = left / right;
        return true;
    case OPERATION_REMAINDER:
        *out = right == -1 ? 0 : left % right;
        return true;
    case OPERATION_SHIFT_RIGHT:
        *out = left >> right;
        return true;
    default:
        *out = operation == OPERATION_BIT_OR    ? left | right
               : operation == OPERATION_BIT_AND ? left & right
                                                : left ^ right;
        return true;
    }
}

static double on_reals(enum operation operation, double left, double right)
{
    switch (operation) {
    case OPERATION_ADD:
        return left + right;
    case OPERATION_SUBTRACT:
        return left - right;
    case OPERATION_MULTIPLY:
        return left * right;
    case OPERATION_DIVIDE:
        return left / right;
    default:
        return ldexp(left, (int)right);
    }
}

static bool calculate(const struct evaluation *run, const struct expression_node *node, struct expression_value left,
                      struct expression_value right, struct expression_value *out)
{
    enum operation operation = node->operation;
    bool whole = left.kind == EXPRESSION_WHOLE && right.kind == EXPRESSION_WHOLE;
    if (operation >= OPERATION_REMAINDER && !whole)
        return fail_at(run->tree, node->offset, run->err, "this operator needs whole numbers");
    if ((operation == OPERATION_DIVIDE || operation == OPERATION_REMAINDER) && right.real == 0)
        return fail_at(run->tree, node->offset, run->err, "division by zero");
    if (operation >= OPERATION_SHIFT_LEFT && (right.whole < 0 || right.whole > 62))
        return fail_at(run->tree, node->offset, run->err, "a shift must be by 0 to 62 bits");
    int64_t exact = 0;
    if (whole && on_whole_numbers(operation, left.whole, right.whole, &exact))
        *out = expression_whole(exact);
    else
        *out = (struct expression_value){.kind = EXPRESSION_REAL, .real = on_reals(operation, left.real, right.real)};
    return isfinite(out->real) || fail_at(run->tree, node->offset, run->err, "the result is too large");
}

static bool holds(enum operation operation, struct expression_value left, struct expression_value right)
{
    int order = (left.real > right.real) - (left.real < right.real);
    if (left.kind == EXPRESSION_TEXT || right.kind == EXPRESSION_TEXT)
        order = !text_equal(left.text, right.text);
    else if (left.kind == EXPRESSION_WHOLE && right.kind == EXPRESSION_WHOLE)
        order = (left.whole > right.whole) - (left.whole < right.whole);
    if (order == 0)
        return operation == OPERATION_EQUAL || operation == OPERATION_AT_MOST || operation == OPERATION_AT_LEAST;
    if (order < 0)
        return operation == OPERATION_UNEQUAL || operation == OPERATION_AT_MOST || operation == OPERATION_LESS;
    return operation == OPERATION_UNEQUAL || operation == OPERATION_AT_LEAST || operation == OPERATION_GREATER;
}

static bool evaluate(const struct evaluation *run, size_t index, struct expression_value *out);

static bool evaluate_number(const struct evaluation *run, size_t index, struct expression_value *out)
{
    if (!evaluate(run, index, out))
        return false;
    return out->kind != EXPRESSION_TEXT || fail_at(run->tree, run->tree->nodes.items[index].offset, run->err,
                                                   "%.100s is not a number; only == and != take a text", out->text);
}

static bool evaluate_logic(const struct evaluation *run, const struct expression_node *node,
                           struct expression_value *out)
{
    if (!evaluate_number(run, node->operands[0], out))
        return false;
    bool first = out->real != 0;
    if (node->operation == OPERATION_CHOOSE)
        return evaluate(run, node->operands[first ? 1 : 2], out);
    if (first == (node->operation == OPERATION_AND) && !evaluate_number(run, node->operands[1], out))
        return false;
    *out = expression_whole(out->real != 0);
    return true;
}

static bool evaluate(const struct evaluation *run, size_t index, struct expression_value *out)
{
    const struct expression_node *node = &run->tree->nodes.items[index];
    if (node->operation <= OPERATION_NAME) {
        *out = node->operation == OPERATION_NAME ? run->values[node->operands[0]] : node->constant;
        return true;
    }
    if (node->operation <= OPERATION_AND)
        return evaluate_logic(run, node, out);
    __typeof__(evaluate) *operand = node->operation <= OPERATION_UNEQUAL ? evaluate : evaluate_number;
    struct expression_value left = {0};
    struct expression_value right = {0};
    if (!operand(run, node->operands[0], &left) || !operand(run, node->operands[1], &right))
        return false;
    if (node->operation > OPERATION_AT_LEAST)
        return calculate(run, node, left, right, out);
    *out = expression_whole(holds(node->operation, left, right));
    return true;
}

bool expression_evaluate(const struct expression *expression, const struct expression_value *values, double *out,
                         struct error *err)
{
    struct expression_value value = {0};
    if (!evaluate_number(&(struct evaluation){expression, values, err}, expression->root, &value))
        return false;
    *out = value.real;
    return true;
}
