#include "format/expression.h"
#include "fuzz.h"

#include <math.h>
#include <string.h>

/* The input is an expression over A and B, and on the next two lines their values. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FREE char *text = xstrndup((const char *)data, size);
    char *rest = text;
    const char *source = strsep(&rest, "\n");
    const char *first = strsep(&rest, "\n");
    const struct expression_value values[] = {expression_value_of(first ? first : "7"),
                                              expression_value_of(rest ? rest : "0")};
    struct error err;
    double value = NAN;
    AUTO_EXPRESSION expression = NULL;
    if (expression_parse(source, (const char *[]){"A", "B", NULL}, &expression, &err) &&
        expression_evaluate(expression, values, &value, &err))
        FUZZ_REQUIRE(isfinite(value));
    else
        FUZZ_REQUIRE(strstr(err.message, ", column "));
    return 0;
}
