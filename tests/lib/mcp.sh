# shellcheck shell=bash
# A client of `msopprof-collect mcp` that sends lines as they are. Source it after harness.sh.
# All that the server has said is in ./said, and SERVER is its process id.

ENVELOPE='{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}'

start_server() {
    rm -f requests
    mkfifo requests
    msopprof-collect mcp <requests >said 2>server.log &
    SERVER=$!
    exec 7>requests
}

# It must end well, having printed nothing but JSON-RPC, and leave no file.
stop_server() {
    exec 7>&-
    wait "$SERVER"
    assert_equal "$(jq -r .jsonrpc said | sort -u)$(cat server.log)$(ls "$TMPDIR")" 2.0
}

say() {
    printf '%s\n' "$1" >&7
}

# request ID METHOD [PARAMS]: it asks for progress, under the same ID.
request() {
    say "$(jq -nc --argjson id "$1" --arg method "$2" --argjson params "${3:-null}" --argjson meta "$ENVELOPE" \
        '{jsonrpc: "2.0", id: $id, method: $method, params: ($params + {_meta: ($meta + {progressToken: $id})})}')"
}

has_answer() {
    jq -nce --argjson id "$1" 'first(inputs | select(.id == $id))' said >answer 2>/dev/null
}

# await ID: its answer goes into ./answer.
await() {
    wait_until has_answer "$1"
}

# start_call ID TOOL ARGUMENTS
start_call() {
    request "$1" tools/call "{\"name\": \"$2\", \"arguments\": $3}"
}

# call IS_ERROR TOOL ARGUMENTS: the answer's text goes into $OUT.
call() {
    CALL_ID=$((${CALL_ID:-1000} + 1))
    start_call "$CALL_ID" "$2" "$3"
    await "$CALL_ID"
    jq -j '.result.content[0].text' answer >"$OUT"
    [[ $(jq .result.isError answer) == "$1" ]] || fail "isError is not $1: $(cat answer)"
    (($(wc -c <"$OUT") < 6600)) || fail "the answer has $(wc -c <"$OUT") bytes"
}

# blocks_of LANGUAGE FILE: the lines of a Markdown file's code blocks in that language.
blocks_of() {
    awk -v fence='```' -v language="$1" '$0 == fence { inside = 0 } inside; $0 == fence language { inside = 1 }' "$2"
}
