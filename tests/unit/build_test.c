#include "lib/unit.h"

#include "base/path.h"
#include "cmake_tree/cache.h"
#include "cmake_tree/make_rules.h"

static void assert_words(const char *line, const char *expected)
{
    AUTO_STRVEC words = {0};
    assert_true(strvec_split_shell(&words, line));
    AUTO_FREE char *joined = strvec_join(&words, "|");
    assert_string_equal(joined, expected);
}

TEST(command_lines_split_as_in_a_shell)
{
    assert_words("  cc  -c\ta.c ", "cc|-c|a.c");
    assert_words("-I\"/a b\" -DX=\\\"y\\\" '' 'it'\\''s'", "-I/a b|-DX=\"y\"||it's");
    assert_words("\"a\\b \\$c\" 'd\\' $HOME", "a\\b $c|d\\|$HOME");
    AUTO_STRVEC words = {0};
    assert_false(strvec_split_shell(&words, "srun 'open"));
}

TEST(make_rules_give_the_commands_that_the_shell_gets)
{
    unit_text_file("k.dir/flags.make", "# compile ASC = x\nASC_DEFINES = -DA=\\$$x\\#\n\nASC_FLAGS = -O3\n");
    unit_text_file("k.dir/build.make", "k.o: k.asc\n\t@echo building\n"
                                       "\tcd \"/a b\" && cc $(ASC_DEFINES) $(ASC_FLAGS) -DB=\\$$y -o k.o -c /k.asc\n");
    AUTO_STRVEC lines = {0};
    make_rules_list_commands(unit_path("k.dir"), &lines);
    assert_int_equal(lines.count, 1);
    assert_string_equal(lines.items[0], "cc -DA=\\$x# -O3 -DB=\\$y -o k.o -c /k.asc");
}

/* In both texts, % stands for the build root. */
static char *with_root(const char *text, const char *root)
{
    AUTO_STRBUF out = {0};
    for (; *text; text++)
        strbuf_add_bytes(&out, *text == '%' ? root : text, *text == '%' ? strlen(root) : 1);
    return strbuf_detach(&out);
}

static void assert_copy(const char *source_root, const char *cache, const char *expected)
{
    const char *root = unit_path("build");
    AUTO_FREE char *source = with_root(source_root, root);
    AUTO_FREE char *content = with_root(cache, root);
    AUTO_FREE char *wanted = with_root(expected, root);
    unit_text_file("build/CMakeCache.txt", content);
    const struct build_tree tree = {.source_root = source, .build_root = root};
    AUTO_STRBUF copy = {0};
    struct error err;
    assert_true(cache_copy(&tree, "/nested", &copy, &err));
    assert_string_equal(strbuf_text(&copy), wanted);
}

TEST(a_nested_cache_has_only_the_users_entries)
{
    assert_copy("/source", "# note\n//A:STRING=help\nA:STRING=x=y;\"z\"\n\"B:C\":BOOL=ON\nD:INTERNAL=1\nE:STATIC=2\n",
                "A:STRING=x=y;\"z\"\n\"B:C\":BOOL=ON\n");
}

TEST(a_nested_cache_points_nothing_that_is_written_at_the_parent)
{
    assert_copy("/source", "LIBS:PATH=%/lib;%;%-other\nCMAKE_INSTALL_PREFIX:PATH=/source/out\n",
                "LIBS:PATH=/nested/lib;/nested;%-other\nCMAKE_INSTALL_PREFIX:PATH=/nested/_outside/source/out\n");
    assert_copy("%/source", "DATA:PATH=%/source/data\n", "DATA:PATH=%/source/data\n");
    assert_copy("%", "DATA:PATH=%/data\nOUTPUT_DIR:PATH=%/bin\n", "DATA:PATH=%/data\nOUTPUT_DIR:PATH=/nested/bin\n");
}

TEST(a_nested_cache_keeps_what_a_package_manager_put_in_the_parent)
{
    static const char kept[] = "CMAKE_TOOLCHAIN_FILE:FILEPATH=%/toolchain.cmake\nFmt_DIR:PATH=%/deps\n"
                               "CMAKE_PREFIX_PATH:PATH=%/deps\nCMAKE_C_FLAGS:STRING=-I%/deps\n";
    unit_text_file("build/toolchain.cmake", "");
    unit_text_file("build/deps/fmt-config.cmake", "");
    assert_copy("/source", kept, kept);
}

TEST(a_description_that_is_cut_short_is_refused)
{
    static const char whole[] = "a=1\x1e\nb=two\nlines=\x1e\n";
    for (size_t length = 0; length < sizeof(whole); length++) {
        AUTO(records_release) struct records records = {0};
        struct error err;
        bool at_boundary = length == 0 || length == strlen("a=1\x1e\n") || length == strlen(whole);
        assert_int_equal(records_read(unit_file("records", whole, length), &records, &err), at_boundary);
        if (length == strlen(whole))
            assert_string_equal(records_get(&records, "b"), "two\nlines=");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(command_lines_split_as_in_a_shell),
        cmocka_unit_test(make_rules_give_the_commands_that_the_shell_gets),
        cmocka_unit_test(a_nested_cache_has_only_the_users_entries),
        cmocka_unit_test(a_nested_cache_points_nothing_that_is_written_at_the_parent),
        cmocka_unit_test(a_nested_cache_keeps_what_a_package_manager_put_in_the_parent),
        cmocka_unit_test(a_description_that_is_cut_short_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
