#!/usr/bin/env bash
# `run --build`, its JSON, the server's tool `profile`, and the commands that the skill and the manual give.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/project.sh
source "$ROOT/tests/lib/project.sh"
# shellcheck source=../lib/mcp.sh
source "$ROOT/tests/lib/mcp.sh"

setup_file() {
    install_package
}

# run_json STATUS [FLAG...]: the document is in $OUT.
run_json() {
    expect "$1" msopprof-collect run --build build --format json "${@:2}"
    assert_equal "$(jq -sc 'map([.schema, .exit_status])' "$OUT")" "[[\"msopprof-run/v1\",$1]]"
}

test_the_document_says_how_each_case_ended() {
    new_suite <<'CMAKE'
add_case(passed 10 LIMITS duration_us:max=11 REPEAT 2)
add_case(slow 30 LIMITS duration_us:max=11)
add_case(unjudged 10 BASELINE absent.json)
add_case(unchecked 10 LIMITS duration_us:+5%)
add_case(wrong 10 VERIFY false)
msopprof_sweep(tuned COMMAND kernel.sh ARGS @T@ TUNE T 30 20 INPUTS kernel.sh BACKEND msprof)
CMAKE
    MSOPPROF_JOBS=2 run_json 3
    jq '.cases | INDEX(.name)' "$OUT" >cases
    assert_json cases '[.passed, .slow, .unjudged, .unchecked, .wrong] | map([.status, .verdict, .value])' \
        '[["ok","passed",10],["exceeded","exceeded",30],["unjudged","unjudged",10],["unchecked","unchecked",10],["failed",null,null]]'
    assert_json cases '.passed | [.metric, .repeats, .coverage, .doubts, .error, .since_last_run]' \
        '["duration_us",2,{"measured":1,"launched":1},[],null,null]'
    assert_json cases '.unchecked.gate[0] | contains("duration_us:+5% was not checked")' true
    assert_json cases '[.slow, .wrong] | map(.paths | keys)' '[["changes","report","result","summary"],["log"]]'
    assert_json "$OUT" '.sweeps | map([.name, .status, .point_count, .best[0].parameters.T])' '[["tuned","ok",2,20]]'
    assert_exists "$(jq -r .index "$OUT")"
    local key
    for key in $(jq -r '., .cases[], .cases[].paths, .cases[].kernels[]?, .sweeps[] | keys[]' "$OUT" | sort -u); do
        assert_contains "$ROOT/docs/agents.md" "\`$key\`"
    done

    start_server
    call false profile '{"build": "build", "case": ["passed", "slow", "tuned"]}'
    assert_equal "$(head -n 1 "$OUT")" 'The gate failed: a limit was exceeded (exit status 4).'
    assert_equal "$(grep -oE '^(passed|slow|tuned): [a-z ]+' "$OUT" | paste -sd,)" \
        'slow: exceeded,tuned: ok,passed: up to date'
    assert_contains "$OUT" 'Best: T=20; duration_us 20'
    call true profile '{"build": "build", "case": ["wrong"]}'
    assert_contains "$OUT" 'wrong: failed'
    stop_server
}

test_a_doubt_stands_beside_its_figure() {
    new_suite <<<'add_case(sound 10)
add_case(doubted 20 COLLECTOR_ARGS --allow-program-failure)'
    echo "[ \"\$1\" = 10 ]" >>project/kernel.sh
    run_json 0
    assert_json "$OUT" '.cases[1] | [.status, .value, (.doubts | length), .since_last_run]' '["partial",20,1,null]'
    start_server
    call false profile '{"build": "build"}'
    assert_contains <(grep -m 1 -A 1 '^[a-z]*: .*duration_us' "$OUT") '  In doubt: '
    stop_server
}

test_an_edit_of_the_project_is_seen_with_each_generator() {
    for GENERATOR in Ninja 'Unix Makefiles' 'Ninja Multi-Config'; do
        rm -rf build
        new_suite -DMSOPPROF_TARGET_NAME=measure <<<'add_case(one 10)'
        run_json 0 --config Release
        sed -i 's/add_case(one 10)/add_case(one 15)\nadd_case(two 20)/' project/CMakeLists.txt
        run_json 0 --config Release --case one
        assert_json "$OUT" '.cases | map([.name, .value, .since_last_run.change_pct])' '[["one",15,50]]'
        run_json 0
        assert_json "$OUT" '.cases | map([.status, .since_last_run])' '[["up to date",null],["ok",null]]'
        assert_json "$(jq -r '.cases[0].paths.previous' "$OUT")" '.kernels[0].metrics.duration_us.median' 10
    done
    run_json 0 --case one --fresh --repeat 2
    assert_json "$OUT" '.cases | map([.status, .repeats])' '[["ok",2]]'
    build_target measure
    assert_contains "$OUT" '2 of 2: two: up to date'
}

test_what_the_target_would_build_is_built() {
    MSOPPROF_CASES=first new_suite <<'CMAKE'
add_custom_target(data COMMAND sh -c "echo made >>data.txt && test ! -e broken" VERBATIM)
add_case(first 10)
add_case(second 10 DEPENDS data)
CMAKE
    run_json 0 --case second
    assert_equal "$(cat build/data.txt)" made
    configure
    touch build/broken
    run_json 3
    assert_json "$OUT" '[.cases, (.error | startswith("the build exited"))]' '[[],true]'
    cp -r build copy
    expect 1 msopprof-collect run --build copy
    assert_contains "$ERR" "was configured as $PWD/build"
}

test_the_case_that_failed_comes_first_in_a_long_answer() {
    new_suite <<'CMAKE'
string(REPEAT x 150 long)
foreach(number RANGE 1 16)
  add_case(${long}${number} 10 ARCHIVE none)
endforeach()
add_case(last 30 LIMITS duration_us:max=11)
CMAKE
    start_server
    call false profile '{"build": "build"}'
    assert_equal "$(grep -m 1 -o '^[a-z0-9]*: [a-z]*; duration_us [0-9]*' "$OUT")" 'last: exceeded; duration_us 30'
    assert_json "$(sed -n 's/^This answer is cut. The whole output: //p' "$OUT")" '.cases | length' 17
    stop_server
}

test_the_commands_of_the_skill_and_the_manual_work() {
    local skill="$SHARED/the prefix/share/doc/msopprof-collect/skills/msopprof-collect/SKILL.md" line runs=0
    assert_equal "$(head -n 4 "$skill" | cut -d: -f1 | paste -sd' ')" '--- name description ---'
    cp "$ROOT"/samples/host-matmul/*.[ch] .
    { sed '/find_package/,$d' "$ROOT/samples/host-matmul/CMakeLists.txt" && blocks_of cmake "$skill"; } >CMakeLists.txt
    export CMAKE_PREFIX_PATH="$SHARED/the prefix"
    while read -r line; do
        # Before the second run, the two inner loops change places, as the finding asks.
        if [[ $line == *' run '* ]] && ((++runs == 2)); then
            sed -i '/void matmul_naive/,/^}/{s/int j = 0; j < SIZE; j/int K = 0; K < SIZE; K/
                s/int k = 0; k < SIZE; k/int j = 0; j < SIZE; j/;s/K/k/g}' matmul.c
        fi
        expect 0 bash -c "$line" </dev/null
        cat "$OUT" >>printed
    done < <(blocks_of sh "$skill" && blocks_of sh "$ROOT/docs/agents.md")
    assert_contains printed '"rule": "cache_misses"'
    grep -qE '"change_pct": -[1-9][0-9]\.' printed
    grep -qE '^Total instructions: .* \(-[1-9][0-9]\.[0-9]%\)' printed
    assert_json "$OUT" '.cases[0].status' 'up to date'
    run_json 0 --case tile
    assert_json "$OUT" '.sweeps[0].best[0].parameters.COLUMNS' 64
}

run_tests "$@"
