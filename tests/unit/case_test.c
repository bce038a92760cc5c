#include "lib/unit.h"

#include "base/path.h"
#include "suite/gate.h"
#include "suite/measure.h"

#include <stdlib.h>
#include <string.h>

static bool measure(const struct suite_case *which, bool *up_to_date, struct result *result)
{
    struct error err = {0};
    AUTO_OUTCOME outcome = {0};
    bool measured = measure_case(which, &outcome, &err);
    *up_to_date = outcome.up_to_date;
    profile_free(result->profile);
    result->profile = STEAL(&outcome.profile);
    return measured;
}

TEST(a_case_made_with_no_cmake_is_set_up_measured_reused_and_gated)
{
    struct error err = {0};
    AUTO_FREE char *program = path_find_program("cksum", getenv("PATH"));
    AUTO_FREE char *root = xstrdup(unit_path("profiles/sum"));
    AUTO_FREE char *work = xstrdup(unit_path("work"));
    AUTO_FREE char *folder = path_parent(unit_file("seed", "1", 1));
    AUTO_STRVEC flags = {0};
    strvec_push_all(&flags, "--backend=callgrind", "--preset=fast", "--app-arg=data", "--app", program,
                    "--operator-path", folder, "--app-cwd", folder, "--output", root, NULL);
    AUTO_REQUEST request;
    request_init(&request);
    assert_true(request_parse(&request, &flags, NULL, &err));
    AUTO_STRVEC copy = {0};
    AUTO_STRVEC limits = {0};
    strvec_push_all(&copy, "cp", "seed", "data", NULL);
    strvec_push(&limits, "instructions:max=10");
    const struct suite_case which = {
        .name = "sum",
        .collection_root = root,
        .work_folder = work,
        .program = {.request = &request, .lock_folder = work},
        .routine.setup = {&copy, 1, 1},
        .limits = limits,
    };

    struct result result = {0};
    bool up_to_date = true;
    assert_true(measure(&which, &up_to_date, &result) && !up_to_date);
    assert_true(path_is_file(unit_path("profiles/sum/report.html")) && path_is_file(unit_path("profiles/sum.tar.zst")));
    assert_false(gate_judge(&which, &result, &err));
    assert_int_equal(err.kind, ERROR_LIMIT);

    /* The step's output does not count until it is edited, and its input does. */
    assert_true(measure_check(&which, &up_to_date, &err) && up_to_date);
    unit_file("data", "other", 5);
    assert_true(measure_check(&which, &up_to_date, &err) && !up_to_date);
    assert_int_equal(remove(unit_path("data")), 0);
    assert_true(measure_check(&which, &up_to_date, &err) && up_to_date);
    unit_file("seed", "22", 2);
    assert_true(measure_check(&which, &up_to_date, &err) && !up_to_date);
    assert_true(measure(&which, &up_to_date, &result) && !up_to_date);
    assert_true(measure(&which, &up_to_date, &result) && up_to_date);
    assert_null(result.profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_case_made_with_no_cmake_is_set_up_measured_reused_and_gated)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
