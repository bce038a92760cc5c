/* Names, numbers, widths and escapes. */
#include "lib/unit.h"

#include "base/figure.h"
#include "output/escape.h"
#include "output/page/width.h"
#include "profile/kernel_name.h"

#include <math.h>

TEST(names_lose_only_what_a_rebuild_changes)
{
    static const char *const rows[][4] = {
        /* name, stable, qualified, bare */
        {"Add_0123456789abcdef0123456789abcdef_0", "Add_0", "Add_0", "Add"},
        {"matmul.constprop.0", "matmul", "matmul", "matmul"},
        {"f(float*) [clone .kd]", "f(float*)", "f", "f"},
        {"unsigned int ns::f<std::pair<int, int> >(int)", "unsigned int ns::f<std::pair<int, int> >(int)",
         "ns::f<std::pair<int, int> >", "ns::f"},
        {"(anonymous namespace)::f(int)", "(anonymous namespace)::f(int)", "(anonymous namespace)::f",
         "(anonymous namespace)::f"},
        {"_Z10add_customPhS_S_", "_Z10add_customPhS_S_", "add_custom", "add_custom"},
        {"_ZN2ns4kernIfEEvPT_", "_ZN2ns4kernIfEEvPT_", "ns::kern<float>", "ns::kern"},
        {"_Z99short", "_Z99short", "_Z99short", "_Z99short"},
        {"gemm_128_decade", "gemm_128_decade", "gemm_128_decade", "gemm_128_decade"},
        {"my program", "my program", "my program", "my program"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        AUTO_FREE char *stable = kernel_name_stable(rows[i][0]);
        AUTO_FREE char *qualified = kernel_name_qualified(rows[i][0]);
        AUTO_FREE char *bare = kernel_name_bare(rows[i][0]);
        assert_string_equal(stable, rows[i][1]);
        assert_string_equal(qualified, rows[i][2]);
        assert_string_equal(bare, rows[i][3]);
    }
}

TEST(figures_keep_their_size_and_never_show_absence_as_zero)
{
    assert_string_equal(figure_exact(22122.779297, "us").text, "22122.779297 us");
    assert_string_equal(figure_exact(-1048576, "count").text, "-1,048,576");
    assert_string_equal(figure_rounded(22122.779297, "us").text, "22,123 us");
    assert_string_equal(figure_rounded(0.0123456, NULL).text, "0.01235");
    assert_string_equal(figure_rounded(99.96, "%").text, "100%");
    assert_string_equal(figure_rounded(NAN, "us").text, "-");
    assert_string_equal(figure_change(0.0004).text, "+0.0004%");
    assert_string_equal(figure_plain(NAN).text, "");
}

TEST(wide_characters_take_two_columns_and_are_never_split)
{
    assert_int_equal(width_of("a算子e\xCC\x81"), 6);
    assert_int_equal(width_of("✅\xFF"), 3);
    assert_int_equal(width_prefix("a算子", 4), 4);
    assert_string_equal(width_suffix("算子b", 4), "子b");
}

static void assert_escaped(void (*escape)(struct strbuf *, const char *), const char *text, const char *expected)
{
    AUTO_STRBUF out = {0};
    escape(&out, text);
    assert_string_equal(strbuf_text(&out), expected);
}

TEST(text_stays_text)
{
    assert_escaped(escape_markdown, "a_b _c_ [x](http://y) <b>|", "a_b \\_c\\_ \\[x\\](http\\://y) \\<b\\>\\|");
    assert_escaped(escape_markdown, "/merge @all\n#1", "\\/merge @<!-- -->all\\\\x0a\\#<!-- -->1");
    assert_escaped(escape_markdown_code, "f<int>", "`f<int>`");
    assert_escaped(escape_markdown_code, "a`|*", "a\\`\\|\\*");
    assert_escaped(escape_xml, "<\"\033\xFF\xEF\xBF\xBF", "&#60;&#34;\\x1b\\xff\xEF\xBF\xBD");
    assert_escaped(escape_csv, "\t=A1,\"x\"", "\"' =A1,\"\"x\"\"\"");
    assert_escaped(escape_csv, "a-b", "a-b");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_lose_only_what_a_rebuild_changes),
        cmocka_unit_test(figures_keep_their_size_and_never_show_absence_as_zero),
        cmocka_unit_test(wide_characters_take_two_columns_and_are_never_split),
        cmocka_unit_test(text_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
