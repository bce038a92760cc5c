#include "lib/unit.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void add_shell(struct strvec *argv, const char *script)
{
    strvec_push_all(argv, "sh", "-c", script, NULL);
}

/* Runs tests/tools/straggler.c after `prelude`. Returns the file that it writes its pids to. */
static const char *add_straggler(struct strvec *argv, const char *prelude, const char *name, const char *ending)
{
    AUTO_FREE char *self = path_of_self();
    AUTO_FREE char *folder = path_parent(self);
    AUTO_FREE char *program = path_join(folder, "../test-tools/straggler");
    AUTO_FREE char *script = xasprintf("%s; exec \"$@\"", prelude);
    const char *pid_file = unit_path(name);
    strvec_push_all(argv, "sh", "-c", script, "sh", program, pid_file, ending, NULL);
    return pid_file;
}

static size_t count_alive(const char *pid_file)
{
    struct error err;
    AUTO_STRBUF text = {0};
    AUTO_STRVEC pids = {0};
    assert_true(file_read(pid_file, 100, &text, &err));
    strvec_split(&pids, text.data, " \n");
    assert_int_equal(pids.count, 4);
    size_t alive = 0;
    VECTOR_EACH (pid, &pids)
        alive += kill((pid_t)strtol(*pid, NULL, 10), 0) == 0;
    return alive;
}

static void await_file(const char *path)
{
    for (int tries = 0; tries < 6000 && !path_exists(path); tries++)
        usleep(10000);
    assert_int_equal(count_alive(path), 4);
}

static struct process_result run_to_end(const struct process_spec *spec)
{
    struct error err;
    struct process_result result;
    assert_true(process_run(spec, &result, &err));
    return result;
}

TEST(exit_status_and_signal_are_results)
{
    AUTO_STRVEC exits = {0};
    AUTO_STRVEC dies = {0};
    add_shell(&exits, "exit 7");
    add_shell(&dies, "kill -KILL $$");
    assert_int_equal(run_to_end(&(struct process_spec){.argv = &exits}).return_code, 7);
    assert_int_equal(run_to_end(&(struct process_spec){.argv = &dies}).return_code, -SIGKILL);
}

TEST(a_program_that_cannot_start_is_an_error)
{
    AUTO_STRVEC argv = {0};
    strvec_push(&argv, unit_text_file("not-executable", "text"));
    struct error err;
    struct process_result result;
    assert_false(process_run(&(struct process_spec){.argv = &argv}, &result, &err));
    assert_contains(err.message, "not-executable");
    assert_contains(err.message, strerror(EACCES));
}

TEST(streams_are_captured_apart_in_the_given_folder_and_environment)
{
    AUTO_STRVEC argv = {0};
    AUTO_STRVEC environment = {0};
    add_shell(&argv, "pwd; echo \"$WORD$HOME\" >&2");
    strvec_push(&environment, "WORD=a b");
    struct process_spec spec = {.argv = &argv, .environment = &environment, .working_folder = "/"};
    struct error err;
    struct process_result result;
    AUTO_STRBUF out = {0};
    AUTO_STRBUF errors = {0};
    assert_true(process_capture(&spec, &result, &out, &errors, &err));
    assert_string_equal(out.data, "/\n");
    assert_string_equal(errors.data, "a b\n");
}

TEST(success_leaves_no_descendant_though_they_hold_the_output_open)
{
    AUTO_STRVEC argv = {0};
    const char *pids = add_straggler(&argv, "echo started", "success", "exit");
    struct error err;
    struct process_result result;
    AUTO_STRBUF out = {0};
    assert_true(
        process_capture(&(struct process_spec){.argv = &argv, .timeout_seconds = 60}, &result, &out, NULL, &err));
    assert_int_equal(result.return_code, 0);
    assert_string_equal(out.data, "started\n");
    assert_int_equal(count_alive(pids), 0);
}

TEST(a_timeout_kills_a_child_that_ignores_the_stop_signal_and_its_descendants)
{
    AUTO_STRVEC argv = {0};
    const char *pids = add_straggler(&argv, "trap '' TERM", "timeout", "hang");
    struct process_result result =
        run_to_end(&(struct process_spec){.argv = &argv, .timeout_seconds = 2, .grace_seconds = 0.05});
    assert_true(result.timed_out && result.stop_sent && result.kill_sent);
    assert_int_equal(result.return_code, 124);
    assert_int_equal(count_alive(pids), 0);
}

TEST(the_chosen_stop_signal_comes_first_and_spares_the_kill)
{
    AUTO_STRVEC argv = {0};
    add_shell(&argv, "trap 'echo saved; exit' INT; sleep 100");
    struct process_spec spec = {.argv = &argv, .timeout_seconds = 1, .stop_signal = SIGINT, .grace_seconds = 60};
    struct error err;
    struct process_result result;
    AUTO_STRBUF out = {0};
    assert_true(process_capture(&spec, &result, &out, NULL, &err));
    assert_string_equal(strbuf_text(&out), "saved\n");
    assert_true(result.timed_out && !result.kill_sent);
}

TEST(freeing_a_running_child_ends_its_descendants_and_no_others)
{
    AUTO_STRVEC first_argv = {0};
    AUTO_STRVEC second_argv = {0};
    const char *first_pids = add_straggler(&first_argv, ":", "first", "hang");
    const char *second_pids = add_straggler(&second_argv, ":", "second", "hang");
    struct error err;
    struct process *first = NULL;
    struct process *second = NULL;
    assert_true(process_start(&(struct process_spec){.argv = &first_argv}, &first, &err));
    assert_true(process_start(&(struct process_spec){.argv = &second_argv}, &second, &err));
    await_file(first_pids);
    await_file(second_pids);
    process_free(first);
    assert_int_equal(count_alive(first_pids), 0);
    assert_int_equal(count_alive(second_pids), 4);
    process_free(second);
    assert_int_equal(count_alive(second_pids), 0);
}

TEST(waiting_for_any_gives_the_one_that_ended)
{
    AUTO_STRVEC slow = {0};
    AUTO_STRVEC quick = {0};
    add_shell(&slow, "sleep 100");
    add_shell(&quick, "exit 3");
    struct error err;
    struct process *slots[3] = {NULL};
    assert_true(process_start(&(struct process_spec){.argv = &slow}, &slots[0], &err));
    assert_true(process_start(&(struct process_spec){.argv = &quick}, &slots[2], &err));
    size_t index = 0;
    struct process_result result;
    assert_true(process_wait_any(slots, 3, &index, &result, &err));
    assert_int_equal(index, 2);
    assert_int_equal(result.return_code, 3);
    assert_null(slots[2]);
    process_free(slots[0]);
}

/* The supervisor is a fork, since an interruption is remembered for good. Returns its wait status. */
static int signal_supervisor(const struct strvec *argv, const char *pids, int number)
{
    pid_t supervisor = fork();
    if (supervisor == 0) {
        signal(SIGHUP, SIG_DFL);
        struct error err;
        struct process_result result;
        bool ran = process_run(&(struct process_spec){.argv = argv}, &result, &err);
        _exit(!ran && err.kind == ERROR_INTERRUPTED ? process_interrupt_signal() : 0);
    }
    await_file(pids);
    int status = 0;
    kill(supervisor, number);
    waitpid(supervisor, &status, 0);
    return status;
}

TEST(a_signal_to_the_supervisor_ends_every_descendant_before_it_returns)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < ARRAY_SIZE(signals); i++) {
        AUTO_STRVEC argv = {0};
        const char *pids = add_straggler(&argv, ":", strsignal(signals[i]), "hang");
        int status = signal_supervisor(&argv, pids, signals[i]);
        assert_int_equal(WEXITSTATUS(status), signals[i]);
        assert_int_equal(count_alive(pids), 0);
    }
}

TEST(killing_the_supervisor_ends_every_descendant)
{
    AUTO_STRVEC argv = {0};
    const char *pids = add_straggler(&argv, "trap '' TERM", "killed", "hang");
    int status = signal_supervisor(&argv, pids, SIGKILL);
    assert_int_equal(WTERMSIG(status), SIGKILL);
    for (int tries = 0; tries < 6000 && count_alive(pids); tries++)
        usleep(10000);
    assert_int_equal(count_alive(pids), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exit_status_and_signal_are_results),
        cmocka_unit_test(a_program_that_cannot_start_is_an_error),
        cmocka_unit_test(streams_are_captured_apart_in_the_given_folder_and_environment),
        cmocka_unit_test(success_leaves_no_descendant_though_they_hold_the_output_open),
        cmocka_unit_test(a_timeout_kills_a_child_that_ignores_the_stop_signal_and_its_descendants),
        cmocka_unit_test(the_chosen_stop_signal_comes_first_and_spares_the_kill),
        cmocka_unit_test(freeing_a_running_child_ends_its_descendants_and_no_others),
        cmocka_unit_test(waiting_for_any_gives_the_one_that_ended),
        cmocka_unit_test(a_signal_to_the_supervisor_ends_every_descendant_before_it_returns),
        cmocka_unit_test(killing_the_supervisor_ends_every_descendant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
