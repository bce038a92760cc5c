#include "lib/unit.h"

#include "base/strbuf.h"
#include "format/number.h"
#include "lib/json_oracle.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static int memory_file(const char *bytes, size_t length)
{
    int descriptor = memfd_create("json", MFD_CLOEXEC);
    assert_int_equal(write(descriptor, bytes, length), length);
    return descriptor;
}

/* NULL if the text is valid. */
static const char *problem_of(const char *text)
{
    static struct error err;
    AUTO_CLOSE int descriptor = memory_file(text, strlen(text));
    AUTO_JSON_SCAN scan = json_scan_new(descriptor, 0, strlen(text), "trace.json");
    return json_scan_finish(scan, &err) ? NULL : err.message;
}

static void check_with_edge_at(int descriptor, const char *document, size_t length, size_t edge)
{
    size_t padding = JSON_SCAN_WINDOW_BYTES - edge;
    char spaces[256];
    memset(spaces, ' ', sizeof(spaces));
    assert_true(pwrite(descriptor, spaces, sizeof(spaces), JSON_SCAN_WINDOW_BYTES - sizeof(spaces)) > 0);
    assert_int_equal(pwrite(descriptor, document, length, (off_t)padding), length);
    const char *difference = oracle_compare(descriptor, padding + length, document, length);
    if (difference)
        print_error("%s: edge %zu of %.*s\n", difference, edge, (int)length, document);
    assert_null(difference);
}

static int padded_file(void)
{
    AUTO_FREE char *spaces = memset(xmalloc(JSON_SCAN_WINDOW_BYTES), ' ', JSON_SCAN_WINDOW_BYTES);
    return memory_file(spaces, JSON_SCAN_WINDOW_BYTES);
}

static const char sample[] =
    "{\"key\" : [true,false , null,-0.5e+10,0,1734567890123456.789],\n\t\"\\u00e9\\ud83d\\ude00"
    "\\n\\\\\\\"\":\"\xE7\xAE\x97\xF0\x9F\x98\x80 a longer plain run\", \"e\": {}, \"f\":[[]]}";

TEST(agrees_with_jansson_wherever_the_window_ends)
{
    AUTO_CLOSE int descriptor = padded_file();
    const char *const documents[] = {sample,       "12345", "\"a\"", "null",  "[1,]",
                                     "{\"a\":1,}", "01",    "1.",    "[1] 2", "tru"};
    for (size_t i = 0; i < ARRAY_SIZE(documents); i++)
        for (size_t edge = 0; edge <= strlen(documents[i]); edge++)
            check_with_edge_at(descriptor, documents[i], strlen(documents[i]), edge);
}

TEST(a_path_that_is_not_utf8_is_read_only_when_that_is_allowed)
{
    static const char text[] = "[\"/\xCB\xE3\\\"\xD7\"]";
    assert_non_null(problem_of(text));
    AUTO_CLOSE int descriptor = memory_file(text, strlen(text));
    AUTO_JSON_SCAN scan = json_scan_new(descriptor, 0, strlen(text), "compile_commands.json");
    json_scan_allow_any_bytes(scan);
    assert_int_equal(json_scan_next(scan), JSON_TOKEN_ARRAY);
    assert_int_equal(json_scan_next(scan), JSON_TOKEN_STRING);
    assert_string_equal(json_scan_text(scan, NULL), "/\xCB\xE3\"\xD7");
    struct error err;
    assert_true(json_scan_finish(scan, &err));
}

TEST(agrees_with_jansson_on_cut_and_damaged_documents)
{
    AUTO_CLOSE int descriptor = padded_file();
    static const char damage[] = "\"\\,:]}0e-\x01\x80\xED";
    for (size_t place = 0; place < strlen(sample); place++) {
        check_with_edge_at(descriptor, sample, place, place / 2);
        for (size_t i = 0; i < sizeof(damage); i++) {
            AUTO_FREE char *copy = xstrdup(sample);
            copy[place] = damage[i];
            check_with_edge_at(descriptor, copy, strlen(sample), place + i % 3);
        }
    }
}

TEST(names_the_place_and_the_cause)
{
    assert_contains(problem_of("{\"a\": 1 \"b\": 2}"), "trace.json: byte 8: not valid JSON: expected ',' or '}'");
    assert_contains(problem_of("[1, \"ab"), "cut short");
    assert_contains(problem_of(""), "empty");
    assert_contains(problem_of("[\"\xC0\x80\"]"), "byte 2: not valid JSON: expected UTF-8");
    assert_contains(problem_of("[NaN]"), "expected a value");
    assert_null(problem_of("\xEF\xBB\xBF[\"\\ud800\", 1e999]\r\n"));
}

TEST(limits_depth_and_token_size)
{
    AUTO_STRBUF text = {0};
    for (int i = 0; i < 2 * JSON_SCAN_DEPTH_LIMIT; i++)
        strbuf_add_char(&text, i < JSON_SCAN_DEPTH_LIMIT ? '[' : ']');
    assert_null(problem_of(text.data));
    text.data[JSON_SCAN_DEPTH_LIMIT] = '[';
    assert_contains(problem_of(text.data), "nested deeper than the limit");

    size_t length = JSON_SCAN_TOKEN_LIMIT_BYTES;
    AUTO_FREE char *string = memset(xcalloc(length + 11, 1), 'x', length + 10);
    string[0] = string[length + 9] = '"';
    assert_contains(problem_of(string), "longer than the limit");
    memcpy(string + length - 1, "\"", 2);
    assert_null(problem_of(string));
}

TEST(reads_only_its_range_and_skips_what_is_not_wanted)
{
    const char text[] = "junk{\"a\":{\"b\":[1,{}]},\"t\\u0073\":\"2.5\",\"c\":[[3],4],\"n\":-7e0}junk";
    AUTO_CLOSE int descriptor = memory_file(text, strlen(text));
    AUTO_JSON_SCAN scan = json_scan_new(descriptor, 4, strlen(text) - 8, "range");
    assert_int_equal(json_scan_next(scan), JSON_TOKEN_OBJECT);
    assert_int_equal(json_scan_next(scan), JSON_TOKEN_KEY);
    assert_true(isnan(json_scan_number(scan)));
    json_scan_skip_next(scan);
    assert_int_equal(json_scan_next(scan), JSON_TOKEN_KEY);
    assert_true(json_scan_is(scan, "ts") && !json_scan_is(scan, "t") && !json_scan_is(scan, "tss"));
    assert_int_equal(json_scan_next(scan), JSON_TOKEN_STRING);
    assert_true(json_scan_number(scan) == 2.5);
    json_scan_next(scan);
    json_scan_skip(scan, json_scan_next(scan));
    json_scan_next(scan);
    assert_int_equal(json_scan_next(scan), JSON_TOKEN_NUMBER);
    assert_string_equal(json_scan_text(scan, NULL), "-7e0");
    assert_int_equal(json_scan_next(scan), JSON_TOKEN_END);
    struct error err;
    assert_true(json_scan_finish(scan, &err));

    AUTO_JSON_SCAN beyond = json_scan_new(descriptor, 4, 1000, "range");
    assert_false(json_scan_finish(beyond, &err));
}

TEST(numbers_round_as_strtod_does)
{
    uint64_t random = 1;
    for (int i = 0; i < 100000; i++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        char digits[32];
        char text[40];
        int length = snprintf(digits, sizeof(digits), "%llu", (unsigned long long)(random >> i % 16));
        int point = 1 + (int)(random >> 20 & 0xFFFF) % length;
        snprintf(text, sizeof(text), "%.*s.%s", point, digits, digits + point);
        assert_true(number_parse(text, strlen(text)) == strtod(text, NULL));
    }
    const char *const refused[] = {"", "-", ".", "1e", "1 ", "0x10", "inf", "1e999", "1.2.3"};
    for (size_t i = 0; i < ARRAY_SIZE(refused); i++)
        assert_true(isnan(number_parse(refused[i], strlen(refused[i]))));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_jansson_wherever_the_window_ends),
        cmocka_unit_test(a_path_that_is_not_utf8_is_read_only_when_that_is_allowed),
        cmocka_unit_test(agrees_with_jansson_on_cut_and_damaged_documents),
        cmocka_unit_test(names_the_place_and_the_cause),
        cmocka_unit_test(limits_depth_and_token_size),
        cmocka_unit_test(reads_only_its_range_and_skips_what_is_not_wanted),
        cmocka_unit_test(numbers_round_as_strtod_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
