#include "lib/unit.h"

#include "base/intern.h"
#include "base/json.h"
#include "base/option.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"
#include "base/tree.h"

#include <stdlib.h>
#include <unistd.h>

TEST(any_bytes_survive_a_trip_through_json)
{
    for (int byte = 1; byte < 256; byte++) {
        const char name[] = {'a', (char)byte, '\xE4', '\xB8', '\xAD', '\xE4', 0};
        json_auto_t *object = json_object();
        json_put_text(object, "path", name);
        AUTO_FREE char *text = json_to_text(object);
        json_auto_t *again = NULL;
        struct error err;
        assert_true(json_read_bytes(text, strlen(text), "test", &again, &err));
        AUTO_FREE char *decoded = json_get_bytes(again, "path");
        assert_string_equal(decoded, name);
    }
}

TEST(edited_json_is_read_or_refused_with_its_place)
{
    struct error err;
    json_auto_t *marked = NULL;
    json_auto_t *wide = NULL;
    json_t *bad = NULL;
    assert_true(json_read_bytes("\xEF\xBB\xBF{\"a\":1}", 10, "f", &marked, &err));
    assert_true(json_read_bytes("\xFF\xFE[\0\"\0\x3D\xD8\x00\xDE\"\0]\0", 14, "f", &wide, &err));
    assert_string_equal(json_string_value(json_array_get(wide, 0)), "\xF0\x9F\x98\x80");
    assert_false(json_read_bytes("\xFF\xFE[\0\"\0\x00\xDE\"\0]\0", 12, "f", &bad, &err));
    assert_contains(err.message, "f: byte 6: it is cut short, or not in the encoding");
    assert_false(json_read_bytes("{\"a\":1,\n\"a\":2}", 14, "f", &bad, &err));
    assert_contains(err.message, "f:2:");
}

TEST(credentials_are_redacted_and_shapes_are_not)
{
    AUTO_STRVEC environment = {0};
    strvec_push_all(&environment, "CI_JOB_TOKEN=s3cr3t-value", "AUTH_MODE=on", "GIT_AUTHOR_NAME=Maintainers", NULL);
    secret_learn(&environment);
    static const char *const cases[][2] = {
        {"x s3cr3t-value y", "x <redacted> y"},
        {"export DB_PASSWORD='a b'; go", "export DB_PASSWORD=<redacted>; go"},
        {"curl -H 'Authorization: Bearer abc' x", "curl -H 'Authorization: Bearer <redacted>' x"},
        {"login --api-key abc --fast", "login --api-key <redacted> --fast"},
        {"https://user:pw@example.org/a@b", "https://<redacted>@example.org/a@b"},
        {"cc -DAPI_TOKEN=\\\"abc\\\" -O2", "cc -DAPI_TOKEN=<redacted> -O2"},
        {"cc -DAPI_TOKEN=\"\\\"a b\\\"\" -O2", "cc -DAPI_TOKEN=<redacted> -O2"},
        {"cc \"-DAPI_TOKEN=\\\"a b\\\"\" -O2", "cc \"-DAPI_TOKEN=<redacted>\" -O2"},
        {"cc '-DAPI_TOKEN=\"a b\"' -O2", "cc '-DAPI_TOKEN=<redacted>' -O2"},
        {"PASSWORD=\"cut short", "PASSWORD=<redacted>"},
        {"PASSWORD=a\\ b --password 1234 TOKEN=12345678", "PASSWORD=<redacted> --password <redacted> TOKEN=<redacted>"},
        {"API_TOKENS=abcd1234,efgh5678", "API_TOKENS=<redacted>"},
        {"--tokens=1k NUM_TOKENS=16777216 --per-token 8x128", "--tokens=1k NUM_TOKENS=16777216 --per-token 8x128"},
        {"--tokenizer=sentencepiece --token-layout=bsh", "--tokenizer=sentencepiece --token-layout=bsh"},
        {"-DUSE_SECRET=ON --author=Maintainers", "-DUSE_SECRET=ON --author=Maintainers"},
        {"run --max-tokens 4096 on Maintainers", "run --max-tokens 4096 on Maintainers"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        AUTO_FREE char *redacted = secret_redact(cases[i][0]);
        assert_string_equal(redacted, cases[i][1]);
    }
}

TEST(paths_that_leave_their_root_are_refused)
{
    struct error err;
    unit_text_file("root/a/file", "");
    const char *root = unit_path("root");
    assert_int_equal(symlink("a", unit_path("root/link")), 0);
    static const char *const outside[] = {"", "/etc", "..", "../x", "a/../../x", "a/..", "link", "link/file"};
    for (size_t i = 0; i < ARRAY_SIZE(outside); i++)
        assert_null(tree_contained_path(root, outside[i], &err));
    AUTO_FREE char *inside = tree_contained_path(root, "a/..b/new", &err);
    assert_string_equal(inside, unit_path("root/a/..b/new"));
    AUTO_FREE char *resolved = path_resolve(root, "link/new/../other");
    assert_string_equal(resolved, unit_path("root/a/other"));
    assert_null(path_below("/a/b", "/a/bc"));
}

TEST(controls_never_reach_a_terminal)
{
    AUTO_STRBUF out = {0};
    text_add_printable(&out, "a\x1b[1m\xC2\x9B\xFF\n\xE4\xB8\xAD", false);
    assert_string_equal(out.data, "a\\x1b[1m\\u009b\\xff\\x0a\xE4\xB8\xAD");
}

TEST(keys_keep_their_numbers_as_the_table_grows)
{
    AUTO_INTERN table = {0};
    for (size_t round = 0; round < 2; round++)
        for (size_t i = 0; i < 5000; i++)
            assert_int_equal(intern_add(&table, &i, sizeof(i)), i);
    assert_int_equal(intern_find_text(&table, "absent"), INTERN_ABSENT);
}

struct values {
    bool cache;
    long count;
    struct strvec words;
};

static const struct option_row rows[] = {
    OPTION_SWITCH("cache", struct values, cache, ""),
    OPTION_INTEGER("count", struct values, count, "N", 0, 9, "", .fallback = "1"),
    OPTION_LIST("word", struct values, words, "W", ""),
    {0},
};

TEST(options_take_both_forms_and_the_last_wins)
{
    struct values values = {0};
    options_init(rows, &values);
    AUTO_STRVEC words = {0};
    AUTO_STRVEC operands = {0};
    strvec_push_all(&words, "--count", "2", "--no-c", "--co=3", "--word", "-5", "--word=--x", "--word=", "--", "--y",
                    NULL);
    struct error err;
    assert_true(options_parse((const struct option_group[]){{NULL, rows, &values}, {0}}, &words, &operands, &err));
    json_auto_t *given = options_to_json(rows, &values, false);
    json_auto_t *expected = json_pack("{sbsis[sss]}", "cache", 0, "count", 3, "word", "-5", "--x", "");
    assert_true(json_equal(given, expected));
    assert_string_equal(operands.items[0], "--y");
    options_release(rows, &values);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bytes_survive_a_trip_through_json),
        cmocka_unit_test(edited_json_is_read_or_refused_with_its_place),
        cmocka_unit_test(credentials_are_redacted_and_shapes_are_not),
        cmocka_unit_test(paths_that_leave_their_root_are_refused),
        cmocka_unit_test(controls_never_reach_a_terminal),
        cmocka_unit_test(keys_keep_their_numbers_as_the_table_grows),
        cmocka_unit_test(options_take_both_forms_and_the_last_wins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
