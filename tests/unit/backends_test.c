#include "lib/unit.h"

#include "backend/backend.h"
#include "base/json.h"

static json_t *parse(const char *text)
{
    AUTO_FREE char *quoted = xstrdup(text);
    for (char *quote = quoted; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *value = json_loads(quoted, 0, NULL);
    assert_non_null(value);
    return value;
}

static void load(struct findings *findings, const char *text)
{
    json_auto_t *saved = parse(text);
    findings_load(findings, saved);
}

static void assert_saves(const struct findings *findings, const char *text)
{
    json_auto_t *expected = parse(text);
    json_auto_t *saved = findings_save(findings);
    AUTO_FREE char *expected_text = json_to_text(expected);
    AUTO_FREE char *saved_text = json_to_text(saved);
    assert_string_equal(saved_text, expected_text);
}

static struct findings findings_of(const char *backend)
{
    struct error err = {0};
    return findings_new(backend_find(backend, &err)->findings);
}

#define RUN                                                                                                            \
    "'callgrind_run': {'conditions': {'chip': 'x86_64'}, 'by_address': false, "                                        \
    "'without_startup': false, 'skips_children': false, 'warning': 'it crashed'}"
#define SELECTION                                                                                                      \
    "'callgrind_selection': {'kernels': [{'name': 'f', 'symbol': 'f(int)', 'functions': ['f(int)'], 'calls': 9, "      \
    "'instructions': 0, 'first': 2, 'count': 3}], 'toggles': ['f*'], 'dumps': ['*f*'], 'averaged': false, "            \
    "'threaded': true, "                                                                                               \
    "'repeatable': false, 'sifted': false, 'reads_clock': false, 'undercount': 'workers', 'notes': ['a note']}"
#define AVERAGED                                                                                                       \
    "'callgrind_selection': {'kernels': [{'name': 'g', 'symbol': 'g', 'functions': ['g'], 'calls': 20000, "            \
    "'instructions': 0}], "                                                                                            \
    "'toggles': ['g'], 'dumps': ['g'], 'averaged': true, 'threaded': false, 'repeatable': true, 'sifted': false, "     \
    "'reads_clock': false, 'notes': []}"

TEST(callgrinds_findings_keep_their_keys_and_what_a_later_pass_does_not_say)
{
    AUTO_FINDINGS findings = findings_of("callgrind");
    assert_saves(&findings, "{}");
    load(&findings, "{" SELECTION "}");
    load(&findings, "{" RUN "}");
    assert_saves(&findings, "{" RUN ", " SELECTION "}");
    load(&findings, "{" AVERAGED "}");
    assert_saves(&findings, "{" RUN ", " AVERAGED "}");
}

TEST(rocprofv3s_findings_keep_their_keys)
{
    static const char measuring[] = "{'launch_filter': {'kernel_name': 'add', 'skip': 1, 'warm_up': 2, 'count': 0}}";
    static const char listing[] = "{'launch_filter': {'kernel_name': null, 'skip': 0, 'warm_up': 0}}";
    AUTO_FINDINGS findings = findings_of("rocprofv3");
    assert_saves(&findings, "{}");
    load(&findings, measuring);
    load(&findings, "{}");
    assert_saves(&findings, measuring);
    load(&findings, listing);
    assert_saves(&findings, listing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callgrinds_findings_keep_their_keys_and_what_a_later_pass_does_not_say),
        cmocka_unit_test(rocprofv3s_findings_keep_their_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
