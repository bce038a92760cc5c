#include "lib/unit.h"

#include "profile/rebuilt.h"

#include <math.h>

static struct profile *run_of(const char *name, long launch_count, double duration_us)
{
    struct profile *profile = profile_new("any");
    profile->main_metric = "duration_us";
    struct kernel *kernel = profile_kernel(profile, name, NULL);
    for (long i = 0; i < launch_count; i++)
        measure_record(profile, &kernel_add_launch(profile, kernel, i, 0)->measures, "duration_us", duration_us);
    profile_finish(profile);
    return profile;
}

static struct profile *shipped_run(void)
{
    struct profile *profile = profile_new("any");
    profile_merge(profile, run_of("k", 2, 100), 0, MERGE_MEASUREMENT);
    return profile;
}

TEST(only_lines_come_from_the_rebuilt_program)
{
    AUTO_PROFILE profile = shipped_run();
    struct profile *pass = run_of("k", 3, 900);
    struct kernel *kernel = pass->kernels.items[0];
    *ARENA_PUSH(&pass->arena, &kernel->lines) = (struct line_cost){.file = "k.c", .line = 7, .cost = 5};
    measure_record(pass, &kernel->launches.items[0].measures, "instructions", 12);
    metric_record(pass, &kernel->metrics, "instructions", 12);
    metric_record(pass, &pass->metrics, "instructions", 12);
    text_list_add(pass, &kernel->remarks, "It is slow.");
    *ARENA_PUSH(&pass->arena, &kernel->leads) = (struct finding){.rule = "stalls", .title = "Stall less"};
    profile_kernel(pass, "other", NULL);
    profile_doubt(pass, "it crashed");
    profile_count_launches(pass, "k", NULL, 9);
    rebuilt_merge(profile, pass, false);

    const struct kernel *merged = profile->kernels.items[0];
    assert_int_equal(merged->lines.items[0].line, 7);
    assert_int_equal(profile->kernels.count, 1);
    assert_int_equal(merged->launches.count, 2);
    assert_true(kernel_total_cost(profile, merged) == 200);
    assert_true(isnan(measure_get(&merged->launches.items[0].measures, "instructions")));
    assert_null(metric_find(&merged->metrics, "instructions"));
    assert_null(metric_find(&profile->metrics, "instructions"));
    assert_int_equal(merged->remarks.count + merged->leads.count + profile->doubts.count, 0);
    assert_false(profile->census.known);
}

TEST(lines_are_marked_when_the_runs_differ)
{
    static const struct {
        const char *kernel;
        long launch_count;
        double duration_us;
        bool is_exact;
        bool code_differs;
        const char *mark;
    } rows[] = {
        {"k", 2, 120, false, false, NULL},
        {"k", 2, 120, true, false, "was 240 there, not 200"},
        {"k", 2, 50, false, false, "was 100 there, not 200"},
        {"k", 1, 200, false, false, "launch count of k was 1 there, not 2"},
        {"j", 2, 100, false, false, "it launched j"},
        {"k", 2, 100, false, true, "machine code"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        AUTO_PROFILE profile = shipped_run();
        profile->exact = rows[i].is_exact;
        rebuilt_merge(profile, run_of(rows[i].kernel, rows[i].launch_count, rows[i].duration_us), rows[i].code_differs);
        assert_int_equal(profile->warnings.count, rows[i].mark != NULL);
        if (rows[i].mark)
            assert_contains(profile->warnings.items[0], rows[i].mark);
    }
}

TEST(the_same_advice_is_given_once_with_its_line)
{
    AUTO_PROFILE profile = shipped_run();
    struct profile *pass = run_of("k", 2, 100);
    finding_list *leads = &profile->kernels.items[0]->leads;
    *ARENA_PUSH(&profile->arena, leads) = (struct finding){"cache_misses", "Use tiles", .evidence = "9% miss"};
    *ARENA_PUSH(&pass->arena, &pass->kernels.items[0]->leads) =
        (struct finding){"cache_misses", "Use tiles", .evidence = "8% miss", .file = "k.c", .line = 7};
    rebuilt_merge(profile, pass, false);
    assert_int_equal(leads->count, 1);
    assert_string_equal(leads->items[0].evidence, "9% miss");
    assert_int_equal(leads->items[0].line, 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_lines_come_from_the_rebuilt_program),
        cmocka_unit_test(lines_are_marked_when_the_runs_differ),
        cmocka_unit_test(the_same_advice_is_given_once_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
