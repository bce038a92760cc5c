#include "lib/unit.h"

#include "base/strbuf.h"
#include "format/expression.h"

static bool evaluate(const char *text, double *out, struct error *err)
{
    const struct expression_value values[] = {expression_value_of("4096"), expression_value_of("0"),
                                              expression_value_of("fp16")};
    AUTO_EXPRESSION expression = NULL;
    return expression_parse(text, (const char *[]){"M", "ZERO", "TYPE", NULL}, &expression, err) &&
           expression_evaluate(expression, values, out, err);
}

TEST(values_are_those_of_c)
{
    const struct {
        const char *text;
        double value;
    } rows[] = {
        {"2 * M * M * M", 137438953472.0},
        {"1 + 2 * 3 - 4 - 1", 2},
        {"7 / 2 + -7 / 2 + -7 % 4", -3},
        {"7 / 2.0 + 1e1 + .5", 14},
        {"1 << 4 + 1", 32},
        {"0x1e+1", 31},
        {"(M & M - 1) == 0", 1},
        {"6 & 3 ^ 1 | 8", 11},
        {"~5 + !5 + !ZERO", -5},
        {"1 < 2 == 2 >= 2", 1},
        {"1 || 0 && 0", 1},
        {"ZERO && M / ZERO", 0},
        {"ZERO ? M / ZERO : M > 1 ? 2 : 3", 2},
        {"(TYPE == 'fp16' ? 2 : 4) * M + (TYPE != \"fp16\") + (TYPE == 0)", 8192},
        {"M * M * M * M * M * M", 0x1p72},
        {"9007199254740993 > 9007199254740992", 1},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct error err;
        double value = 0;
        if (!evaluate(rows[i].text, &value, &err) || value != rows[i].value)
            assert_string_equal(rows[i].text, "an expression with the listed value");
    }
}

TEST(an_error_names_its_place)
{
    const char *const rows[][2] = {
        {"M * N", "\"M * N\", column 5: unknown name N; the names are M, ZERO, TYPE"},
        {"M % ZERO", "column 3: division by zero"},
        {"1.0 / ZERO", "column 5: division by zero"},
        {"2 * TYPE", "column 5: fp16 is not a number"},
        {"(M + 1", "column 7: expected )"},
        {"M = 1", "write =="},
        {"@M@ * 2", "with no @"},
        {"", "column 1: expected a number"},
        {"4k", "4k is not a number"},
        {"010", "octal"},
        {"16 <= M + 1 <= 64", "column 13: comparisons do not chain"},
        {"2 * M^3", "column 6: ^ is not a power"},
        {"1.5 % 2", "whole numbers"},
        {"1 << 64", "0 to 62"},
        {"1e300 * 1e300", "too large"},
        {"TYPE == 'a", "never closed"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct error err;
        double value = 0;
        assert_false(evaluate(rows[i][0], &value, &err));
        assert_contains(err.message, rows[i][1]);
    }
}

TEST(no_length_overflows_the_stack)
{
    const char *const pieces[] = {"(", "-", "1+", "1?1:"};
    for (size_t i = 0; i < ARRAY_SIZE(pieces); i++) {
        AUTO_STRBUF text = {0};
        for (int copy = 0; copy < 100000; copy++)
            strbuf_add(&text, pieces[i]);
        struct error err;
        double value = 0;
        assert_false(expression_constant(text.data, &value, &err));
        assert_contains(err.message, "more than");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_those_of_c),
        cmocka_unit_test(an_error_names_its_place),
        cmocka_unit_test(no_length_overflows_the_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
