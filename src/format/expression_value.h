/* What a name in an expression stands for. */
#pragma once

#include <stdint.h>

struct expression_value {
    enum { EXPRESSION_WHOLE, EXPRESSION_REAL, EXPRESSION_TEXT } kind;
    int64_t whole;
    double real;      /* the number, whole or not */
    const char *text; /* borrowed; only for EXPRESSION_TEXT */
};

static inline struct expression_value expression_whole(int64_t number)
{
    return (struct expression_value){.kind = EXPRESSION_WHOLE, .whole = number, .real = (double)number};
}

/* A decimal or hexadecimal number, or else the text itself. */
struct expression_value expression_value_of(const char *text);
