#include "lib/unit.h"

#include "base/dialect.h"
#include "base/memory.h"

TEST(flags_become_words_but_quotations_stay)
{
    static const char *const rows[][2] = {
        {"--kernel-name k matched nothing; raise --warm-up.", "KERNEL_NAME k matched nothing; raise --warm-up."},
        {"use --replay-mode range (--kernel-name k)", "use COLLECTOR_ARGS --replay-mode range (KERNEL_NAME k)"},
        {"set KERNEL_NAME k (--kernel-name k)", NULL},
        {"it said \"bad --kernel-name\" to `gen --replay-mode x`", NULL},
        {"--kernel-names, a--kernel-name, --kernel-name=k, --", NULL},
        {"the step failed\nusage: gen --kernel-name NAME", NULL},
    };
    dialect_add("kernel-name", "KERNEL_NAME");
    dialect_add("kernel-name", "COLLECTOR_ARGS --kernel-name");
    dialect_add("replay-mode", "COLLECTOR_ARGS --replay-mode");
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        AUTO_FREE char *once = dialect_apply(rows[i][0]);
        AUTO_FREE char *twice = dialect_apply(once);
        assert_string_equal(once, rows[i][1] ? rows[i][1] : rows[i][0]);
        assert_string_equal(twice, once);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(flags_become_words_but_quotations_stay)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
