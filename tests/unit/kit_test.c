#include "lib/unit.h"

#include "backend/driver.h"
#include "backend/kit/flags.h"
#include "backend/kit/launch_filter.h"
#include "backend/kit/snapshot.h"
#include "backend/kit/tool.h"
#include "base/json.h"

TEST(a_tool_that_fails_is_an_answer)
{
    AUTO_STRVEC shell = {0};
    strvec_push_all(&shell, "/bin/sh", "-c", NULL);
    AUTO_TOOL_ANSWER answer = {0};
    struct error err = {0};
    assert_true(
        tool_ask((struct process_spec){.argv = &shell}, TEXT_LIST("echo out; echo why >&2; exit 3"), &answer, &err));
    assert_false(answer.succeeded);
    assert_string_equal(answer.ending, "exited with status 3");
    assert_string_equal(answer.output, "out\n");
    assert_string_equal(answer.errors, "why\n");
}

TEST(a_tool_that_hangs_is_stopped)
{
    AUTO_TOOL_ANSWER answer = {0};
    struct error err = {0};
    assert_true(tool_ask((struct process_spec){.timeout_seconds = 0.1}, TEXT_LIST("sleep", "30"), &answer, &err));
    assert_false(answer.succeeded);
    assert_contains(answer.ending, "timed out");
    assert_string_equal(answer.output, "");
}

TEST(a_tool_that_cannot_start_is_an_error)
{
    AUTO_TOOL_ANSWER answer = {0};
    struct error err = {0};
    assert_false(tool_ask((struct process_spec){0}, TEXT_LIST(unit_path("absent")), &answer, &err));
    assert_contains(err.message, "cannot run");
}

TEST(a_version_is_the_rest_of_its_line)
{
    AUTO_FREE char *version = tool_version("Tool\nVersion 1.2 (build 3)\nmore", "Version ");
    assert_string_equal(version, "1.2 (build 3)");
    assert_null(tool_version("Tool", "Version "));
    assert_null(tool_version(NULL, "Version "));
}

TEST(the_last_debug_flag_decides)
{
    AUTO_STRVEC flags = {0};
    strvec_push_all(&flags, "-O2", "-gsplit-dwarf", NULL);
    assert_false(flags_give_lines(&flags));
    strvec_push(&flags, "-g");
    assert_true(flags_give_lines(&flags));
    strvec_push(&flags, "-g0");
    assert_false(flags_give_lines(&flags));
}

TEST(a_launch_filter_takes_names_and_expressions)
{
    static const struct {
        char *filter;
        bool takes_16;
        bool takes_32;
    } cases[] = {{NULL, true, true},
                 {"gemm", true, true},
                 {"add|gemm<16>", true, false},
                 {"regex:<3.>", false, true},
                 {"add", false, false}};
    struct error err = {0};
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        AUTO_LAUNCH_FILTER filter = {0};
        assert_true(launch_filter_init(&filter, &(struct launch_choice){.kernel_name = cases[i].filter}, &err));
        assert_int_equal(launch_filter_takes_kernel(&filter, "void gemm<16>(float*)"), cases[i].takes_16);
        assert_int_equal(launch_filter_takes_kernel(&filter, "void gemm<32>(float*)"), cases[i].takes_32);
    }
    AUTO_LAUNCH_FILTER filter = {0};
    assert_false(launch_filter_init(&filter, &(struct launch_choice){.kernel_name = "regex:("}, &err));
    assert_contains(err.message, "not a valid extended regular expression");
}

static bool locate_requested(const struct job *job, const char *requested, char **path,
                             UNUSED struct strvec *companions, struct error *err)
{
    return tool_locate(job->environment, requested, "tool", "install it", path, err);
}

static bool probe_only_shells(const struct job *job, struct offer *out, struct error *err)
{
    strvec_push(&out->metrics, "time");
    return strcmp(job->profiler, "/bin/sh") == 0 || fail(err, ERROR_INPUT, "it is no shell");
}

TEST(a_missing_profiler_is_told_from_a_broken_one)
{
    const struct profiler_check check = {"profiler", locate_requested, "install", probe_only_shells, "broken", "mend"};
    const struct job job = {.environment = &(struct strvec){0}};
    AUTO(check_list_release) check_list checks = {0};
    AUTO_CHECKED_PROFILER missing = {0};
    AUTO_CHECKED_PROFILER broken = {0};
    AUTO_CHECKED_PROFILER sound = {0};
    assert_false(check_profiler(&check, &job, unit_path("absent"), &missing, &checks));
    assert_false(check_profiler(&check, &job, "/bin/true", &broken, &checks));
    assert_true(check_profiler(&check, &job, "/bin/sh", &sound, &checks));
    assert_int_equal(checks.count, 2);
    assert_string_equal(checks.items[0].status, "missing");
    assert_string_equal(checks.items[0].fix, "install");
    assert_string_equal(checks.items[1].status, "broken");
    assert_string_equal(checks.items[1].detail, "it is no shell");
    assert_string_equal(sound.job.offer->metrics.items[0], "time");
}

TEST(a_snapshot_keeps_the_text_that_was_measured)
{
    unit_text_file("project/a.c", "before");
    const struct job job = {.program.path = unit_path("build/program"), .operator_root = unit_path("project")};
    AUTO_STRVEC sources = {0};
    strvec_push_all(&sources, "absent.c", "a.c", NULL);
    struct error err = {0};
    assert_false(snapshot_exists(unit_path("run")));
    assert_true(snapshot_take(&job, &sources, unit_path("run"), &err));
    assert_true(snapshot_exists(unit_path("run")));

    unit_text_file("project/a.c", "after");
    AUTO_DETAIL detail = {0};
    VECTOR_EACH (source, &sources)
        snapshot_load(unit_path("run"), *source, &detail);
    assert_int_equal(detail.files.count, 1);
    VECTOR_EACH (file, &detail.files)
        assert_string_equal(file->text, "before");
}

/* Reads one launch, and gives every block the status that the pass's metric names. */
static void judge_as_told(UNUSED const struct job *job, const struct pass *pass, UNUSED const struct run *run,
                          struct verdict *verdict, struct profile *profile)
{
    kernel_add_launch(profile, profile_kernel(profile, "add", NULL), 2, 1);
    json_put_text(profile->gaps, "cache", "not counted");
    verdict_set(verdict, pass->blocks, strcmp(pass->metric, "ok") == 0 ? STATUS_OK : STATUS_FAILED, NULL);
}

TEST(the_driver_lists_launches_and_gaps_only_of_a_run_that_was_read)
{
    const struct backend backend = {.name = "told", .judge = judge_as_told};
    const struct run run = {.location = "/result"};
    AUTO_VERDICT sound = {0};
    AUTO_VERDICT rejected = {0};
    profile_free(backend_judge(&backend, NULL, &(struct pass){.blocks = BLOCK_ALL, .metric = "ok"}, &run, &sound));
    profile_free(backend_judge(&backend, NULL, &(struct pass){.blocks = BLOCK_ALL, .metric = "no"}, &run, &rejected));
    assert_int_equal(sound.launches.count, 1);
    assert_int_equal(sound.launches.items[0].device, 1);
    assert_int_equal(sound.launches.items[0].index, 2);
    assert_string_equal(sound.launches.items[0].result_dir, "/result");
    assert_string_equal(json_get_text(sound.gaps, "cache"), "not counted");
    assert_int_equal(rejected.launches.count, 0);
    assert_int_equal(json_object_size(rejected.gaps), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tool_that_fails_is_an_answer),
        cmocka_unit_test(a_tool_that_hangs_is_stopped),
        cmocka_unit_test(a_tool_that_cannot_start_is_an_error),
        cmocka_unit_test(a_version_is_the_rest_of_its_line),
        cmocka_unit_test(the_last_debug_flag_decides),
        cmocka_unit_test(a_launch_filter_takes_names_and_expressions),
        cmocka_unit_test(a_missing_profiler_is_told_from_a_broken_one),
        cmocka_unit_test(a_snapshot_keeps_the_text_that_was_measured),
        cmocka_unit_test(the_driver_lists_launches_and_gaps_only_of_a_run_that_was_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
