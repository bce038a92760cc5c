#!/usr/bin/env bash
# Runs the shell steps of templates/ci on the host sample. The services' own steps (checkout, upload) do not run.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/packaged.sh
source "$ROOT/tests/lib/packaged.sh"

setup_file() {
    make_packages TGZ
    mv ./*.tar.gz package.tar.gz
    mkdir prefix
    tar -xzf package.tar.gz --strip-components=1 -C prefix
    yq . prefix/share/msopprof-collect/ci/github.yml >github.json
    yq . prefix/share/msopprof-collect/ci/gitlab.yml >gitlab.json

    mkdir project
    cp "$ROOT"/samples/host-matmul/*.[ch] project
    cat >project/CMakeLists.txt <<'TEXT'
cmake_minimum_required(VERSION 3.16)
project(Gated LANGUAGES C)
add_executable(matmul main.c matmul.c)
find_package(MsOpProfCollect REQUIRED)
msopprof_collect(matmul ARGS tiled KERNEL_NAME matmul_tiled BASELINE baseline.json LIMITS instructions:+2%)
TEXT
    expect 0 cmake -S project -B accept -DCMAKE_BUILD_TYPE=Release "-DCMAKE_PREFIX_PATH=$PWD/prefix"
    expect 0 cmake --build accept --target profile-accept
}

check_out() {
    cp -r "$SHARED/project/." .
    export MSOPPROF_PACKAGE_URL=file://$SHARED/package.tar.gz
}

regress() {
    jq '.kernels[].metrics.instructions |= walk(if type == "number" then . * 0.5 else . end)' \
        "$SHARED/project/baseline.json" >baseline.json
}

# github_job: as the runner does it, a step with an `if` runs after a failure and the others do not.
github_job() {
    local step status=0
    export RUNNER_TEMP=$TMPDIR GITHUB_PATH=$TMPDIR/path GITHUB_STEP_SUMMARY=$PWD/profile-summary.md
    export PACK_OPTIONS=${PACK_OPTIONS-$(jq -r .env.PACK_OPTIONS "$SHARED/github.json")}
    touch "$GITHUB_PATH"
    while read -r step; do
        ((status == 0)) || jq -e .if <<<"$step" || continue
        jq -r .run <<<"$step" >"$TMPDIR/step"
        PATH=$(tr '\n' : <"$GITHUB_PATH")$PATH bash -eo pipefail "$TMPDIR/step" </dev/null || status=1
    done < <(jq -c '.jobs.profile.steps[] | select(.run)' "$SHARED/github.json")
    return "$status"
}

gitlab_job() {
    export PACK_OPTIONS=${PACK_OPTIONS-$(jq -r .profile.variables.PACK_OPTIONS "$SHARED/gitlab.json")}
    bash -e <(jq -r '.profile | .before_script[], .script[]' "$SHARED/gitlab.json") || return 1
}

# check_artifacts with|without
check_artifacts() {
    assert_contains profile-summary.md matmul_tiled
    expect 0 "$SHARED/prefix/bin/msopprof-collect" verify profile-archives/matmul.tar.zst
    mkdir unpacked
    tar -xf profile-archives/matmul.tar.zst -C unpacked
    if [[ $1 == with ]]; then
        grep -rqF 'void matmul_tiled(' unpacked || fail 'the archive has no source text'
    else
        assert_lacks unpacked 'void matmul_tiled('
    fi
}

test_actionlint_accepts_the_github_workflow() {
    # shellcheck source=../../../tools/setup.sh
    source "$ROOT/tools/setup.sh"
    expect 0 "$CONDA_ROOT/actionlint/bin/actionlint" "$ROOT/templates/ci/github.yml"
}

test_shellcheck_accepts_the_gitlab_steps() {
    jq -r '.profile | .before_script[], .script[]' "$SHARED/gitlab.json" >steps
    expect 0 shellcheck --shell=bash steps
}

test_both_upload_what_the_steps_make_even_after_a_failure() {
    assert_json "$SHARED/github.json" '.jobs.profile.steps[-1] | [.with.path, has("if")]' '["profile-archives",true]'
    assert_json "$SHARED/gitlab.json" '.profile.artifacts | [.when] + .paths' \
        '["always","profile-summary.md","profile-archives/"]'
}

test_github_passes_an_unchanged_kernel() {
    check_out
    expect 0 github_job
    check_artifacts with
}

test_github_fails_a_regression_and_can_leave_source_out() {
    check_out
    regress
    PACK_OPTIONS='--without source' expect 1 github_job
    check_artifacts without
    assert_contains profile-summary.md 'instructions:+2%'
    assert_contains profile-summary.md '| **exceeded** |'
}

test_gitlab_passes_an_unchanged_kernel() {
    check_out
    expect 0 gitlab_job
    check_artifacts with
}

test_gitlab_fails_when_the_archives_cannot_be_made() {
    check_out
    PACK_OPTIONS='--without everything' expect 1 gitlab_job
    assert_contains profile-summary.md matmul_tiled
    assert_contains "$ERR" everything
}

# A stand-in for curl records the comment instead of sending it.
test_gitlab_fails_a_regression_and_posts_the_summary() {
    check_out
    regress
    mkdir "$TMPDIR/bin"
    printf '#!/bin/sh\necho "$@" >curl-arguments\ncat >curl-input\n' >"$TMPDIR/bin/curl"
    chmod +x "$TMPDIR/bin/curl"
    export PATH=$TMPDIR/bin:$SHARED/prefix/bin:$PATH PROFILE_NOTE_TOKEN=hunter2 CI_API_V4_URL=file:///api \
        CI_MERGE_REQUEST_PROJECT_ID=4 CI_MERGE_REQUEST_IID=9
    PACK_OPTIONS='--without source' expect 1 gitlab_job
    check_artifacts without
    assert_contains profile-summary.md 'instructions:+2%'
    assert_contains profile-summary.md '| **exceeded** |'
    assert_contains curl-arguments body@profile-summary.md
    assert_contains curl-arguments /api/projects/4/merge_requests/9/notes
    assert_contains curl-input 'PRIVATE-TOKEN: hunter2'
    assert_lacks curl-arguments hunter2
}

test_a_merge_request_is_judged_against_its_base_and_not_the_baseline() {
    check_out
    regress
    git init -q .
    git add .
    git -c user.name=Test -c user.email=test@example.invalid commit -qm Base
    git -c user.name=Test -c user.email=test@example.invalid commit -q --allow-empty -m Request
    CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git rev-parse HEAD^) expect 0 gitlab_job
    assert_contains profile-summary.md "Against $(git rev-parse --short=10 HEAD^): Passed"
    assert_json "$SHARED/github.json" \
        '.jobs.profile.steps | [.[0].with["fetch-depth"], (.[].env.MSOPPROF_AGAINST // empty | test("base_ref"))]' '[0,true]'
}

test_a_missing_package_names_the_variable() {
    for job in github_job gitlab_job; do
        ! "$job" &>log || fail "$job passed"
        assert_contains log 'MSOPPROF_PACKAGE_URL: set this variable'
    done
}

run_tests "$@"
