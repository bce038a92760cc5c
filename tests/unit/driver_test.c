#include "lib/unit.h"

#include "collect/program/executable.h"
#include "collect/timeouts.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

TEST(limits_grow_with_the_canary_up_to_the_ceiling)
{
    struct run_request request = {.timeout_seconds = OPTION_UNSET, .adaptive_timeout = true};
    struct timeouts timeouts;
    struct error err;
    assert_true(timeouts_init(&timeouts, &request, &err));
    timeouts.observed_seconds = 100.9;
    assert_int_equal(timeouts_of_block(&timeouts, BLOCK_DETAILS), 837);
    assert_int_equal(timeouts_of_block(&timeouts, BLOCK_TIMELINE), 1200);
    request.adaptive_timeout = false;
    assert_int_equal(timeouts_of_block(&timeouts, BLOCK_DETAILS), 180);

    struct pass slow = {.blocks = BLOCK_BIT(BLOCK_SOURCE), .timeout_floor_seconds = 7200};
    assert_int_equal(timeouts_of_pass(&timeouts, &slow), 7200);
    request.timeout_seconds = 50;
    assert_int_equal(timeouts_of_pass(&timeouts, &slow), 50);
}

static struct profile *pass_with(const char *kernel_name, const char *metric, double first, double second)
{
    struct profile *pass = profile_new("test");
    struct kernel *kernel = profile_kernel(pass, kernel_name, NULL);
    measure_record(pass, &kernel_add_launch(pass, kernel, 10, 0)->measures, metric, first);
    measure_record(pass, &kernel_add_launch(pass, kernel, 2, 0)->measures, metric, second);
    profile_finish(pass);
    return pass;
}

TEST(only_counters_passes_give_samples)
{
    AUTO_PROFILE profile = profile_new("test");
    profile_merge(profile, pass_with("k", "duration_us", 1, 3), 0, MERGE_MEASUREMENT);
    profile_merge(profile, pass_with("k", "duration_us", 5, NAN), 1, MERGE_MEASUREMENT);
    profile_merge(profile, pass_with("k", "duration_us", 100, 100), 0, MERGE_SUPPLEMENT);
    profile_merge(profile, pass_with("k", "pipe_cube_pct", 40, 60), 0, MERGE_SUPPLEMENT);
    profile_merge(profile, pass_with("stranger", "duration_us", 1, 1), 0, MERGE_SUPPLEMENT);

    assert_int_equal(profile->kernels.count, 1);
    const struct kernel *kernel = profile->kernels.items[0];
    const struct metric *duration = metric_find(&kernel->metrics, "duration_us");
    assert_int_equal(duration->samples.count, 2);
    assert_true(duration->samples.items[0] == 2 && duration->samples.items[1] == 5);
    assert_int_equal(kernel->launches.items[0].index, 2);
    assert_true(measure_get(&kernel->launches.items[0].measures, "duration_us") == 3);
    assert_non_null(metric_find(&kernel->metrics, "pipe_cube_pct"));
}

TEST(a_named_file_is_found_wherever_it_lies_in_the_program)
{
    enum { WINDOW_BYTES = 128 * 1024 };
    static char program[2 * WINDOW_BYTES];
    static const char hint[] = "../in/x.bin";
    for (size_t offset = WINDOW_BYTES - sizeof(hint) - 2; offset < WINDOW_BYTES + 4; offset++) {
        memset(program, 0, sizeof(program));
        memcpy(program + offset, hint, sizeof(hint));
        assert_int_equal(chmod(unit_file("op/demo", program, sizeof(program)), 0755), 0);
        AUTO_REQUEST request;
        request_init(&request);
        string_replace(&request.program.app, "demo");
        request.backend = &(struct backend){0};
        struct executable executable = {0};
        struct operator_tree tree = {0};
        struct error err;
        assert_true(executable_choose(&request, &(struct job){.operator_root = unit_path("op")}, &executable, &tree,
                                      &(struct strvec){0}, &err));
        assert_int_equal(executable.resource_hints.count, 1);
        assert_string_equal(executable.resource_hints.items[0], hint);
        executable_release(&executable, &tree);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_grow_with_the_canary_up_to_the_ceiling),
        cmocka_unit_test(only_counters_passes_give_samples),
        cmocka_unit_test(a_named_file_is_found_wherever_it_lies_in_the_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
