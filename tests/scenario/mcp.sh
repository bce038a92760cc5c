#!/usr/bin/env bash
# The server's protocol, its schemas, and the lives of its children. tests/package/agents.sh has the tool `profile`.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/mcp.sh
source "$ROOT/tests/lib/mcp.sh"

# One kernel that takes $1 microseconds under the double. With `hang`, it leaves a process in a session of its own.
write_program() {
    cat >app.sh <<'SCRIPT'
#!/bin/sh
echo "$2" >"$(dirname "$0")/word"
if [ "$1" = hang ]; then
    setsid sleep 600 &
    echo "$$ $!" >"$(dirname "$0")/pids"
    exec sleep 600
fi
echo "kernel $1 vector" >>"${DOUBLE_LAUNCH_FILE:-/dev/null}"
SCRIPT
    chmod +x app.sh
}

# sweep_arguments VALUES [SECOND_WORD]
sweep_arguments() {
    jq -nc --arg values "$1" --arg word "${2:-}" --arg profiler "$TOOLS/msprof" \
        '{operator_path: ".", output: "out", app: "app.sh", app_arg: ["@T@", $word], tune: ["T=\($values)"],
          backend: "msprof", more_flags: ["--input=app.sh", "--profiler=\($profiler)"]}'
}

# summary FILE MICROSECONDS [KERNEL_COUNT] [JQ_FILTER]
summary() {
    jq -n --argjson time "$2" --argjson count "${3:-1}" '{schema: "msopprof-summary/v1", backend: "msprof",
        main_metric: "duration_us", kernels: [range($count) | {name: "核函数_\(.)", launch_count: 1,
        metrics: {duration_us: {unit: "us", median: $time, samples: [$time]}}}]}' | jq "${4:-.}" >"$1"
}

start_hanging_call() {
    write_program
    start_server
    start_call '"slow"' sweep "$(sweep_arguments hang)"
    wait_until test -s pids
    # Also those between the server and the program.
    local pid
    read -r pid _ <pids
    while pid=$(ps -p "$pid" -o ppid= | xargs) && ((pid != SERVER)); do
        echo "$pid" >>pids
    done
}

are_gone() {
    [[ $(ps -p "$(xargs <pids)" -o state=) != *[A-Y]* ]]
}

test_both_kinds_of_revision() {
    start_server
    say '{"jsonrpc":"2.0","id":1,"method":"tools/list"}'
    await 1
    assert_json answer .error.code -32602
    request 2 server/discover
    await 2
    assert_json answer '.result | [.supportedVersions, .resultType, .capabilities, .ttlMs]' \
        '[["2026-07-28"],"complete",{"tools":{}},0]'
    ENVELOPE=${ENVELOPE/2026/2099} request 3 tools/list
    await 3
    assert_json answer '.error | [.code, .data]' '[-32022,{"supported":["2026-07-28"],"requested":"2099-07-28"}]'
    say '{"jsonrpc":"2.0","id":4,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}'
    say '{"jsonrpc":"2.0","id":5,"method":"initialize","params":{"protocolVersion":"1999-01-01"}}'
    say '{"jsonrpc":"2.0","id":6,"method":"tools/list"}'
    await 6
    assert_json answer '.result | keys' '["tools"]'
    assert_equal "$(jq -r '.result.protocolVersion // empty' said | xargs)" '2025-06-18 2025-11-25'
    stop_server
}

test_bad_requests_get_errors_and_the_server_carries_on() {
    start_server
    say '{"jsonrpc":"2.0","id":1,"method":'
    say $'{"jsonrpc":"2.0","id":2,"method":"\xff"}'
    printf 'a\0b\n' >&7
    say "$(head -c 100000 /dev/zero | tr '\0' '[')"
    say '[{"jsonrpc":"2.0","id":3,"method":"ping"}]'
    say '{"jsonrpc":"2.0","id":{},"method":"ping"}'
    say '{"id":4,"method":"ping"}'
    say '{"jsonrpc":"2.0","id":5,"method":"ping","params":[]}'
    say "{\"jsonrpc\":\"2.0\",\"method\":\"ping\",\"params\":{\"a\":\"$(printf '%300000s' '')\"},\"id\":6}"
    head -c 9000000 /dev/zero | tr '\0' x >&7
    say ''
    request 7 "$(printf '好%.0s' {1..99})"
    start_call 8 accept '{}'
    start_call 9 show '[]'
    # None of these is answered.
    say ''
    say '{"jsonrpc":"2.0","method":"notifications/unknown"}'
    say '{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":99}}'
    say '{"jsonrpc":"2.0","method":"notifications/cancelled"}'
    say '{"jsonrpc":"2.0","id":10,"error":{"code":1,"message":""}}'
    printf '{"jsonrpc":"2.0",' >&7
    say $'"id":11,"method":"ping"}\r'
    await 11
    assert_equal "$(jq -r '"\(.id // "")\(.error.code // .result)"' said | xargs)" \
        '-32700 -32700 -32700 -32700 -32600 -32600 4-32600 5-32600 6-32600 -32600 7-32601 8-32602 9-32602 11{}'
    assert_contains said 'longer than 256 KiB'
    iconv -f UTF-8 -t UTF-8 said >/dev/null
    stop_server
}

test_schemas_follow_the_option_rows_and_the_manual() {
    start_server
    request 1 tools/list
    await 1
    stop_server
    jq '.result.tools | map({(.name): .inputSchema}) | add' answer >schemas
    assert_json schemas '.profile.properties | [.repeat.type, .repeat.maximum, .fresh.type, .case.items.type]' \
        '["integer",1000,"boolean","string"]'
    assert_json schemas '.sweep.properties.launch_count.anyOf[1].const' all
    expect 0 msopprof-collect compare --help
    assert_contains "$OUT" "$(jq -r '.compare.properties.limit.description | ltrimstr("RULE: ")' schemas)"
    assert_equal "$(jq -r 'to_entries[] | .value as $schema | "`\(.key)` " + ($schema.properties | keys_unsorted |
        map(if IN($schema.required[]) then "**`\(.)`**" else "`\(.)`" end) | join(", "))' schemas)" \
        "$(awk -F' *[|] *' '$4 ~ /^[*][*]/ { print $2, $4 }' "$ROOT/docs/agents.md")"
}

test_wrong_arguments_are_told_to_the_model() {
    start_server
    call true show '{}'
    assert_contains "$OUT" 'show needs the argument "results"'
    call true show '{"results": "a"}'
    assert_contains "$OUT" '"results" must be an array of strings'
    call true profile '{"build": ".", "accept": true}'
    assert_contains "$OUT" 'profile has no argument "accept"; it takes build, case,'
    call true profile '{"build": ".", "repeat": 0.5, "case": null}'
    assert_contains "$OUT" '--repeat takes a whole number from 1 to 1000, not "0.5"'
    call true history '{"build": "."}'
    assert_contains "$OUT" 'neither a history nor a build folder'
    stop_server
}

test_a_value_that_begins_with_a_dash_stays_a_value() {
    write_program
    summary ./--help 10
    start_server
    call false show '{"results": ["--help"]}'
    assert_contains "$OUT" 核函数_0
    call true show '{"results": ["--help"], "kernel_name": "--all"}'
    assert_contains "$OUT" 'no kernel matches "--all"'
    call false sweep "$(sweep_arguments 30,10 --help)"
    assert_equal "$(cat word)" --help
    grep -qE '^ *T=10 +10 us' "$OUT"
    assert_contains "$OUT" "$PWD/out/sweep.html"
    stop_server
}

test_a_failed_gate_is_an_answer_and_no_error() {
    summary base.json 10
    summary new.json 20
    start_server
    call false compare '{"base": "base.json", "new": "new.json", "limit": ["duration_us:+5%"]}'
    assert_equal "$(head -n 1 "$OUT")" 'The gate failed: a limit was exceeded (exit status 4).'
    assert_contains "$OUT" '+100'
    call false compare '{"base": "absent.json", "new": "new.json", "limit": ["duration_us:+5%"]}'
    assert_equal "$(head -n 1 "$OUT")" 'The gate did not pass: it could not judge (exit status 5).'
    call true compare '{"base": "base.json", "new": "absent.json"}'
    assert_contains "$OUT" absent.json
    stop_server
}

test_a_long_answer_is_cut_but_keeps_its_doubts_and_its_verdict() {
    summary many.json 10 400 '.doubts = ["the clock was wrong"]'
    summary wide.json 10 1 '.kernels[0].name = "核" * 9000'
    expect 0 msopprof-collect show --all many.json
    mv "$OUT" whole
    start_server
    call false show '{"results": ["many.json"], "all": true}'
    assert_contains <(head -n 1 "$OUT") 'In doubt: the clock was wrong'
    assert_contains "$OUT" 核函数_0
    grep -qxF -- "$(grep -B1 -xF '[...]' "$OUT" | head -n 1)" whole
    cmp whole "$(sed -n 's/^This answer is cut. The whole output: //p' "$OUT")"
    summary base.json 10 20 '.kernels[].name += "x" * 500'
    summary new.json 5 20 '.kernels[].name += "x" * 500'
    call false compare '{"base": "base.json", "new": "new.json", "limit": ["duration_us:+5%"]}'
    assert_contains <(grep -A 2 -xF '[...]' "$OUT") Passed
    call true show '{"results": ["wide.json"], "kernel_name": "x"}'
    assert_contains "$OUT" '核[...]'
    stop_server
}

test_a_call_reports_progress_lets_pings_through_and_can_be_cancelled() {
    start_hanging_call
    request 1 ping
    await 1
    start_call '"slow"' show '{"results": ["x"]}'
    await '"slow"'
    assert_contains answer 'still running'
    say '{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"slow"}}'
    wait_until are_gone
    call false sweep "$(sweep_arguments 10)"
    stop_server
    assert_equal "$(jq -c 'select(.id == "slow") | has("error")' said)" true
    assert_equal "$(jq -s '[.[].params | select(.progressToken == "slow").progress] | . == [range(1; length + 1)]
        and length > 0' said)" true
}

test_no_process_survives_the_end_of_the_input() {
    start_hanging_call
    stop_server
    are_gone
}

test_no_process_survives_a_server_that_is_stopped() {
    start_hanging_call
    kill -TERM "$SERVER"
    expect 143 wait "$SERVER"
    are_gone
    assert_equal "$(ls "$TMPDIR")" ''
}

test_no_process_survives_a_server_that_is_killed() {
    start_hanging_call
    kill -KILL "$SERVER"
    wait_until are_gone
}

run_tests "$@"
