#include "lib/unit.h"

#include "backend/kit/user_lines.h"
#include "backend/perf/read/read.h"
#include "backend/perf/read/selection.h"
#include "backend/perf/timed_run.h"
#include "base/path.h"

#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static void add_runs(struct timings *timings, size_t count, double first_us, double step_us, size_t cycle)
{
    for (size_t i = 0; i < count; i++)
        *VECTOR_PUSH(&timings->runs) = (struct timing){first_us + step_us * (double)(i % cycle), 1000, NAN, 4096, NAN};
}

TEST(timing_goes_on_until_the_median_is_steady_or_the_time_is_spent)
{
    AUTO_TIMINGS steady = timings_empty();
    add_runs(&steady, 4, 1000, 1, 3);
    assert_true(timings_need_more(&steady, 100, 3));
    add_runs(&steady, 5, 1000, 1, 3);
    assert_true(timings_need_more(&steady, 0.1, 3));
    assert_false(timings_need_more(&steady, 1, 3));

    AUTO_TIMINGS noisy = timings_empty();
    add_runs(&noisy, 9, 1000, 100, 3);
    assert_true(timings_need_more(&noisy, 1, 3));
    assert_false(timings_need_more(&noisy, 3, 3));
    assert_true(isnan(timings_median(&noisy, TIMING_QUEUED).value));
}

TEST(a_machine_that_drifts_is_not_steady)
{
    AUTO_TIMINGS timings = timings_empty();
    add_runs(&timings, 70, 1000, 0, 1);
    add_runs(&timings, 30, 1200, 0, 1);
    struct estimate wall = timings_median(&timings, TIMING_WALL);
    assert_true(wall.value == 1000 && wall.error_pct == 10);
}

TEST(the_stated_error_covers_the_true_median)
{
    unsigned short seed[3] = {1, 2, 3};
    int covered = 0;
    for (int trial = 0; trial < 400; trial++) {
        AUTO_TIMINGS timings = timings_empty();
        for (int run = 0; run < 5 + trial % 60; run++)
            add_runs(&timings, 1, 1000 - 100 * log(1 - erand48(seed)), 0, 1);
        struct estimate wall = timings_median(&timings, TIMING_WALL);
        covered += fabs(wall.value - (1000 + 100 * M_LN2)) <= wall.value * wall.error_pct / 100;
    }
    assert_in_range(covered, 380, 399);
}

/* Software events stand in for the processor's, which most test machines lack. Where even those are refused, nothing
 * may be reported. */
TEST(a_counter_that_the_machine_lacks_is_absent)
{
    const struct counter_event events[COUNTER_COUNT] = {{PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
                                                        {PERF_TYPE_SOFTWARE, 9999},
                                                        {PERF_TYPE_SOFTWARE, 9999},
                                                        {PERF_TYPE_SOFTWARE, 9999},
                                                        {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY}};
    struct counters trial;
    double counts[COUNTER_COUNT];
    bool allowed = counters_open(&trial, events, 0);
    counters_close(&trial, counts);
    char *const argv[] = {"/bin/sh", "-c", "exit 3", NULL};
    const struct timed_run_spec spec = {argv, STDOUT_FILENO, STDERR_FILENO, events, counts};
    struct timing timing;
    int return_code = 0;
    struct error err = {0};
    assert_true(timed_run(&spec, &timing, &return_code, &err));
    assert_int_equal(return_code, 3);
    assert_true(allowed ? counts[0] > 10 : isnan(counts[0]));
    assert_true(isnan(counts[1]) && isnan(counts[4]));
}

static void select_in(const char *text, const char *kernel_name, struct sample_tally *out)
{
    struct error err = {0};
    AUTO_SCRIPT script = {0};
    assert_true(script_read(unit_text_file("script", text), "clock", &script, &err));
    assert_true(selection_apply(&script, kernel_name, 1000, out, &err));
}

TEST(samples_are_read_whatever_their_process_and_folder_are_called)
{
    AUTO_SAMPLE_TALLY tally = {0};
    select_in("     a 1/2 b     7/7     1.001:      55e3 _ZN2ns1fEi+0x13 (/my (old) build/app)\n"
              "       clock     6/6     1.002:      55e3 fork+0x1 (/lib/libc.so.6)\n"
              "         app     7/8     1.003: PERF_RECORD_LOST lost 12\n"
              "         app     7/8     1.004:      55e3 [unknown] (/lib/libz.so)\n"
              "         app     7/8     1.005:      55e4 _ZN2ns1fEi+0x14 (/my (old) build/app)\n"
              "         app     7/8     1.006:      55e4 _ZN2n",
              NULL, &tally);
    assert_true(tally.total == 3 && tally.lost == 12 && tally.functions.items[0].own == 2);
    assert_string_equal(tally.functions.items[0].name, "ns::f(int)");
    assert_string_equal(tally.functions.items[1].name, "(no symbol in libz.so)");
}

TEST(a_program_with_no_named_function_is_told_why_there_are_no_candidates)
{
    struct error err = {0};
    AUTO_SCRIPT script = {0};
    AUTO_SAMPLE_TALLY tally = {0};
    const char *path = unit_text_file("script", "app 7/7 1.001: 55e3 [unknown] (/build/app)\n");
    assert_true(script_read(path, "clock", &script, &err));
    assert_false(selection_apply(&script, "k", 1000, &tally, &err));
    assert_contains(err.message, "or in any other named function of the program");
}

#define FRAME(symbol) "\t 11e3 " symbol "+0x3 (/build/app)\n"

TEST(threads_that_run_the_kernel_side_by_side_share_its_time)
{
    AUTO_SAMPLE_TALLY tally = {0};
    select_in("app 7/7 1.001:\n" FRAME("leaf") FRAME("k") FRAME(
                  "main") "\n" //
                          "app 7/8 1.001:\n" FRAME(
                              "k._omp_fn.0") "\n" //
                                             "app 7/7 1.002:\n" FRAME("k") FRAME(
                                                 "main") "\n" //
                                                         "app 7/8 1.002:\n" FRAME(
                                                             "k._omp_fn.0") "\n" //
                                                                            "app 7/7 1.003:\n" FRAME("leaf")
                                                                                FRAME("main") "\n" //
                                                                                              "app 7/7 1.004:\n" FRAME(
                                                                                                  "leaf") "\n",
              "k", &tally);
    assert_true(tally.total == 6 && tally.selected == 4 && tally.cut_short == 1 && tally.delegated == 0);
    assert_true(fabs(tally.threads - 2) < 1e-6);
}

TEST(an_address_belongs_to_the_innermost_line_outside_the_system_headers)
{
    char printed[] =
        "0x0010\n/usr/lib/gcc/x86_64-linux-gnu/12/include/xmmintrin.h:210\n/src/a:b.h:7 (discriminator 3)\n"
        "/src/main.c:30\n"
        "0x0020\n/usr/include/c++/12/bits/stl_algo.h:1\n/usr/include/c++/12/bits/stl_algo.h:2\n"
        "0x0030\n??:?\n";
    struct code_place places[] = {{.address = 0x10}, {.address = 0x20}, {.address = 0x30}};
    AUTO(arena_release) struct arena arena = {0};
    user_lines_parse(printed, places, ARRAY_SIZE(places), &arena);
    assert_string_equal(places[0].file, "/src/a:b.h");
    assert_true(places[0].line == 7 && places[1].line == 1 && !places[2].file);
}

TEST(counters_become_metrics_and_damaged_times_are_refused)
{
    AUTO_FREE char *folder = path_parent(unit_text_file("pass/" SUBJECT_FILE, "{\"program\": \"app\"}"));
    AUTO_TIMINGS timings = timings_empty();
    add_runs(&timings, 5, 1000, 1, 5);
    timings.counts[1] = 123;
    struct error err = {0};
    assert_true(timings_write(&timings, unit_path("pass/" TIMES_FILE), &err));
    const struct native native = {.path = folder, .blocks = BLOCK_ALL};
    AUTO_PROFILE profile = profile_new("perf");
    assert_true(perf_read(&native, profile, &err));
    assert_true(metric_spread(metric_find(&profile->metrics, "hardware_instructions")).median == 123);
    assert_null(metric_find(&profile->metrics, "hardware_cycles"));

    unit_text_file("pass/" TIMES_FILE, "{\"schema\": \"msopprof-times/v1\", \"return_code\": 0, \"wall_us\": [5]}");
    assert_false(perf_read(&native, profile, &err));
    assert_contains(err.message, "does not hold the times");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timing_goes_on_until_the_median_is_steady_or_the_time_is_spent),
        cmocka_unit_test(a_machine_that_drifts_is_not_steady),
        cmocka_unit_test(the_stated_error_covers_the_true_median),
        cmocka_unit_test(a_counter_that_the_machine_lacks_is_absent),
        cmocka_unit_test(samples_are_read_whatever_their_process_and_folder_are_called),
        cmocka_unit_test(a_program_with_no_named_function_is_told_why_there_are_no_candidates),
        cmocka_unit_test(threads_that_run_the_kernel_side_by_side_share_its_time),
        cmocka_unit_test(an_address_belongs_to_the_innermost_line_outside_the_system_headers),
        cmocka_unit_test(counters_become_metrics_and_damaged_times_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
