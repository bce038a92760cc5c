/* Summaries, and the baselines that are made from them. */
#include "lib/unit.h"

#include "base/file.h"
#include "base/json.h"
#include "compare/compare.h"
#include "output/export/baseline.h"
#include "profile/detail.h"
#include "profile/summary.h"
#include "store/manifest.h"

#include <math.h>

enum { LINE_COUNT = 80 };

/* As if built in `root`, where the cache model gave `misses`. */
static struct profile *counted_profile(const char *root, double misses)
{
    struct profile *profile = profile_new("counter");
    profile->main_metric = profile->line_cost_unit = "instructions";
    profile->exact = true;
    json_put(profile->conditions, "inexact_metrics", json_pack("[s]", "*_misses"));
    profile_warn(profile, "something about %s", root);
    struct kernel *kernel = profile_kernel(profile, "k\xFF", "_Z1k");
    struct launch *launch = kernel_add_launch(profile, kernel, 0, -1);
    measure_record(profile, &launch->measures, "instructions", 9007199254740992.0);
    measure_record(profile, &launch->measures, "l1_misses", misses);
    const char *source = arena_format(&profile->arena, "%s/src/k.c", root);
    for (long line = 1; line <= LINE_COUNT; line++)
        *ARENA_PUSH(&profile->arena, &kernel->lines) = (struct line_cost){source, line, (double)line, NULL};
    kernel->lines.items[LINE_COUNT - 1].file = arena_format(&profile->arena, "%s-sdk/vector.h", root);
    kernel->lines.items[LINE_COUNT - 2].file = arena_format(&profile->arena, "%s/out/made.c", root);
    *ARENA_PUSH(&profile->arena, &kernel->functions) = (struct function_cost){"k", source, NAN, 5, 7, launch->measures};
    text_list_add(profile, &kernel->advice, arena_format(&profile->arena, "%g misses", misses));
    profile_finish(profile);
    json_auto_t *manifest =
        json_pack("{s{ss ss ss+}}", "case", "name", "demo", "source_root", root, "build_root", root, "/out");
    manifest_describe(manifest, profile);
    return profile;
}

static struct profile *read_back(const json_t *summary)
{
    struct error err = {0};
    struct profile *profile = NULL;
    assert_true(summary_to_profile(summary, "summary", &profile, &err));
    return profile;
}

static char *write_baseline(const char *name, const struct profile *profile, const rule_list *rules)
{
    struct error err = {0};
    AUTO_STRBUF text = {0};
    assert_true(baseline_write(unit_path(name), profile, rules, NULL, &err));
    assert_true(file_read(unit_path(name), 1 << 20, &text, &err));
    return strbuf_detach(&text);
}

TEST(a_summary_reads_back_as_itself)
{
    AUTO_PROFILE profile = counted_profile("/a", 3.5);
    json_auto_t *first = summary_from_profile(profile);
    AUTO_PROFILE copy = read_back(first);
    json_auto_t *second = summary_from_profile(copy);
    assert_true(json_equal(first, second));

    const struct kernel *kernel = copy->kernels.items[0];
    assert_string_equal(kernel->name, "k\xFF");
    assert_int_equal(kernel->launches.items[0].device, -1);
    assert_true(isnan(kernel->functions.items[0].calls));
    assert_int_equal(kernel->lines.count, SUMMARY_LINE_LIMIT);
    assert_true(kernel->omitted_line_cost == 465);
    assert_string_equal(kernel->lines.items[1].file, "<build>/made.c");
    assert_string_equal(kernel->lines.items[2].file, "src/k.c");
}

TEST(baselines_from_two_folders_are_the_same_and_small)
{
    AUTO_PROFILE here = counted_profile("/here", 3);
    AUTO_PROFILE there = counted_profile("/over/there", 4);
    AUTO_FREE char *first = write_baseline("new/folder/here.json", here, NULL);
    AUTO_FREE char *second = write_baseline("there.json", there, NULL);
    assert_string_equal(first, second);
    assert_contains(first, "\n        {\"file\": \"<external>/vector.h\", \"line\": 80, \"cost\": 80},\n");
    assert_true(strlen(first) < 2500);
}

TEST(a_profile_does_not_differ_from_its_own_baseline)
{
    struct error err = {0};
    AUTO_RULES rules = {0};
    assert_true(rule_parse("instructions:+0%", &rules, &err) && rule_parse("l1_misses:+0%", &rules, &err));
    AUTO_PROFILE profile = counted_profile("/here", 1.0 / 3);
    AUTO_FREE char *text = write_baseline("own.json", profile, &rules);
    json_auto_t *document = json_loads(text, 0, NULL);
    AUTO_PROFILE baseline = read_back(document);
    AUTO_COMPARISON comparison = {0};
    comparison_make(&comparison, baseline, profile, &rules);
    assert_string_equal(comparison.headline, "Passed: 2 checks passed; 1 kernel compared.");
    assert_int_equal(comparison.kernels.items[0].lines.count, 0);
    assert_int_equal(comparison.kernels.items[0].metrics.count, 0);
}

static bool load_source(const struct detail_source *source, struct detail *out, UNUSED struct error *err)
{
    *ARENA_PUSH(&out->arena, &out->files) = (struct source_file){"k.c", source->key};
    return true;
}

/* Its three lines from `first_line` on cost `scale` times 10, 20 and 30. */
static struct profile *profile_with_source(const char *text, long first_line, double scale)
{
    struct profile *profile = profile_new("counter");
    struct kernel *kernel = profile_kernel(profile, "k", NULL);
    *ARENA_PUSH(&profile->arena, &profile->sources) = (struct detail_source){.load = load_source, .key = text};
    for (long i = 0; i < 3; i++)
        *ARENA_PUSH(&profile->arena, &kernel->lines) =
            (struct line_cost){"k.c", first_line + i, scale * 10 * (double)(i + 1), NULL};
    profile_finish(profile);
    return profile;
}

TEST(a_baseline_finds_its_lines_after_they_moved_and_all_their_costs_changed)
{
    AUTO_PROFILE before = profile_with_source("for (i)\n for (j)\n  secret += a;\n", 1, 1);
    AUTO_PROFILE after = profile_with_source("\n\nfor (i)\n for (j)\n  secret += a + b;\n", 3, 7);
    AUTO_FREE char *text = write_baseline("moved.json", before, NULL);
    assert_null(strstr(text, "secret"));
    json_auto_t *document = json_loads(text, 0, NULL);
    AUTO_PROFILE baseline = read_back(document);
    AUTO_COMPARISON comparison = {0};
    comparison_make(&comparison, baseline, after, NULL);
    const cost_change_list *moves = &comparison.kernels.items[0].lines;
    assert_int_equal(moves->count, 3);
    VECTOR_EACH (move, moves)
        assert_true(move->current == 7 * move->base);
    assert_string_equal(moves->items[0].text, "secret += a + b;");
}

TEST(only_a_baseline_is_overwritten_and_only_when_it_differs)
{
    struct error err = {0};
    AUTO_PROFILE profile = counted_profile("/here", 3);
    bool changed = false;
    const char *conflicted = unit_text_file("merged.json", "{\"schema\": \"" SUMMARY_SCHEMA "\",\n<<<<<<< HEAD\n");
    assert_true(baseline_write(conflicted, profile, NULL, &changed, &err) && changed);
    assert_true(baseline_write(conflicted, profile, NULL, &changed, &err) && !changed);
    assert_false(baseline_write(unit_text_file("k.c", "int main;"), profile, NULL, NULL, &err));
    assert_contains(err.message, "is not a baseline");
    assert_false(baseline_write(unit_text_file("presets.json", "{\"version\": 3}"), profile, NULL, NULL, &err));
}

TEST(a_spread_is_that_of_the_sorted_values_in_whatever_order_they_come)
{
    enum { PRIME = 101, STEP = 37, COPIES = 3 };
    for (size_t count = 1; count < PRIME; count++) {
        double values[PRIME];
        size_t filled = 0;
        for (size_t i = 0; i < PRIME; i++)
            if (i * STEP % PRIME < count)
                values[filled++] = floor((double)(i * STEP % PRIME) / COPIES);
        const size_t middles[] = {(count - 1) / 2 / COPIES, count / 2 / COPIES};
        struct spread spread = spread_of(values, count);
        assert_true(spread.median == (double)(middles[0] + middles[1]) / 2);
        assert_true(spread.minimum == 0 && spread.maximum == floor((double)(count - 1) / COPIES));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_summary_reads_back_as_itself),
        cmocka_unit_test(a_spread_is_that_of_the_sorted_values_in_whatever_order_they_come),
        cmocka_unit_test(baselines_from_two_folders_are_the_same_and_small),
        cmocka_unit_test(a_profile_does_not_differ_from_its_own_baseline),
        cmocka_unit_test(a_baseline_finds_its_lines_after_they_moved_and_all_their_costs_changed),
        cmocka_unit_test(only_a_baseline_is_overwritten_and_only_when_it_differs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
