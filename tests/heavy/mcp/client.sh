#!/usr/bin/env bash
# The protocol's official client tunes the sample, on the current revision and on the one before.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/project.sh
source "$ROOT/tests/lib/project.sh"
# shellcheck source=../../lib/mcp.sh
source "$ROOT/tests/lib/mcp.sh"

setup_file() {
    install_package
}

# tune_with REVISION
tune_with() {
    cp -r "$ROOT/samples/host-matmul" project
    echo 'msopprof_collect(hangs COMMAND hang.sh BACKEND perf)' >>project/CMakeLists.txt
    write hang.sh <<SCRIPT
#!/bin/sh
echo \$\$ >"$PWD/pid"
exec sleep 600
SCRIPT
    git -C project init -q
    git -C project add .
    git -C project -c user.name=Test -c user.email=test@example.invalid commit -qm 'Add the sample'
    configure -DSWEEP=OFF
    blocks_of json "$ROOT/docs/agents.md" >servers.json
    PATH="$SHARED/the prefix/bin:$PATH" REVISION=$1 node --test-reporter=spec "$ROOT/tests/heavy/mcp/client.mjs"
}

test_the_current_revision() {
    tune_with 2026-07-28
}

test_the_revision_before() {
    tune_with 2025-11-25
}

run_tests "$@"
