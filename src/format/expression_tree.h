/* What the parser of expressions leaves for their evaluation. */
#pragma once

#include "base/error.h"
#include "format/expression_value.h"

enum operation {
    OPERATION_CONSTANT,
    OPERATION_NAME,
    OPERATION_CHOOSE,
    OPERATION_OR,
    OPERATION_AND,
    OPERATION_EQUAL,
    OPERATION_UNEQUAL,
    OPERATION_LESS,
    OPERATION_AT_MOST,
    OPERATION_GREATER,
    OPERATION_AT_LEAST,
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_MULTIPLY,
    OPERATION_DIVIDE,
    /* From here on, only whole numbers will do. */
    OPERATION_REMAINDER,
    OPERATION_BIT_OR,
    OPERATION_BIT_XOR,
    OPERATION_BIT_AND,
    OPERATION_SHIFT_LEFT,
    OPERATION_SHIFT_RIGHT,
};

struct expression_node {
    enum operation operation;
    size_t offset;      /* in the text */
    size_t operands[3]; /* indexes of nodes; for OPERATION_NAME, the index of the name */
    struct expression_value constant;
};

struct expression {
    char *text;
    char *pieces; /* a copy of the text, cut where a quoted text ends */
    VECTOR(struct expression_node) nodes;
    size_t root;
};

#define fail_at(expression, offset, err, ...)                                                                          \
    (error_set((err), ERROR_INPUT, __VA_ARGS__),                                                                       \
     fail_within((err), "\"%.500s\", column %zu", (expression)->text, (size_t)(offset) + 1))
