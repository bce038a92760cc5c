/* Seeded simulations of steps, of the repeats of a gate, and of the search; and the files of a history. */
#include "lib/unit.h"

#include "history/conditions.h"
#include "history/defaults.h"
#include "history/repeats.h"
#include "history/search.h"
#include "history/steps.h"
#include "history/timeline.h"

#include <math.h>
#include <stdlib.h>

enum { COMMITS = 200, TRIALS = 1000 };

static unsigned short seed[3];

static double noisy(double value)
{
    return value * (1 + 0.03 * sqrt(-2 * log(1 - erand48(seed))) * cos(2 * M_PI * erand48(seed)));
}

static level_change_list find(const double *values, size_t count, bool exact)
{
    level_change_list changes = {0};
    steps_find((struct figure_series){values, count, exact, 0}, &changes);
    return changes;
}

static bool has_step_near(const level_change_list *changes, size_t index)
{
    VECTOR_EACH (change, changes)
        if (change->index + 1 >= index && change->index <= index + 1)
            return true;
    return false;
}

TEST(steps_of_10_percent_in_3_percent_noise_are_placed_within_one_commit)
{
    int placed = 0;
    int extra = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        size_t first = 5 + (size_t)nrand48(seed) % 90;
        size_t second = first + 10 + (size_t)nrand48(seed) % 90;
        double factor = trial % 2 ? 1.1 : 1 / 1.1;
        double values[COMMITS];
        for (size_t i = 0; i < COMMITS; i++)
            values[i] = noisy(100 * (i >= first ? 1.1 : 1) * (i >= second ? factor : 1));
        level_change_list changes = find(values, COMMITS, false);
        placed += has_step_near(&changes, first) + has_step_near(&changes, second);
        extra += changes.count > 2;
        free(changes.items);
    }
    print_message("%d of %d steps placed; %d of %d histories had another\n", placed, 2 * TRIALS, extra, TRIALS);
    assert_true(placed >= 2 * TRIALS * 95 / 100);
    assert_true(extra < TRIALS * 5 / 100);
}

TEST(flat_histories_of_any_length_seldom_show_a_step)
{
    const size_t lengths[] = {2, 4, 7, 8, 12, 30, COMMITS};
    for (size_t length = 0; length < ARRAY_SIZE(lengths); length++) {
        int stepped = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            double values[COMMITS];
            for (size_t i = 0; i < lengths[length]; i++)
                values[i] = noisy(100);
            level_change_list changes = find(values, lengths[length], false);
            stepped += changes.count > 0;
            free(changes.items);
        }
        print_message("%d of %d flat histories of %zu commits had a step\n", stepped, TRIALS, lengths[length]);
        assert_true(stepped < TRIALS * 5 / 100);
    }
}

TEST(a_lone_spike_is_a_step_only_in_exact_counts)
{
    double values[COMMITS];
    for (size_t i = 0; i < COMMITS; i++)
        values[i] = i == 50 ? 300 : noisy(100);
    assert_int_equal(find(values, COMMITS, false).count, 0);
    level_change_list changes = find((const double[]){1000, 1001, 1020, 1001}, 4, true);
    assert_int_equal(changes.count, 2);
    assert_int_equal(changes.items[0].index, 2);
    free(changes.items);
}

static void add_repeat(struct profile *profile, long repeat, double duration_us)
{
    struct profile *pass = profile_new("simulated");
    pass->main_metric = "duration_us";
    struct launch *launch = kernel_add_launch(pass, profile_kernel(pass, "kernel", NULL), 0, 0);
    measure_record(pass, &launch->measures, "duration_us", noisy(duration_us));
    profile_finish(pass);
    profile_merge(profile, pass, repeat, MERGE_MEASUREMENT);
}

/* From one repeat a side, as a case with no REPEAT starts. */
static enum outcome gate_in_turns(double slowdown, long *count)
{
    struct error err = {0};
    AUTO_RULES rules = {0};
    assert_true(rule_parse("duration_us:+5%", &rules, &err));
    AUTO_PROFILE base = profile_new("simulated");
    AUTO_PROFILE current = profile_new("simulated");
    *count = 0;
    for (long wanted = 1;;) {
        for (; *count < wanted; ++*count) {
            add_repeat(base, *count, 100);
            add_repeat(current, *count, 100 * (1 + slowdown));
        }
        AUTO_COMPARISON comparison = {0};
        comparison_make(&comparison, base, current, &rules);
        wanted = repeats_wanted(&comparison, *count);
        assert_true(wanted <= REPEATS_CAP);
        if (wanted == *count)
            return comparison.verdict;
    }
}

TEST(taking_more_repeats_keeps_false_alarms_under_one_percent)
{
    enum { GATES = 3000 };
    int alarms = 0;
    int caught = 0;
    long repeats[2] = {0};
    for (long i = 0, count = 0; i < GATES; i++) {
        alarms += gate_in_turns(0, &count) != OUTCOME_PASSED;
        repeats[0] += count;
        caught += gate_in_turns(0.10, &count) == OUTCOME_EXCEEDED;
        repeats[1] += count;
    }
    print_message("of %d trials: %d false alarms in %.1f repeats, %d regressions caught in %.1f\n", GATES, alarms,
                  (double)repeats[0] / GATES, caught, (double)repeats[1] / GATES);
    assert_true(alarms < GATES / 100);
    assert_true(caught >= GATES * 95 / 100);
}

/* Commits 20 to 24 are a branch from 19, which commit 30 merges. */
static void make_graph(struct commit_list *list, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct commit *commit = VECTOR_PUSH(&list->commits);
        commit->hash = arena_format(&list->arena, "%zu", i);
        intern_add_text(&list->hashes, commit->hash);
        *ARENA_PUSH(&list->arena, &commit->parents) = i ? list->commits.items[i == 25 ? 19 : i - 1].hash : "good";
        if (i == 30)
            *ARENA_PUSH(&list->arena, &commit->parents) = "24";
    }
}

static bool graph_contains(size_t commit, size_t ancestor)
{
    return commit >= ancestor && !(ancestor >= 20 && ancestor <= 24 && commit >= 25 && commit < 30);
}

TEST(the_search_finds_any_of_63_commits_in_7_steps)
{
    enum { COUNT = 63 };
    AUTO_COMMITS list = {0};
    make_graph(&list, COUNT);
    for (size_t culprit = 0; culprit < COUNT; culprit++) {
        struct suspect suspects[COUNT] = {[COUNT - 1] = {.finding = FINDING_PAST}};
        int steps = 0;
        for (size_t next; search_narrow(&list, suspects) && (next = search_choose(&list, suspects)) != SIZE_MAX;
             steps++)
            suspects[next].finding = graph_contains(next, culprit) ? FINDING_PAST : FINDING_WITHIN;
        assert_int_equal(search_narrow(&list, suspects), 1);
        assert_true(suspects[culprit].is_candidate);
        assert_true(steps <= 7);
    }
}

/* Equal values have the same summary, as a reused result has. */
static void write_point(const char *folder, int number, double value, const char *chip)
{
    AUTO_FREE char *name = xasprintf("%s/points/00/%d.json", folder, number);
    AUTO_FREE char *text =
        xasprintf("{\"schema\": \"msopprof-history/v1\", \"commit\": \"%040d\", \"subject\": \"s\", \"committed\": %d, "
                  "\"points\": [{\"case\": \"k\", \"metric\": \"m\", \"unit\": \"us\", \"value\": %f, \"min\": %f, "
                  "\"max\": %f, \"repeats\": 1, \"summary\": \"%024.0f\", \"conditions\": {\"chip\": \"%s\"}}]}",
                  number, number, value, value, value, value * 1e6, chip);
    unit_text_file(name, text);
}

static const struct case_timeline *open_case(const char *folder, struct history *history, struct commit_timeline *out)
{
    struct error err = {0};
    history_read(unit_path(folder), NULL, history);
    assert_true(timeline_make(history, NULL, out, &err));
    assert_int_equal(out->cases.count, 1);
    return out->cases.items;
}

TEST(another_chip_starts_a_segment_and_makes_no_step)
{
    for (int i = 0; i < 40; i++)
        write_point("chips", i, noisy(i < 20 ? 100 : 200), i < 20 ? "old" : "new");
    AUTO_HISTORY history = {0};
    AUTO_TIMELINE timeline = {0};
    const struct case_timeline *line = open_case("chips", &history, &timeline);
    assert_int_equal(line->segments.count, 2);
    assert_int_equal(line->steps.count, 0);
    AUTO_FREE char *change = conditions_describe_change(line->segments.items[0].first->conditions,
                                                        line->segments.items[1].first->conditions);
    assert_string_equal(change, "chip was old, is new");
}

TEST(reused_results_do_not_turn_noise_into_steps)
{
    double value = 0;
    for (int i = 0; i < 100; i++) {
        value = i % 5 ? value : noisy(i < 50 ? 100 : 130);
        write_point("reused", i, value, "chip");
    }
    AUTO_HISTORY history = {0};
    AUTO_TIMELINE timeline = {0};
    const struct case_timeline *line = open_case("reused", &history, &timeline);
    assert_int_equal(line->steps.count, 1);
    assert_int_equal(line->steps.items->last_before->point->origin->committed, 49);
    assert_int_equal(line->steps.items->first_after->point->origin->committed, 50);
}

TEST(a_file_of_a_newer_version_or_with_no_figure_is_refused_whole)
{
    const char *const samples[][2] = {
        {"{\"schema\": \"msopprof-history/v2\", \"points\": 1}", "this version reads msopprof-history/v1"},
        {"{\"schema\": \"msopprof-history/v1\", \"points\": [{\"case\": \"k\", \"metric\": \"m\", \"unit\": \"us\"}]}",
         "no valid \"value\""},
        {"[]", "no valid \"schema\""},
    };
    for (size_t i = 0; i < ARRAY_SIZE(samples); i++) {
        AUTO_HISTORY history = {0};
        struct error err = {0};
        assert_false(history_read_file(unit_text_file("odd.json", samples[i][0]), NULL, &history, &err));
        assert_contains(err.message, samples[i][1]);
        assert_int_equal(history.points.count, 0);
    }
}

static void defaults_are_read_from_calls_and_not_from_comments_or_strings(UNUSED void **state)
{
    static const char code[] = "OPTION (A \"a (b) # c\" true)\r\n"
                               "option(B \"\") # option(NO \"\" ON)\n"
                               "#[=[ ]]\nset(NO 1 CACHE STRING \"\") ]=]\n"
                               "if((X) AND Y)\n set(C 1 \"2 \\\"3\" CACHE STRING \"\")\nendif()\n"
                               "message(\"option(NO x ON)\")\nset(NO 1)\nset(NO 1 CACHE INTERNAL \"\")\n"
                               "set(D \"\" CACHE STRING \"\" FORCE)\n";
    AUTO_DEFAULTS defaults = {0};
    defaults_parse(code, &defaults);
    AUTO_FREE char *plain = strvec_join(&defaults.plain, "|");
    AUTO_FREE char *forced = strvec_join(&defaults.forced, "|");
    assert_string_equal(plain, "A=ON|B=OFF|C=1;2 \"3");
    assert_string_equal(forced, "D=");
    for (size_t length = 0; length < sizeof(code); length++) {
        AUTO_FREE char *cut = xstrndup(code, length);
        AUTO_DEFAULTS some = {0};
        defaults_parse(cut, &some);
        assert_in_range(some.plain.count, 0, 3);
    }
}

static int set_seed(UNUSED void **state)
{
    memcpy(seed, (unsigned short[]){1, 2, 3}, sizeof(seed));
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(steps_of_10_percent_in_3_percent_noise_are_placed_within_one_commit, set_seed),
        cmocka_unit_test_setup(flat_histories_of_any_length_seldom_show_a_step, set_seed),
        cmocka_unit_test_setup(a_lone_spike_is_a_step_only_in_exact_counts, set_seed),
        cmocka_unit_test_setup(taking_more_repeats_keeps_false_alarms_under_one_percent, set_seed),
        cmocka_unit_test(the_search_finds_any_of_63_commits_in_7_steps),
        cmocka_unit_test_setup(another_chip_starts_a_segment_and_makes_no_step, set_seed),
        cmocka_unit_test_setup(reused_results_do_not_turn_noise_into_steps, set_seed),
        cmocka_unit_test(defaults_are_read_from_calls_and_not_from_comments_or_strings),
        cmocka_unit_test(a_file_of_a_newer_version_or_with_no_figure_is_refused_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
