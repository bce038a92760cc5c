#include "lib/unit.h"

#include "backend/callgrind/filter.h"
#include "backend/callgrind/read/read.h"
#include "base/text.h"
#include "format/lines.h"
#include "profile/detail.h"
#include "profile/kernel_name.h"

#include <math.h>

#define HEADER "# callgrind format\nversion: 1\ncreator: callgrind-3.19.0\npid: 7\ncmd:  ./app -n 3\npart: 1\n"

static const char body[] = "positions: instr line\nevents: Dr Ir Future\nsummary: 9 999\n\n"
                           "ob=(4) /build/app\nfl=(9) /build/out/../a.c\nfn=(2) main\n0x10 20 1 5\n"
                           "fi=(3) /build/b.h\n+4 -17 0 7 1\nfe=(9)\n* +18 0 1\n"
                           "cfn=(70) walk\ncalls=2 0x80 +9\n+1 * 3 60\n"
                           "cob=(5) /lib/libc.so\ncfi=(6) ???\ncfn=(71) walk\ncalls=1 0 0\n* * 0 4\n"
                           "jump=1 +2 +5\n* *\n+1 -1 0 2\n\n"
                           "fn=(70)\n0x80 30 1 20\ncfn=(72) walk'2\ncalls=2 * *\n* * 2 40\n"
                           "fn=(72)\n* * 2 40\ncfn=(72)\ncalls=5 * *\n* * 1 25\n"
                           "ob=(5)\nfl=(6)\nfn=(71)\n0 0 0 4\n\ntotals: 4 79 1\n";

static struct profile *read_file(const char *text, size_t length, struct error *err)
{
    AUTO_PROFILE profile = profile_new("callgrind");
    struct native native = {.path = unit_file("callgrind.out", text, length), .blocks = BLOCK_ALL};
    if (!callgrind_read(&native, profile, err))
        return NULL;
    profile_finish(profile);
    return STEAL(&profile);
}

static void check_costs(const char *text)
{
    struct error err;
    AUTO_PROFILE profile = read_file(text, strlen(text), &err);
    assert_non_null(profile);
    const struct kernel *kernel = profile->kernels.items[0];
    AUTO_STRBUF found = {0};
    VECTOR_EACH (function, &kernel->functions)
        strbuf_format(&found, "%s %g/%g x%g, ", function->name, function->cost, function->inclusive_cost,
                      function->calls);
    VECTOR_EACH (line, &kernel->lines)
        strbuf_format(&found, "%s:%ld %g, ", line->file, line->line, line->cost);
    assert_string_equal(found.data, "walk 60/60 x9, main 15/79 xnan, walk 4/4 x1, "
                                    "/build/a.c:30 60, /build/a.c:20 7, /build/b.h:3 7, /build/a.c:21 1, ");
    assert_string_equal(kernel->name, "app");
    assert_true(metric_spread(metric_find(&kernel->metrics, "data_reads")).median == 4);
    assert_int_equal(kernel->metrics.count, 3);
    assert_int_equal(profile->warnings.count, 0);
}

TEST(costs_follow_compression_inlining_calls_and_recursion_wherever_a_read_ends)
{
    for (size_t edge = 0; edge < sizeof(body); edge++) {
        int padding = (int)(LINES_READ_BYTES - strlen(HEADER) - 2 - edge);
        AUTO_FREE char *text = xasprintf(HEADER "#%*s\n%s", padding, "", body);
        check_costs(text);
    }
}

TEST(the_c_librarys_lines_do_not_pass_for_those_of_a_program_that_has_none)
{
    static const char text[] = HEADER "events: Ir\nob=/build/app\nfl=???\nfn=main\n0 900\n"
                                      "ob=/lib/libc.so\nfl=puts.c\nfn=puts\n12 7\ntotals: 907\n";
    struct error err;
    AUTO_PROFILE profile = read_file(text, strlen(text), &err);
    assert_non_null(profile);
    const struct kernel *kernel = profile->kernels.items[0];
    AUTO_DETAIL detail = {.wanted = DETAIL_ALL};
    detail_load(&kernel->launches.items[0].sources, &detail);
    assert_int_equal(kernel->lines.count, 0);
    assert_int_equal(detail.lines.count, 0);
    assert_int_equal(detail.tables.count, 1);
}

TEST(a_file_cut_anywhere_is_refused_or_marked)
{
    AUTO_FREE char *text = xasprintf(HEADER "%s", body);
    for (size_t length = 0; length < strlen(text) - strlen(" 1\n"); length++) {
        struct error err;
        AUTO_PROFILE profile = read_file(text, length, &err);
        if (profile)
            assert_contains(profile->doubts.count ? profile->doubts.items[0] : "", "cut short");
    }
}

TEST(damage_is_named_with_its_line)
{
    static const char *const cases[][2] = {
        {"events: Ir\nfn=f\n1 5\ntotals: 6\n", ":10: byte 108: expected totals that equal the sum"},
        {"events: Ir\nfn=(3)\n1 5\ntotals: 5\n", "an earlier line defined"},
        {"events: Ir\nfn=(99999999999) f\n1 5\ntotals: 5\n", "below 16777216"},
        {"events: Ir\nfn=f\n1 5 5\ntotals: 5\n", "at most one count for each event"},
        {"events: Time\nfn=f\n1 5\ntotals: 5\n", "with Ir among them"},
        {"events: Ir\ntotals: 0\n", "--toggle-collect matched no function"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        struct error err;
        AUTO_FREE char *text = xasprintf(HEADER "%s", cases[i][0]);
        assert_null(read_file(text, strlen(text), &err));
        assert_contains(err.message, cases[i][1]);
    }
}

TEST(separate_runs_in_a_folder_stay_apart)
{
    unit_text_file("runs/before", HEADER);
    unit_text_file("runs/after", HEADER);
    unit_text_file("runs/notes.txt", "version: 1\n");
    AUTO_STRVEC results = {0};
    callgrind_recognise(unit_path("runs"), &results);
    assert_int_equal(results.count, 2);
}

TEST(a_header_is_read_wherever_a_read_ends)
{
    for (int length = 4080; length < 4180; length++) {
        AUTO_FREE char *text = xasprintf("# callgrind format\ncmd: a%*s\npart: 2\nevents: Ir\npart: 3\n", length, "b");
        AUTO_DUMP_SET dumps = {0};
        dump_set_find(unit_text_file("long_command", text), &dumps);
        assert_int_equal(dumps.count, 1);
        assert_int_equal(strlen(dumps.items[0].header.command), length + 1);
        assert_int_equal(dumps.items[0].header.part, 2);
    }
}

TEST(names_fit_as_people_type_them)
{
    static const char instance[] =
        "std::pair<int, int> ns::Box<int>::sum<float, 3>(float const*, int) const [clone .isra.0]";
    static const struct {
        const char *name;
        const char *wanted;
        enum kernel_fit fit;
    } cases[] = {
        {"matmul.constprop.0", "matmul", KERNEL_FIT_EXACT},
        {"matmul2", "matmul", KERNEL_FIT_NONE},
        {"matmul._omp_fn.0", "matmul", KERNEL_FIT_NONE},
        {"matmul._omp_fn.0", "matmul._omp_fn*", KERNEL_FIT_GLOB},
        {"expf@@GLIBC_2.27", "expf", KERNEL_FIT_EXACT},
        {instance, "ns::Box::sum", KERNEL_FIT_EXACT},
        {instance, "sum", KERNEL_FIT_UNQUALIFIED},
        {instance, "sum<float,3>", KERNEL_FIT_UNQUALIFIED},
        {instance, "su*", KERNEL_FIT_GLOB},
        {instance, instance, KERNEL_FIT_EXACT},
        {instance, "*pair*", KERNEL_FIT_NONE},
        {instance, "Box", KERNEL_FIT_NONE},
        {"(anonymous namespace)::run(void (*)(int))", "run", KERNEL_FIT_UNQUALIFIED},
        {"label[abi:cxx11](int)", "label", KERNEL_FIT_EXACT},
        {"Vec::operator<(Vec const&) const", "Vec::operator<", KERNEL_FIT_EXACT},
        {"Vec::operator()(int)", "operator()", KERNEL_FIT_UNQUALIFIED},
        {"main::{lambda(int)#1}::operator()(int) const", "main", KERNEL_FIT_NONE},
    };
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        if (kernel_name_fit(cases[i].name, cases[i].wanted) != cases[i].fit)
            print_error("%s against %s\n", cases[i].wanted, cases[i].name);
        assert_int_equal(kernel_name_fit(cases[i].name, cases[i].wanted), cases[i].fit);
    }
}

TEST(patterns_never_take_in_a_function_that_was_not_chosen)
{
    const char *const names[] = {"add", "add2", "f(int*)", "padd2", "f(int*, int*)"};
    const bool chosen[] = {true, true, true, false, false};
    AUTO_COSTS costs = {0};
    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        costs_function(&costs, 0, (uint32_t)intern_add_text(&costs.names, names[i]));
    AUTO_STRVEC toggles = {0};
    AUTO_STRVEC dumps = {0};
    assert_false(pattern_spell(&costs, chosen, &toggles, &dumps));

    strvec_release(&toggles);
    strvec_release(&dumps);
    costs.functions.items[3].name = "other";
    assert_true(pattern_spell(&costs, chosen, &toggles, &dumps));
    for (size_t i = 0; i < 3; i++)
        VECTOR_EACH (function, &costs.functions)
            assert_true(
                text_matches(function->name, toggles.items[i]) == (function->name == costs.functions.items[i].name) &&
                text_matches(function->name, dumps.items[i]) == (function->name == costs.functions.items[i].name));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(costs_follow_compression_inlining_calls_and_recursion_wherever_a_read_ends),
        cmocka_unit_test(the_c_librarys_lines_do_not_pass_for_those_of_a_program_that_has_none),
        cmocka_unit_test(a_file_cut_anywhere_is_refused_or_marked),
        cmocka_unit_test(damage_is_named_with_its_line),
        cmocka_unit_test(separate_runs_in_a_folder_stay_apart),
        cmocka_unit_test(a_header_is_read_wherever_a_read_ends),
        cmocka_unit_test(names_fit_as_people_type_them),
        cmocka_unit_test(patterns_never_take_in_a_function_that_was_not_chosen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
