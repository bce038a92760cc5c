/* The scanner of profilers' logs. */
#include "lib/unit.h"

#include "backend/kit/symptoms.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { NO_DRIVER, CRASH, NO_LINES, OLD_FORMAT };

static const struct symptom symptoms[] = {
    [NO_DRIVER] = {"no driver!!", "there is no driver", "install one", .effect = SYMPTOM_HOPELESS},
    [CRASH] = {"the program crashed", "it crashed", .effect = SYMPTOM_FAILS, .prefix = "==ERROR=="},
    [NO_LINES] = {"no line table", "no lines", .effect = SYMPTOM_EXPLAINS, .blocks = BLOCK_BIT(BLOCK_SOURCE)},
    [OLD_FORMAT] = {"unknown format", "the format is too new", "update", .effect = SYMPTOM_WARNS},
    {0},
};

TEST(the_shortest_phrase_is_found_wherever_it_lies_in_a_line)
{
    for (int indent = 0; indent < 16; indent++) {
        AUTO_FREE char *line = xasprintf("%*sno driver!!", indent, "");
        assert_ptr_equal(symptoms_find_in(symptoms, line), &symptoms[NO_DRIVER]);
        line[strlen(line) - 1] = '\0';
        assert_null(symptoms_find_in(symptoms, line));
    }
}

TEST(a_cause_is_preferred_to_a_consequence_that_came_first)
{
    AUTO_SYMPTOM_SCAN scan = {.symptoms = symptoms};
    symptoms_scan_text(&scan, "==ERROR== the program crashed\n1: no driver!!\r\n2: no driver!!\nno line table");
    assert_ptr_equal(symptoms_find(&scan, SYMPTOM_ANY, BLOCK_ALL), &symptoms[NO_DRIVER]);
    assert_string_equal(symptoms_message(&scan, &symptoms[NO_DRIVER]), "1: no driver!!");
    assert_ptr_equal(symptoms_find(&scan, SYMPTOM_FAILS, BLOCK_BIT(BLOCK_ROOFLINE)), &symptoms[CRASH]);
    assert_ptr_equal(symptoms_find(&scan, SYMPTOM_EXPLAINS, BLOCK_BIT(BLOCK_SOURCE)), &symptoms[NO_LINES]);
    assert_null(symptoms_find(&scan, SYMPTOM_EXPLAINS, BLOCK_BIT(BLOCK_ROOFLINE)));
}

TEST(a_phrase_needs_its_prefix)
{
    assert_null(symptoms_find_in(symptoms, "he said ==ERROR== the program crashed"));
}

static void read_own_line(struct symptom_scan *scan, char *line, size_t length)
{
    strbuf_format(scan->context, "%s;", line);
    if (*line == '=')
        symptoms_match(scan, line, length);
}

TEST(the_hook_gets_the_marked_lines_within_the_limit)
{
    AUTO_STRBUF seen = {0};
    AUTO_SYMPTOM_SCAN scan = {
        .symptoms = symptoms, .mark = '=', .limit_bytes = 30, .read_line = read_own_line, .context = &seen};
    symptoms_scan_file(&scan, NULL);
    symptoms_scan_file(&scan, unit_path("missing.log"));
    symptoms_scan_file(&scan, unit_text_file("run.log", "plain\nx=no driver!!\n= no line table\n= no driver!!\n"));
    assert_string_equal(seen.data, "x=no driver!!;= no line table;");
    assert_ptr_equal(symptoms_find(&scan, SYMPTOM_ANY, BLOCK_ALL), &symptoms[NO_LINES]);
}

TEST(a_warning_reaches_the_verdict_once)
{
    AUTO_VERDICT verdict = {0};
    AUTO_SYMPTOM_SCAN scan = {.symptoms = symptoms, .verdict = &verdict};
    symptoms_scan_text(&scan, "unknown format 5\nno driver!!\nunknown format 6\n");
    assert_int_equal(verdict.warnings.count, 1);
    assert_string_equal(verdict.warnings.items[0], "the format is too new; update");
}

TEST(an_explanation_has_only_the_parts_that_are_known)
{
    AUTO_FREE char *whole = symptom_explain(&symptoms[NO_DRIVER], "error 3");
    AUTO_FREE char *bare = symptom_explain(&symptoms[CRASH], NULL);
    assert_string_equal(whole, "there is no driver (error 3); install one");
    assert_string_equal(bare, "it crashed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shortest_phrase_is_found_wherever_it_lies_in_a_line),
        cmocka_unit_test(a_cause_is_preferred_to_a_consequence_that_came_first),
        cmocka_unit_test(a_phrase_needs_its_prefix),
        cmocka_unit_test(the_hook_gets_the_marked_lines_within_the_limit),
        cmocka_unit_test(a_warning_reaches_the_verdict_once),
        cmocka_unit_test(an_explanation_has_only_the_parts_that_are_known),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
