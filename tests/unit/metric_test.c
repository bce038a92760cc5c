#include "lib/unit.h"

#include "base/text.h"
#include "profile/profile.h"

#include <math.h>

TEST(the_manual_lists_the_table_row_for_row)
{
    static const char *const directions[] = {
        [BETTER_NEITHER] = "", [BETTER_LOWER] = "lower", [BETTER_HIGHER] = "higher"};
    AUTO_FCLOSE FILE *manual = fopen(SOURCE_FOLDER "/docs/metrics.md", "re");
    assert_non_null(manual);
    const struct metric_definition *row = metric_definitions;
    for (char line[512]; fgets(line, sizeof(line), manual);) {
        if (!text_starts_with(line, "| `"))
            continue;
        assert_non_null(row->name);
        AUTO_FREE char *expected =
            xasprintf("| `%s` | %s | %s | %s |", row->name, row->unit, directions[row->direction], row->meaning);
        assert_contains(line, expected);
        row++;
    }
    assert_null(row->name);
}

TEST(no_row_is_doubled_or_hidden_by_a_family)
{
    for (const struct metric_definition *row = metric_definitions; row->name; row++)
        assert_ptr_equal(metric_define(row->name), row);
}

TEST(a_family_takes_in_its_members)
{
    assert_string_equal(metric_define("pipe_mte2_pct")->name, "pipe_<unit>_pct");
    assert_string_equal(metric_unit("fp32_gflop_per_s"), "GFLOP/s");
    assert_string_equal(metric_unit("copy_host_to_device_bytes"), "bytes");
    assert_string_equal(metric_unit("marked_pipe_cube_us"), "us");
    assert_null(metric_define("pipe__pct"));
    assert_null(metric_define("pipe_pct"));
    assert_null(metric_define("marked_"));
    AUTO_FREE char *pipe = metric_pipe_name("pipe_mte2_pct");
    assert_string_equal(pipe, "mte2");
    assert_null(metric_pipe_name("pipe_mte2_us"));
}

TEST(recording_takes_the_unit_from_the_table)
{
    AUTO_PROFILE profile = profile_new("test");
    measure_list measures = {0};
    measure_record(profile, &measures, "cycles", NAN);
    measure_record(profile, &measures, "duration_us", 1);
    measure_record(profile, &measures, "duration_us", 2);
    assert_int_equal(measures.count, 1);
    assert_string_equal(measures.items[0].unit, "us");
    assert_true(measures.items[0].value == 2);

    metric_record(profile, &profile->metrics, "hip_api_calls", 3);
    metric_add_sample(profile, &profile->metrics, "energy_j", "J", 4);
    assert_string_equal(metric_find(&profile->metrics, "hip_api_calls")->unit, "count");
    assert_string_equal(metric_find(&profile->metrics, "energy_j")->unit, "J");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_lists_the_table_row_for_row),
        cmocka_unit_test(no_row_is_doubled_or_hidden_by_a_family),
        cmocka_unit_test(a_family_takes_in_its_members),
        cmocka_unit_test(recording_takes_the_unit_from_the_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
