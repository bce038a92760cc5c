#include "lib/unit.h"

#include "base/file.h"
#include "base/json.h"
#include "output/html/report.h"
#include "profile/detail.h"

#include <math.h>
#include <stdlib.h>

enum { PAGE_LIMIT_BYTES = 10 * 1000 * 1000 };

static size_t load_count;

static struct kernel *add_kernel(struct profile *profile, const char *name, long launch_count, double duration_us,
                                 const struct detail_source *source)
{
    profile->main_metric = "duration_us";
    struct kernel *kernel = profile_kernel(profile, name, NULL);
    for (long index = 0; index < launch_count; index++) {
        struct launch *launch = kernel_add_launch(profile, kernel, index, 0);
        measure_record(profile, &launch->measures, "duration_us", duration_us);
        if (source)
            *ARENA_PUSH(&profile->arena, &launch->sources) = *source;
    }
    return kernel;
}

static char *read_page(const char *path)
{
    struct error err = {0};
    AUTO_STRBUF page = {0};
    assert_true(file_read(path, PAGE_LIMIT_BYTES, &page, &err));
    return strbuf_detach(&page);
}

static char *page_of(struct profile *profile, struct report_options options)
{
    struct error err = {0};
    profile_finish(profile);
    load_count = 0;
    assert_true(report_write(unit_path("page.html"), &(struct result){"case", profile, false}, &options, &err));
    return read_page(unit_path("page.html"));
}

static char *page_of_source(struct detail_source source)
{
    AUTO_PROFILE profile = profile_new("test");
    add_kernel(profile, "kernel", 1, 1, &source);
    return page_of(profile, (struct report_options){0});
}

static json_t *document(const char *page, const char *id)
{
    AUTO_FREE char *opening = xasprintf("id=\"%s\">", id);
    assert_contains(page, opening);
    json_t *parsed = json_loads(strstr(page, opening) + strlen(opening), JSON_DISABLE_EOF_CHECK, NULL);
    assert_non_null(parsed);
    return parsed;
}

static json_t *item(const json_t *object, const char *key, size_t index)
{
    return json_array_get(json_object_get(object, key), index);
}

static json_t *blob(const char *page, const json_t *object, const char *key)
{
    AUTO_FREE char *id = xasprintf("blob-%ld", json_get_long(object, key, -1));
    return document(page, id);
}

static json_t *first_launch_part(const char *page, const char *name)
{
    json_auto_t *catalog = document(page, "catalog");
    return blob(page, json_object_get(item(item(catalog, "kernels", 0), "launches", 0), "parts"), name);
}

/* Latest first. Lane "half" is busy for half of every microsecond; "early" for the first quarter of the whole. */
static bool load_spans(const struct detail_source *source, struct detail *out, UNUSED struct error *err)
{
    load_count++;
    for (long i = source->number - 2; i >= 0; i--)
        detail_emit_span(out, &(struct span){DETAIL_TIMELINE, "core", "half", "add", NULL, 1000 + (double)i, 0.5});
    detail_emit_span(
        out, &(struct span){DETAIL_TIMELINE, "core", "early", "copy", "a note", 1000, (double)source->number / 4});
    return true;
}

TEST(a_hundred_thousand_spans_are_kept_whole)
{
    AUTO_FREE char *page = page_of_source((struct detail_source){.load = load_spans, .number = 100000});
    json_auto_t *timeline = first_launch_part(page, "timeline");
    assert_int_equal(load_count, 1);
    assert_int_equal(json_get_long(timeline, "binCount", -1), 0);
    assert_int_equal(json_array_size(json_object_get(item(timeline, "lanes", 0), "spans")), 4 * 99999);
    AUTO_FREE char *early = json_dumps(json_object_get(item(timeline, "lanes", 1), "spans"), JSON_COMPACT);
    assert_string_equal(early, "[0,25000,1,0]");
}

TEST(more_spans_are_binned_with_exact_totals)
{
    AUTO_FREE char *page = page_of_source((struct detail_source){.load = load_spans, .number = 1000001});
    json_auto_t *timeline = first_launch_part(page, "timeline");
    size_t bin_count = (size_t)json_get_long(timeline, "binCount", 0);
    assert_int_equal(json_get_long(timeline, "spanCount", 0), 1000001);
    assert_float_equal(json_get_double(item(timeline, "lanes", 0), "busyUs"), 500000, 1);
    assert_float_equal(json_number_value(json_array_get(item(timeline, "longest", 0), 2)), 250000.25, 0);
    const char *half = json_get_text(item(timeline, "lanes", 0), "bins");
    const char *early = json_get_text(item(timeline, "lanes", 1), "bins");
    assert_true(bin_count > 1000);
    assert_int_equal(strspn(half, "efgh"), bin_count);
    assert_int_equal(strspn(early, "/"), bin_count / 4);
    assert_int_equal(strspn(early + bin_count / 4 + 1, "A"), bin_count - bin_count / 4 - 1);
}

static bool load_distinct_spans(const struct detail_source *source, struct detail *out, UNUSED struct error *err)
{
    for (long i = 0; i < source->number; i++) {
        AUTO_FREE char *text = xasprintf("%s: a long text that no other span has, number %ld", source->key, i);
        detail_emit_span(out, &(struct span){DETAIL_TIMELINE, "core", "lane", text, text, (double)i / 7, 1 / 3.0});
        detail_emit_span(out, &(struct span){DETAIL_INSTRUCTION_TIMELINE, "core", text, text, text, (double)i, 1});
    }
    return true;
}

TEST(the_page_stays_small_when_every_launch_has_a_full_timeline)
{
    AUTO_PROFILE profile = profile_new("test");
    for (int i = 0; i < 6; i++) {
        const char *name = arena_format(&profile->arena, "kernel%d", i);
        add_kernel(profile, name, 1, 1,
                   &(struct detail_source){.load = load_distinct_spans, .key = name, .number = 100000});
    }
    AUTO_FREE char *page = page_of(profile, (struct report_options){0});
    json_auto_t *catalog = document(page, "catalog");
    json_auto_t *timeline = first_launch_part(page, "timeline");
    json_auto_t *crowded = first_launch_part(page, "instructionTimeline");
    assert_true(json_get_bool(timeline, "textsCut"));
    assert_int_equal(json_get_long(crowded, "lanelessCount", 0), 98000);
    assert_true(json_get_bool(item(item(catalog, "kernels", 5), "launches", 0), "leftOut"));
}

static bool load_instructions(const struct detail_source *source, struct detail *out, UNUSED struct error *err)
{
    for (long i = 0; i < source->number; i++) {
        AUTO_FREE char *address = xasprintf("%ld", i);
        double cost = i % 30 ? 1 : 2;
        detail_emit_instruction(out, &(struct instruction){address, "add", NULL, "a.c", 1, cost, NAN, NAN, NAN, NULL});
    }
    return true;
}

TEST(the_costliest_instructions_are_kept_in_their_order)
{
    AUTO_FREE char *page = page_of_source((struct detail_source){.load = load_instructions, .number = 300000});
    json_auto_t *instructions = first_launch_part(page, "instructions");
    assert_int_equal(json_get_long(instructions, "total", 0), 300000);
    assert_int_equal(json_array_size(json_object_get(instructions, "rows")), 10000);
    for (size_t i = 0; i < 10000; i++)
        assert_int_equal(strtol(json_string_value(json_array_get(item(instructions, "rows", i), 0)), NULL, 10), 30 * i);
}

static bool load_long_file(UNUSED const struct detail_source *source, struct detail *out, UNUSED struct error *err)
{
    AUTO_STRBUF text = {0};
    for (int line = 1; line <= 50000; line++)
        strbuf_format(&text, "line %d\r\n", line);
    *ARENA_PUSH(&out->arena, &out->files) = (struct source_file){"long.c", arena_copy(&out->arena, text.data)};
    *ARENA_PUSH(&out->arena, &out->lines) = (struct source_line){.file = "long.c", .line = 49998, .cost = 7};
    return true;
}

TEST(a_long_file_keeps_the_text_around_its_measured_lines)
{
    AUTO_FREE char *page = page_of_source((struct detail_source){.load = load_long_file});
    json_auto_t *source = first_launch_part(page, "source");
    json_auto_t *text = blob(page, item(source, "files", 0), "text");
    AUTO_FREE char *dumped = json_dumps(text, JSON_COMPACT);
    assert_true(json_get_bool(item(source, "files", 0), "excerpt"));
    assert_string_equal(dumped, "[[49994,[\"line 49994\",\"line 49995\",\"line 49996\",\"line 49997\",\"line 49998\","
                                "\"line 49999\",\"line 50000\"]]]");
}

TEST(of_ten_thousand_launches_the_chosen_and_the_slowest_have_detail)
{
    AUTO_PROFILE profile = profile_new("test");
    struct kernel *kernel =
        add_kernel(profile, "k", 10000, 2, &(struct detail_source){.load = load_spans, .number = 3});
    measure_record(profile, &kernel->launches.items[7777].measures, "duration_us", 90);
    AUTO_FREE char *page = page_of(profile, (struct report_options){.launch_chosen = true, .launch_index = 9000});
    json_auto_t *catalog = document(page, "catalog");
    const json_t *entry = item(catalog, "kernels", 0);
    assert_in_range(load_count, 2, 24);
    assert_in_range(strlen(page), 1, 300000);
    assert_int_equal(json_get_long(entry, "launchCount", 0), 10000);
    assert_int_equal(json_get_long(item(entry, "launches", 0), "index", 0), 9000);
    assert_int_equal(json_get_long(item(entry, "launches", 1), "index", 0), 7777);
    assert_false(json_get_bool(item(entry, "launches", 1), "leftOut"));
    assert_true(json_get_bool(item(entry, "launches", 100), "leftOut"));
    json_auto_t *trend = blob(page, json_object_get(entry, "parts"), "trend");
    AUTO_FREE char *step =
        json_dumps(item(trend, "steps", 7777 / (size_t)json_get_long(trend, "stride", 1)), JSON_COMPACT);
    assert_string_equal(step, "[2,90]");
}

TEST(many_kernels_are_ranked_and_cut_saying_so)
{
    AUTO_PROFILE profile = profile_new("test");
    for (int i = 1; i <= 5000; i++)
        add_kernel(profile, arena_format(&profile->arena, "k%d", i), i == 3000 ? 2 : 1, i, NULL);
    AUTO_FREE char *page = page_of(profile, (struct report_options){0});
    json_auto_t *catalog = document(page, "catalog");
    assert_string_equal(json_get_text(item(catalog, "kernels", 0), "name"), "k3000");
    assert_string_equal(json_get_text(item(catalog, "kernels", 1), "name"), "k5000");
    assert_contains(page, "Showing the first 200 of 5,000 kernels");
}

static bool load_nothing(UNUSED const struct detail_source *source, UNUSED struct detail *out, struct error *err)
{
    return fail(err, ERROR_INPUT, "trace.json is cut short");
}

TEST(detail_that_cannot_be_read_becomes_a_note)
{
    AUTO_FREE char *page = page_of_source((struct detail_source){.load = load_nothing});
    assert_contains(page, "\"notes\":[\"trace.json is cut short\"]");
}

TEST(a_gap_gives_its_reason_and_what_to_run)
{
    AUTO_PROFILE profile = profile_new("test");
    add_kernel(profile, "k", 1, 1, NULL);
    json_put_text(profile->gaps, "source", "the program has no line table");
    AUTO_FREE char *page = page_of(profile, (struct report_options){0});
    assert_contains(page, "<p class=\"gap\">Not known: the program has no line table. ");
    assert_contains(page, "<code>msopprof-collect collect --backend test --feature source</code>");
    assert_contains(page,
                    "\"roofline\":\"the profiler's output does not hold it. If that run did not ask for it, `msop");
}

TEST(the_index_ranks_cases_and_links_only_to_relative_paths)
{
    AUTO_PROFILE slow = profile_new("test");
    AUTO_PROFILE fast = profile_new("test");
    add_kernel(slow, "k", 1, 40, NULL);
    add_kernel(fast, "<k>", 1, 10, NULL);
    profile_finish(slow);
    profile_finish(fast);
    AUTO_RANKING ranking = {0};
    ranking_add(&ranking,
                &(struct ranking_case){.name = "broken", .reason = "<b>no", .failed = true, .log = "<i>first\nlast"},
                NULL);
    ranking_add(&ranking,
                &(struct ranking_case){.name = "slow", .status = "partial", .link = "javascript:a #b\"/report.html"},
                slow);
    ranking_add(&ranking, &(struct ranking_case){.name = "fast", .link = "fast/report.html"}, fast);
    ranking_finish(&ranking);
    struct error err = {0};
    assert_true(report_write_index(unit_path("index.html"), &ranking, &err));
    AUTO_FREE char *page = read_page(unit_path("index.html"));

    const char *at = page;
    static const char *const in_order[] = {"script-src 'none'",
                                           "1 failed",
                                           "broken",
                                           "&#60;b&#62;no",
                                           "&#60;i&#62;first\nlast\n</pre>",
                                           "href=\"./fast/report.html\"",
                                           "&#60;k&#62;",
                                           "width:25.0%",
                                           "href=\"./javascript%3Aa%20%23b%22/report.html\"",
                                           ">4×",
                                           "width:100.0%",
                                           "<span class=\"tag warning\">partial"};
    for (size_t i = 0; i < ARRAY_SIZE(in_order); i++) {
        assert_contains(at, in_order[i]);
        at = strstr(at, in_order[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hundred_thousand_spans_are_kept_whole),
        cmocka_unit_test(more_spans_are_binned_with_exact_totals),
        cmocka_unit_test(the_page_stays_small_when_every_launch_has_a_full_timeline),
        cmocka_unit_test(the_costliest_instructions_are_kept_in_their_order),
        cmocka_unit_test(a_long_file_keeps_the_text_around_its_measured_lines),
        cmocka_unit_test(of_ten_thousand_launches_the_chosen_and_the_slowest_have_detail),
        cmocka_unit_test(many_kernels_are_ranked_and_cut_saying_so),
        cmocka_unit_test(detail_that_cannot_be_read_becomes_a_note),
        cmocka_unit_test(a_gap_gives_its_reason_and_what_to_run),
        cmocka_unit_test(the_index_ranks_cases_and_links_only_to_relative_paths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
