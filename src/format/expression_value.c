#include "format/expression_value.h"

#include "format/number.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct expression_value expression_value_of(const char *text)
{
    char *end = NULL;
    errno = 0;
    long long whole = strtoll(text, &end, text[0] == '0' && tolower((unsigned char)text[1]) == 'x' ? 16 : 10);
    if (end > text && !*end && !errno && !isspace((unsigned char)*text))
        return expression_whole(whole);
    double real = number_parse(text, strlen(text));
    if (isfinite(real))
        return (struct expression_value){.kind = EXPRESSION_REAL, .real = real};
    return (struct expression_value){.kind = EXPRESSION_TEXT, .text = text};
}
