#include "backend/ncu/ncu.h"
#include "backend/ncu/read/page.h"
#include "lib/unit.h"

#include <math.h>

TEST(rows_are_split_as_ncu_writes_them)
{
    struct error err;
    AUTO_NCU_PAGE page = {0};
    const char *text = "Title\n\"a\",\"\",\"say \"hi\"\"\r\n\n  stray\n\"short\",\n\"two\nlines\",\"x(\"a\",\"b\")\"";
    assert_true(ncu_page_open(&page, unit_text_file("page", text), &err));
    assert_true(ncu_page_next_row(&page));
    assert_int_equal(page.cells.count, 3);
    assert_string_equal(ncu_page_cell(&page, 2), "say \"hi\"");
    assert_true(ncu_page_next_row(&page));
    assert_string_equal(ncu_page_cell(&page, 0), "short");
    assert_string_equal(ncu_page_cell(&page, 1), "");
    assert_true(ncu_page_next_row(&page));
    assert_string_equal(ncu_page_cell(&page, 0), "two\nlines");
    AUTO_FREE char *joined = ncu_page_join(&page, 1, 2);
    assert_string_equal(joined, "x(\"a\",\"b\")");
    assert_false(ncu_page_next_row(&page));
    assert_true(ncu_page_finish(&page, &err));
}

TEST(a_separator_is_found_across_the_edge_of_a_chunk)
{
    for (int length = 4085; length < 4105; length++) {
        struct error err;
        AUTO_FREE char *text = xasprintf("\"%*s\",\"end\"\r\n", length, "");
        AUTO_NCU_PAGE page = {0};
        assert_true(ncu_page_open(&page, unit_text_file("page", text), &err) && ncu_page_next_row(&page));
        assert_int_equal(strlen(ncu_page_cell(&page, 0)), length);
        assert_string_equal(ncu_page_cell(&page, 1), "end");
    }
}

TEST(a_page_that_ends_inside_a_cell_is_an_error)
{
    struct error err;
    AUTO_NCU_PAGE page = {0};
    assert_true(ncu_page_open(&page, unit_text_file("page", "\"1\",\"14208"), &err));
    assert_false(ncu_page_next_row(&page) || ncu_page_finish(&page, &err));
    assert_contains(err.message, "cut short");
}

TEST(only_a_plain_number_is_a_value)
{
    assert_true(ncu_cell_number("22.60") == 22.6 && ncu_cell_number("7 (0: 3; 1: 4)") == 7);
    static const char *const others[] = {"", "-", "n/a", "nan", "inf", "1,420,832", "22,60", "(0: 3)", "8.6x"};
    for (size_t i = 0; i < ARRAY_SIZE(others); i++)
        assert_true(isnan(ncu_cell_number(others[i])));
}

TEST(the_drivers_policy_denies_only_ordinary_users)
{
    const char *restricted = "ModifyDeviceFiles: 1\nRmProfilingAdminOnly: 1\n";
    const char *ordinary = "CapPrm:\t0000000000200000\nCapEff:\t00000000a80425fb\n";
    assert_true(ncu_policy_denies_counters(restricted, ordinary, false));
    assert_false(ncu_policy_denies_counters(restricted, ordinary, true));
    assert_false(ncu_policy_denies_counters(restricted, "CapEff:\t0000000000200000\n", false));
    assert_false(ncu_policy_denies_counters("RmProfilingAdminOnly: 0\n", ordinary, false));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_split_as_ncu_writes_them),
        cmocka_unit_test(a_separator_is_found_across_the_edge_of_a_chunk),
        cmocka_unit_test(a_page_that_ends_inside_a_cell_is_an_error),
        cmocka_unit_test(only_a_plain_number_is_a_value),
        cmocka_unit_test(the_drivers_policy_denies_only_ordinary_users),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
