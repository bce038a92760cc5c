#!/usr/bin/env bash
# Files that users made with Valgrind themselves.
# shellcheck source=../../lib/callgrind.sh
source "$(dirname "$0")/../../lib/callgrind.sh"

setup_file() {
    make_scale
}

# record NAME [OPTION...]
record() {
    mkdir -p "$(dirname "$1")"
    valgrind -q --tool=callgrind "--callgrind-out-file=$1" "${@:2}" "$SHARED/scale"
}

show_json() {
    expect 0 msopprof-collect show "$1" --format json
}

test_every_way_of_writing_gives_the_same_costs() {
    record plain --toggle-collect=main --compress-strings=no --compress-pos=no
    record packed --toggle-collect=main
    record detailed --toggle-collect=main --dump-instr=yes --collect-jumps=yes --collect-bus=yes
    record combined --toggle-collect=main --dump-after=scale --combine-dumps=yes
    local file
    for file in plain packed detailed combined; do
        show_json "$file"
        jq '.kernels[] | .metrics, .hot_lines, .functions' "$OUT" >"$file.json"
        diff plain.json "$file.json"
    done
    assert_json "$OUT" '.kernels[0].metrics.instructions.median' "$(sed -n 's/^totals: //p' plain)"
}

test_a_folder_of_dumps_is_a_list_of_launches() {
    record run/out --toggle-collect=scale --dump-after=scale --cache-sim=yes
    local thousands='[.kernels[] | .name, (.launches[].data_reads / 1000 | floor)]'
    show_json run
    assert_json "$OUT" "$thousands" '["scale",1,2,3]'
    expect 1 msopprof-collect show run/out
    assert_contains "$ERR" 'counts no instruction'
    expect 0 msopprof-collect import run --output out
    assert_summary "$thousands" '["scale",1,2,3]'
    expect 0 msopprof-collect verify out
}

test_dumps_without_a_toggle_are_not_passed_off_as_the_function() {
    record run/out --dump-after=scale
    show_json run
    assert_contains "$OUT" "the dumps of scale are not that function's work alone"
}

test_threads_in_files_of_their_own_are_added_up() {
    compile threads -pthread <<'C'
#include <pthread.h>
void *work(void *unused) { for (volatile int i = 0; i < 1000; i++) {} return unused; }
int main(void) { pthread_t thread; pthread_create(&thread, NULL, work, NULL); work(NULL); pthread_join(thread, NULL); }
C
    mkdir run
    valgrind -q --tool=callgrind --callgrind-out-file=run/out --separate-threads=yes ./threads
    show_json run
    assert_json "$OUT" '[.exact, .kernels[0].metrics.instructions.median]' \
        "[false,$(awk '/^totals:/ { sum += $2 } END { print sum }' run/out-0[12])]"
}

test_importing_one_file_claims_only_what_it_holds() {
    record dump
    expect 0 msopprof-collect import dump --output out
    assert_json out/collection_manifest.json '.blocks | keys' '["details","raw_data","source"]'
}

run_tests "$@"
