#!/usr/bin/env bash
# The host sample, profiled for real with Valgrind.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/project.sh
source "$ROOT/tests/lib/project.sh"

setup_file() {
    install_package
}

test_profile_prints_the_count_and_the_line_and_leaves_the_build_alone() {
    cp -r "$ROOT/samples/host-matmul" project
    git -C project init -q
    git -C project add .
    git -C project remote add origin https://user:remote-password@example.invalid/repository
    GENERATOR='Unix Makefiles' configure '-DCMAKE_C_FLAGS=-DSERVICE_TOKEN=cache-password -s'
    git -C project -c user.name=Test -c user.email=test@example.invalid commit -qm 'After configuring'
    build_target all
    assert_absent build/profiles
    cp build/matmul shipped

    build_target profile
    cmp shipped build/matmul
    local count line summary=build/profiles/naive/summary.json
    count=$(jq '.kernels[0].metrics.instructions.median' $summary)
    line=$(grep -nF 'c[i][j] +=' project/matmul.c | cut -d: -f1)
    ((count > 128 * 128 * 128 / 4)) || fail "only $count instructions"
    tr -d , <"$OUT" >printed
    assert_contains printed "$count"
    assert_contains printed "matmul.c:$line"
    assert_contains printed 'c[i][j] += a[i][k] * b[k][j];'
    assert_json $summary '.kernels[0] | [.name, .hot_lines[0].file, .hot_lines[0].line]' \
        "[\"matmul_naive\",\"matmul.c\",$line]"
    assert_statuses naive=ok,tiled=ok
    assert_contains printed 'ranks instructions not time'
    assert_contains build/profiles/index.html 'naive/report.html"'
    assert_contains build/profiles/naive/report.html matmul_naive
    expect 0 msopprof-collect verify build/profiles/naive.tar.zst

    assert_manifest naive '.build_provenance | [.debug_build.code_matches, .configuration, .generator, .git]' \
        "[true,\"Release\",\"Unix Makefiles\",{\"commit\":\"$(git -C project rev-parse HEAD)\",\"dirty\":false}]"
    assert_manifest naive '.build_provenance.binaries[0].sha256' "$(sha256sum <shipped | cut -d' ' -f1)"
    assert_manifest naive '[.build_provenance.compile_commands[].command | test(" -O3 ")]' '[true,true]'
    assert_lacks build/profiles remote-password
    assert_lacks build/profiles cache-password

    find build/profiles/naive* -type f ! -name 'hash_cache*' ! -name lock -printf '%p %T@\n' | sort >before
    build_target profile
    assert_statuses 'naive=up to date,tiled=up to date'
    assert_lacks "$OUT" 'line tables'
    assert_lacks "$OUT" 'plain run'
    find build/profiles/naive* -type f ! -name 'hash_cache*' ! -name lock -printf '%p %T@\n' | sort | diff before -
}

write_gated_project() {
    cp -r "$ROOT/samples/host-matmul" project
    sed -i 's/SIZE = 128/SIZE = 32/' project/matmul.h
    new_project C <<'CMAKE'
add_executable(matmul main.c matmul.c)
msopprof_collect(matmul KERNEL_NAME matmul_naive BASELINE baselines/matmul.json LIMITS instructions:+2%)
CMAKE
}

test_a_slower_kernel_fails_the_gate_at_its_line() {
    write_gated_project
    configure
    build_target matmul
    run_all 5
    assert_contains "$ERR" 'build the target profile-accept'
    build_target profile-accept
    run_all 0

    sed -i 's|c\[i\]\[j\] += a\[i\]\[k\] \* b\[k\]\[j\];|*(volatile float *)\&&|' project/matmul.c
    build_target profile fails
    assert_contains "$OUT" "matmul.c:$(grep -n volatile project/matmul.c | cut -d: -f1)"
    assert_statuses matmul=exceeded
    assert_json build/profiles/index.json '.cases[0].link' matmul.changes.html
    assert_exists build/profiles/matmul.changes.html
    run_all 4

    build_target profile-accept
    build_target profile
    assert_absent build/profiles/matmul.changes.html
}

test_two_builds_in_different_folders_give_one_baseline() {
    local folder
    for folder in short 'a much longer/folder name'; do
        mkdir -p "$folder"
        (cd "$folder" && write_gated_project && configure && build_target profile-accept)
    done
    cmp {short,'a much longer/folder name'}/project/baselines/matmul.json
}

test_link_time_optimisation_leaves_the_match_unknown() {
    write_gated_project
    sed -i 's/^void matmul_naive/__attribute__((noipa)) &/' project/matmul.c
    configure -DCMAKE_C_FLAGS=-flto
    build_target profile-accept
    assert_manifest matmul '.build_provenance.debug_build | [has("code_matches"), .code_matches]' '[true,null]'
}

run_tests "$@"
