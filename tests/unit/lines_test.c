#include "lib/unit.h"

#include "format/lines.h"

static struct lines *open_padded(size_t padding, const char *rest)
{
    AUTO_FREE char *text = xasprintf("%*s%s", (int)padding, "", rest);
    struct error err;
    struct lines *lines = NULL;
    assert_true(lines_open(unit_text_file("log", text), &lines, &err));
    return lines;
}

TEST(lines_are_whole_wherever_a_read_ends)
{
    const char rest[] = "\r\none\r\n\n[two]\nlast[";
    for (size_t edge = 0; edge < sizeof(rest); edge++) {
        size_t padding = LINES_READ_BYTES - edge;
        AUTO_LINES lines = open_padded(padding, rest);
        struct line line;
        assert_true(lines_next(lines, &line) && line.length == padding);
        const char *const expected[] = {"one", "", "[two]", "last["};
        for (size_t i = 0; i < ARRAY_SIZE(expected); i++) {
            assert_true(lines_next(lines, &line));
            assert_string_equal(line.text, expected[i]);
        }
        assert_false(lines_next(lines, &line));

        AUTO_LINES marked = open_padded(padding, rest);
        assert_true(lines_next_with(marked, '[', &line) && line.offset == padding + 8);
        assert_true(lines_next_with(marked, '[', &line));
        assert_string_equal(line.text, "last[");
        assert_false(lines_next_with(marked, '[', &line));
    }
}

TEST(only_a_line_above_the_limit_is_cut)
{
    const size_t lengths[] = {LINES_LIMIT_BYTES, LINES_LIMIT_BYTES + 1, 3 * LINES_LIMIT_BYTES + 5};
    for (size_t i = 0; i < ARRAY_SIZE(lengths); i++) {
        AUTO_LINES lines = open_padded(lengths[i], "\r\nnext\n");
        struct line line;
        assert_true(lines_next(lines, &line));
        assert_int_equal(line.cut, i > 0);
        assert_int_equal(strlen(line.text), LINES_LIMIT_BYTES);
        assert_true(lines_next(lines, &line) && !line.cut && line.offset == lengths[i] + 2);
        assert_string_equal(line.text, "next");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_are_whole_wherever_a_read_ends),
        cmocka_unit_test(only_a_line_above_the_limit_is_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
