#!/usr/bin/env bash
# The callgrind back end's main path, with the real Valgrind. tests/heavy/callgrind has the rarer programs.
# shellcheck source=../lib/callgrind.sh
source "$(dirname "$0")/../lib/callgrind.sh"

# The first launch's reads of the array, without the few that set the function up.
READS='[.kernels[0].launches[] | .data_reads / 1000 | floor]'

test_a_named_function_is_counted_by_launch_and_by_line() {
    make_scale
    umask 022
    profile 0 scale --kernel-name scale --launch-skip-before-match 1 --launch-count 5
    assert_equal "$(find out -name 'callgrind.out.*' -printf '%m\n' | sort -u)" 644
    assert_summary '[.coverage.measured, .coverage.launched]' '[3,3]'
    # The launch that was passed over is in the total, and is as much smaller than the second as that is than the third.
    assert_summary '.kernels[0] | .metrics.total_instructions.median == 3 * .launches[0].instructions' true
    assert_summary '[.main_metric, .exact, (.kernels[] | .name, .type)]' '["instructions",true,"scale","function"]'
    assert_summary '[.kernels[0].launches[].index]' '[1,2]'
    assert_summary "$READS" '[2,3]'
    assert_summary '.kernels[0] | ([.hot_lines[].cost] | add) == ([.launches[].instructions] | add)' true
    assert_summary '[.kernels[0].hot_lines[].file | split("/")[-1]] | unique' '["scale.c","triple.h"]'
    assert_summary '.kernels[0].metrics | has("duration_us")' false
    assert_summary .conditions.cache_geometry \
        'I1 32768 B, 64 B, 8-way associative; D1 32768 B, 64 B, 8-way associative; LL 8388608 B, 64 B, 16-way associative'
    assert_block roofline unavailable 'measures no time'
    assert_equal "$(grep -rl 'Trigger: --dump-after' out/01_details | wc -l)" 2

    echo 'edited afterwards' >triple.h
    expect 0 msopprof-collect report out -o report.html
    assert_contains report.html 'triple(volatile float'
    expect 0 msopprof-collect pack out -o bare.tar.gz --without source
    mkdir bare
    tar -C bare -xf bare.tar.gz
    assert_lacks bare 'triple(volatile float'
}

test_the_timing_preset_counts_the_same_instructions_without_simulating_caches() {
    make_scale
    profile 0 scale --preset fast
    local instructions
    instructions=$(jq .metrics.total_instructions.median out/summary.json)
    profile 0 scale --preset timing --strict
    assert_summary '.metrics.total_instructions.median' "$instructions"
    assert_summary '.kernels[0].metrics | has("data_reads")' false
}

test_the_whole_program_has_the_totals_of_callgrind_annotate() {
    make_scale
    profile 0 scale
    assert_summary '[.kernels[] | .name, .type]' '["scale","program"]'
    assert_summary '.kernels[0].functions[] | select(.name == "scale") | .calls' 3
    assert_summary '[.kernels[0].functions[].cost] | . == (sort | reverse)' true
    local pair
    for pair in Bcm:branch_misses D1mr:l1_read_misses Ir:instructions; do
        annotated_costs out/01_details/*/callgrind.out.* "${pair%:*}" >theirs
        jq -r ".kernels[0].functions[] | select(.${pair#*:} > 0) | \"\(.name) \(.${pair#*:})\"" out/summary.json |
            grep -E '^(scale|fib|main|exit|__run_exit)' | LC_ALL=C sort >ours
        assert_contains ours 'scale '
        assert_equal "$(LC_ALL=C comm -23 ours theirs)" ''
    done
    assert_summary '.kernels[0] | ([.functions[].cost] | add) + .omitted_function_cost + .metrics.startup_instructions.median' \
        "$(awk '{ sum += $NF } END { print sum }' theirs)"
}

test_builds_in_two_folders_give_the_same_counts() {
    local folder
    for folder in a 'a much longer 名字 with 100% more'; do
        mkdir "$folder"
        (
            cd "$folder" || exit
            compile stack <<'C'
#include <stdint.h>
KERNEL int walk(void)
{
    /* The count depends on where the stack lies. */
    volatile char local[40000];
    for (uintptr_t i = (uintptr_t)local % 4096; i < sizeof(local); i++)
        local[i] = 0;
    return local[39999];
}
int main(void) { return walk(); }
C
            NOISE=$folder$folder profile 0 stack --kernel-name walk
            jq '.kernels[0].metrics | map_values(.median) | {instructions, data_reads, data_writes, branches}' \
                out/summary.json >counts
        )
    done
    assert_json a/counts '.data_writes > 35000' true
    diff a/counts a\ */counts
}

test_a_filter_that_matches_nothing_lists_the_candidates() {
    make_scale
    profile 3 scale --kernel-name scael
    assert_contains "$ERR" "no function that ran matches --kernel-name 'scael'"
    assert_contains "$ERR" 'noinline'
    assert_contains "$ERR" 'Candidates: scale, fib'
    assert_lacks "$ERR" '_dl_'
}

test_cpp_functions_go_by_their_plain_names() {
    compile_cpp names <<'C'
namespace ns {
template <class T> KERNEL T sum(const volatile T *p, int n) { T s = 0; while (n--) s += *p; return s; }
KERNEL int get(volatile int *p, int *n) { return sum(p, *n); }
KERNEL int get(volatile int *p) { int n = 3000; return get(p, &n) + *p; }
}
extern "C" KERNEL int add(volatile int *p) { return ns::sum<char>((volatile char *)p, 4000); }
extern "C" KERNEL int add2(volatile int *p) { return ns::sum<char>((volatile char *)p, 5000); }
KERNEL int outer(volatile int *p) { for (int i = 0; i < 1000; i++) (void)*p; return 0; }
KERNEL int outer(volatile int **p) { for (int i = 0; i < 2000; i++) (void)**p; return 0; }
int main()
{
    volatile int zero = 0, *p = &zero;
    return ns::get(p) + add(p) + add2(p) + outer(p) + outer(&p);
}
C
    profile 0 names --kernel-name 'get|add*|outer'
    assert_summary '[.kernels[] | [(.metrics.data_reads.median / 1000 | floor), .name]] | sort' \
        '[[1,"outer(int volatile*)"],[2,"outer(int volatile**)"],[3,"ns::get"],[4,"add"],[5,"add2"]]'
    assert_contains out/summary.json 'counted only as part of the matching function that calls it: ns::get(int volatile*, int*)'
}

test_requests_that_cannot_work_are_refused_before_running() {
    make_scale
    profile 1 scale --launch-count 2
    assert_contains "$ERR" 'with no --kernel-name the whole program is one launch'
    profile 1 scale --callgrind-d1 49152,8,64
    assert_contains "$ERR" '--callgrind-d1 49152,8,64 is not a cache'
    profile 1 scale --profiler /bin/true
    assert_contains "$ERR" 'is not Valgrind'
    assert_absent out/collection_manifest.json
}

# write_dump FILE COST...: a file as callgrind writes it with no option, for a program with no line tables.
write_dump() {
    local total
    total=$(IFS=+ && echo $(("${*:2}")))
    {
        printf '%s\n' '# callgrind format' 'version: 1' 'creator: callgrind-3.19.0' 'pid: 7' 'cmd: app' \
            'positions: line' 'events: Ir' "summary: $total" 'ob=/work/app' 'fl=???' 'fn=main'
        printf '0 %s\n' "${@:2}"
        echo "totals: $total"
    } >"$1"
}

test_a_cut_file_cannot_pass_a_gate() {
    write_dump callgrind.out.1 100
    write_dump whole 60 90
    head -n -2 whole >callgrind.out.2
    expect 5 msopprof-collect compare callgrind.out.1 callgrind.out.2 --limit instructions:+0%
    assert_contains "$ERR" 'the new result is in doubt'
    expect 5 msopprof-collect compare callgrind.out.2 callgrind.out.1 --limit instructions:+0%
    assert_contains "$ERR" 'the baseline is in doubt: callgrind.out.2 is cut short'
}

test_a_plain_file_says_what_it_lacks_and_what_would_add_it() {
    write_dump callgrind.out.1 100
    expect 0 msopprof-collect show callgrind.out.1
    assert_contains "$OUT" 'source: the code that ran has no line tables; build it with -g'
    expect 0 msopprof-collect report callgrind.out.1 -o page.html
    assert_contains page.html 'no caches were simulated; run callgrind with --cache-sim=yes'
    assert_contains page.html 'no time and no device. It takes another back end'
    assert_lacks page.html '--feature roofline'
}

test_code_with_no_lines_does_not_inflate_the_lines_of_other_code() {
    write_dump plain 900 100
    sed 's|^0 100$|ob=/lib/ld-linux.so.2\nfl=dl.c\nfn=load\n7 100|' plain >callgrind.out.1
    expect 0 msopprof-collect show callgrind.out.1
    assert_lacks "$OUT" dl.c:7
    sed 's|^0 100$|fl=own.c\nfn=helper\n7 100|' plain >callgrind.out.2
    expect 0 msopprof-collect show callgrind.out.2
    assert_contains <(grep own.c:7 "$OUT") ' 10.0%'
}

run_tests "$@"
