/* C's arithmetic, comparison and logic over bare names: "2 * M * N", "M % TILE == 0 && TILE <= 256".
 *
 * The operators and their precedence are C's, with ?: and those on bits. Whole numbers divide as in C; one that
 * outgrows 64 bits becomes real. A name whose value is no number can only be compared with == and != to another, or to
 * a text in single or double quotes. `A < B < C` and `M ^ 2` are refused, since C would misread them. */
#pragma once

#include "base/error.h"
#include "format/expression_value.h"

struct expression;

#define AUTO_EXPRESSION AUTO(expression_auto_free) struct expression *

/* `names` ends with NULL, and may itself be NULL. Every error quotes the expression and gives the column. */
bool expression_parse(const char *text, const char *const *names, struct expression **out, struct error *err);
void expression_auto_free(struct expression **expression);

/* Whether `names[name]` occurs. */
bool expression_uses(const struct expression *expression, size_t name);
/* `values` has one for each name. Fails on a division by zero, on arithmetic with a text, and on a result that is not
 * a finite number. `&&`, `||` and `?:` skip what C would skip. */
bool expression_evaluate(const struct expression *expression, const struct expression_value *values, double *out,
                         struct error *err);
/* Parses and evaluates an expression that has no names. */
bool expression_constant(const char *text, double *out, struct error *err);

/* The length of the C identifier at the start of `text`; 0 if there is none. */
size_t expression_name_length(const char *text);
