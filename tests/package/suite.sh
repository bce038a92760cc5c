#!/usr/bin/env bash
# Many cases: the table, choosing cases, devices, launchers and CTest, with the msprof double.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/project.sh
source "$ROOT/tests/lib/project.sh"

setup_file() {
    install_package
}

test_one_failure_does_not_stop_the_ranked_table() {
    new_suite <<'CMAKE'
add_case(broken 1 GROUP add SETUP false)
add_case(slow 30 GROUP add REPEAT 3)
add_case(fast 10 GROUP add ARCHIVE tar.gz)
add_case(alone 50 GROUP mul ARCHIVE none)
CMAKE
    build_target profile fails
    grep -qE '^2 of 4: slow: ok; about [0-9]+ s left' "$OUT"
    assert_contains "$OUT" '1 of 4 cases failed: broken'
    assert_json build/profiles/index.json '[.cases[] | [.name, .median, .ratio, .repeats, .status]][0,1,3]' \
        $'["fast",10,1,1,"ok"]\n["slow",30,3,3,"ok"]\n["alone",50,1,1,"ok"]'
    assert_json build/profiles/index.json '.cases[2] | [.name, .median, .status]' '["broken",null,"failed"]'
    assert_equal "$(wc -l <build/profiles/index.csv)" 5
    assert_equal "$(cd build/profiles && echo ./*.tar.*)" './fast.tar.gz ./slow.tar.zst'
}

test_the_exit_status_is_the_first_of_1_3_2_4_5() {
    new_suite <<'CMAKE'
add_case(e5 10 BASELINE absent.json)
add_case(e4 10 LIMITS duration_us:max=9)
add_case(e2 10 STRICT COLLECTOR_ARGS --feature onchip-memory --feature details)
add_case(e3 10 VERIFY false)
add_case(e1 10 INPUTS absent.bin)
add_case(e0 10 LIMITS duration_us:max=11)
CMAKE
    MSOPPROF_CASES='e*' run_all 1
    MSOPPROF_CASES='e[2-5]' run_all 3
    MSOPPROF_CASES=e2,e4,e5 run_all 2
    MSOPPROF_CASES='e[45]' run_all 4
    MSOPPROF_CASES='e[05]' run_all 5
    MSOPPROF_CASES=e0 run_all 0
}

test_an_absolute_limit_is_judged_though_the_baseline_is_missing() {
    new_suite <<'CMAKE'
add_case(over 10 BASELINE over.json LIMITS duration_us:+5% duration_us:max=9)
add_case(under 10 BASELINE under.json LIMITS duration_us:+5% duration_us:max=11)
CMAKE
    run_all 4
    assert_statuses over=exceeded,under=unjudged
}

test_accepting_still_reports_an_absolute_limit_and_a_bare_baseline_prints_its_change() {
    new_suite <<'CMAKE'
add_case(over 10 BASELINE over.json LIMITS duration_us:+5% duration_us:max=9)
add_case(bare 10 BASELINE bare.json)
CMAKE
    build_target profile-accept fails
    assert_statuses bare=ok,over=exceeded
    assert_json project/over.json .metrics.total_duration_us.median 10
    sed -i 's/add_case(bare 10/add_case(bare 15/' project/CMakeLists.txt
    MSOPPROF_CASES=bare build_target profile
    cat "$OUT" "$ERR" | grep -F 'Total duration: 10 to 15 us (+50.0%)'
}

test_accepting_measures_twice_before_it_calls_counts_exact() {
    new_project C <<'CMAKE'
file(WRITE ${CMAKE_BINARY_DIR}/tick.c [[
#include <stdio.h>
int main(void) {
    FILE *runs = fopen("runs", "a");
    fputc('.', runs);
    for (volatile long i = ftell(runs) * 100000; i > 0; i--) {}
    return fclose(runs);
}]])
add_executable(tick ${CMAKE_BINARY_DIR}/tick.c)
msopprof_collect(tick PRESET fast GROUP g BASELINE tick.json LIMITS instructions:+2%)
CMAKE
    configure
    build_target profile-accept
    assert_json project/tick.json '[.exact, (.metrics.total_instructions.samples | length)]' '[false,2]'
    build_target profile fails
    assert_json build/profiles/index.json '.cases[0] | [.status, .rank]' '["unjudged",null]'
}

test_variables_steer_a_run_with_no_reconfigure() {
    new_suite <<<$'add_case(a 10)\nadd_case(b 20)'
    MSOPPROF_CASES=a MSOPPROF_FEATURES=roofline build_target profile
    assert_statuses a=ok
    assert_manifest a .requested_features '["roofline"]'
    MSOPPROF_PRESET=core build_target profile-b
    assert_manifest b .preset core
    assert_statuses a=ok,b=ok

    local setting
    for setting in CASES=c SHARD=3/2 DEVICES=0,0 JOBS=0 FRESH=perhaps 'LAUNCHER=srun "open' LAUNCHER=no-such-launcher; do
        (export "MSOPPROF_$setting" && run_all 1)
        assert_contains "$ERR" "MSOPPROF_${setting%%=*}"
    done
}

test_an_up_to_date_case_prints_one_line_and_leaves_the_table_alone() {
    new_suite <<'CMAKE'
add_case(gated 10 BASELINE gated.json LIMITS duration_us:+5%)
add_case(plain 20)
CMAKE
    build_target profile-accept
    run_all 0
    assert_equal "$(cat "$OUT" "$ERR")" "1 of 2: gated: up to date. Passed: 1 check passed; 1 kernel compared. \
Total duration: 10 to 10 us (0%); 1 of 1 launch measured.
2 of 2: plain: up to date. Total duration: 20 us; 1 launch measured."

    local written
    written=$(stat -c %i build/profiles/index.json)
    build_target profile-plain
    assert_equal "$(stat -c %i build/profiles/index.json)" "$written"
    rm project/gated.json
    build_target profile-gated fails
    assert_statuses 'gated=unjudged,plain=up to date'
    MSOPPROF_CASES=gated run_all 5
    build_target profile-plain
    assert_statuses 'gated=unjudged,plain=up to date'
}

test_cases_chosen_at_configuration_are_the_only_ones_built_until_others_are_run() {
    use_double
    echo 'int main(void) { return 0; }' | write main.c
    new_project C <<'CMAKE'
foreach(name add.v2 sub)
  add_executable(${name} main.c)
  msopprof_collect(${name} BACKEND msprof PRESET timing)
endforeach()
CMAKE
    MSOPPROF_CASES='a*.v2,none' configure
    MSOPPROF_CASES='a*' build_target profile
    assert_absent build/sub
    build_target profile
    assert_statuses 'add.v2=up to date,sub=ok'
    echo 'int main(void) { return 0; } int more;' | write main.c
    build_target profile
    assert_statuses add.v2=ok,sub=ok
}

test_shards_split_the_cases_and_show_joins_them() {
    new_suite <<<$'foreach(n 5 1 4 2 3)\nadd_case(c${n} ${n}0 GROUP all)\nendforeach()'
    MSOPPROF_SHARD=1/2 build_target profile
    assert_statuses c1=ok,c3=ok,c5=ok
    mv build/profiles first
    MSOPPROF_SHARD=2/2 build_target profile
    assert_statuses c2=ok,c4=ok
    expect 0 msopprof-collect show --format json {first,build/profiles}/*.tar.zst
    assert_json "$OUT" '[.cases[] | [.name, .ratio]]' '[["c1",1],["c2",2],["c3",3],["c4",4],["c5",5]]'
    MSOPPROF_SHARD=6/6 build_target profile
    assert_contains "$OUT" 'this shard has no case'
}

# meet.sh COUNT ends once that many cases have reached it.
write_meeting() {
    write meet.sh <<SCRIPT
#!/bin/sh
echo "\$ASCEND_RT_VISIBLE_DEVICES" >device
echo >>"$PWD/arrived"
until [ "\$(wc -l <"$PWD/arrived")" -ge "\$1" ]; do sleep 0.02; done
SCRIPT
}

test_devices_work_side_by_side_and_are_remembered() {
    write_meeting
    new_suite <<'CMAKE'
foreach(name a b d)
  add_case(${name} 10 SETUP ${CMAKE_SOURCE_DIR}/meet.sh 3 TIMEOUT 60)
endforeach()
add_case(pinned 10 DEVICE 5 SETUP ${CMAKE_SOURCE_DIR}/meet.sh 1)
CMAKE
    export MSOPPROF_DEVICES=2,5,7
    build_target profile
    assert_equal "$(sort build/[abd]/device | xargs) $(cat build/pinned/device)" '2 5 7 5'
    : >calls
    build_target profile
    build_target profile-d
    assert_equal "$(cat calls)" ''

    rm arrived
    ASCEND_RT_VISIBLE_DEVICES=GPU-a,GPU-b,GPU-c MSOPPROF_DEVICES=0,1,2 MSOPPROF_CASES='[abd]' MSOPPROF_FRESH=1 \
        build_target profile
    assert_equal "$(sort build/[abd]/device | xargs)" 'GPU-a GPU-b GPU-c'
}

test_cases_that_share_a_folder_never_overlap() {
    write alone.sh <<'SCRIPT'
#!/bin/sh
mkdir busy || echo overlap >>overlaps
sleep 0.1
rmdir busy
SCRIPT
    GENERATOR='Unix Makefiles' new_suite <<'CMAKE'
foreach(device 0 1 2)
  msopprof_collect(c${device} COMMAND alone.sh BACKEND msprof PRESET fast DEVICE ${device})
endforeach()
CMAKE
    MSOPPROF_DEVICES=0,1,2 build_target profile
    assert_equal "$(grep -c 'share the working folder .* one at a time' "$OUT")" 1
    expect 0 make -C build -j3 profile-c0 profile-c1 profile-c2
    assert_statuses c0=ok,c1=ok,c2=ok
    assert_absent build/overlaps
}

test_a_launcher_runs_several_collectors_at_a_time() {
    write launch.sh <<SCRIPT
#!/bin/sh
echo "\$1" >>"$PWD/launched"
shift
timeout 60 "$PWD/project/meet.sh" 2 && exec "\$@"
SCRIPT
    write_meeting
    new_suite <<<$'add_case(a 10)\nadd_case(b 20)\nadd_case(c 30 SETUP sh -c "echo out of cheese\nfalse")'
    export MSOPPROF_LAUNCHER="$PWD/project/launch.sh 'one word'"
    run_all 3
    assert_contains "$ERR" 'out of cheese'
    assert_statuses a=ok,b=ok,c=failed
    assert_equal "$(uniq -c launched | xargs)" '3 one word'
    MSOPPROF_CASES='[ab]' run_all 0
    assert_equal "$(wc -l <launched)" 3

    MSOPPROF_LAUNCHER=true MSOPPROF_FRESH=1 run_all 3
    assert_contains "$ERR" 'the launcher exited with status 0, and left no result'
    assert_statuses a=failed,b=failed,c=failed
}

test_an_interrupt_stops_every_worker() {
    new_suite <<<$'foreach(name a b c)\nadd_case(${name} 10 SETUP sh -c "echo $$ >pid\nexec sleep 600")\nendforeach()'
    MSOPPROF_DEVICES=0,1 msopprof-collect run --all build/_msopprof &
    wait_until test -s build/a/pid -a -s build/b/pid
    kill -TERM $!
    expect 143 wait $!
    expect 1 kill -0 "$(cat build/a/pid)"
    expect 1 kill -0 "$(cat build/b/pid)"
    assert_absent build/c/pid
}

test_ctest_gets_labels_locks_and_measurements() {
    new_suite -DMSOPPROF_ADD_TESTS=ON <<<$'add_case(a 12.5 GROUP add DEVICE 3)\nadd_case(b 20 LIMITS duration_us:max=1)'
    cd build
    ctest --show-only=json-v1 >tests.json
    assert_json tests.json '.tests[0].properties | from_entries | [.LABELS, .RESOURCE_LOCK]' \
        "[[\"add\",\"profile\"],[\"msopprof-device:3\",\"msopprof-folder:$PWD/a\"]]"
    expect 0 ctest -T Test -L add
    tr -d '\n\t' <"$(find Testing -name Test.xml)" >report
    assert_contains report 'name="duration_us"><Value>12.5</Value>'
    expect 8 ctest -R profile-b
}

run_tests "$@"
