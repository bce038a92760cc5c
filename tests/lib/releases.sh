# shellcheck shell=bash
# For the released tier, which holds this build to each release in tests/heavy/released/commits. Source it after
# harness.sh. A release and this build take turns in one prefix and one working folder, so that they see the same paths.
# shellcheck source=../../tools/setup.sh
source "$ROOT/tools/setup.sh"
OUTER_PATH=$PATH

# Runs the tests once for each release, with RELEASE set to where it is installed.
run_tests_for_each_release() {
    local commits commit status=0
    mapfile -t commits < <(grep -v '^#' "$ROOT/tests/heavy/released/commits")
    ((${#commits[@]})) || fail 'no release is listed'
    for commit in "${commits[@]}"; do
        RELEASE=$CONDA_ROOT/releases/$commit
        [[ -f $RELEASE/.complete ]] || fail "release $commit is not built; run ./dev tier released"
        echo "Release ${commit:0:7}"
        # In a condition, `set -e` would be off in every test.
        (run_tests "$@")
        status=$((status | $?))
    done
    return "$status"
}

# enter_site [COPY]: moves to the working folder, empty or as `keep_site COPY` left it.
enter_site() {
    cd "$SHARED" || return
    rm -rf site
    if (($#)); then cp -a "$1" site; else mkdir site; fi
    cd site || return
    export PATH="$SHARED/the prefix/bin:$SHARED/double:$OUTER_PATH"
    # A file that a variable names is an input of the case, so the programs get only the start of the log's name.
    export RUN_STEM=$SHARED/runs
    RUN_LOG=$RUN_STEM.log
    # The harness gives each test its own, and the work of a whole program depends on its environment.
    export TMPDIR=$SHARED/tmp MSOPPROF_LOCK_DIR=$SHARED/tmp
    mkdir -p "$TMPDIR"
}

keep_site() {
    cp -a "$SHARED/site" "$SHARED/$1"
}

install_release() {
    cp -a "$RELEASE" "$SHARED/the prefix"
}

# Over what is there, as `make install` does.
install_this_build() {
    CMAKE_INSTALL_ALWAYS=1 cmake --install "$BUILD" --prefix "$SHARED/the prefix" >/dev/null
    cmp "$BUILD/bin/msopprof-collect" "$SHARED/the prefix/bin/msopprof-collect"
}

# record NAME STATUS WORD...: runs the installed program, and keeps what it prints as printed/NAME.
record() {
    expect "$2" msopprof-collect "${@:3}"
    mkdir -p printed
    cp "$OUT" "printed/$1"
}

# public_files FOLDER [FIND_TEST...]: all but what the manual calls private.
public_files() {
    (cd "$1" && find . \( -path '*/_internal/passes' -o -name hash_cache -o -name offer_cache -o -name _msopprof \) \
        -prune -o -type f "${@:2}" -printf '%P\n' | LC_ALL=C sort)
}

# Replaces the parts of a name that differ from run to run: times, random letters and process ids.
without_stamps() {
    sed -E 's/OPPROF_[0-9]+_[A-Z]+/OPPROF/g; s/[0-9]{8}[-_T]?[0-9]{6}[0-9]*(_[0-9a-zA-Z]+)?/STAMP/g
        s/(run[-_]|callgrind\.out\.|valgrind\.log\.)[0-9]+/\1PID/g'
}

# jq_over_files FOLDER FILTER [FIND_TEST...]
jq_over_files() {
    public_files "$1" -name '*.json' "${@:3}" | (cd "$1" && xargs -d '\n' jq -r "$2")
}

# layout FOLDER: the name of every file; the path and type of every JSON value; and the words that programs act on.
# The loader's copies of library functions made the release list functions as changed in a run compared with itself.
layout() {
    {
        public_files "$1"
        # shellcheck disable=SC2016
        jq_over_files "$1" '
            def describe($path): "\($path): \(type)",
                (strings | select($path | test("[._](schema|status|backend|verdict|outcome|unit|main_metric)$"))
                    | "\($path) = \(.)"),
                (arrays | .[] | describe($path + "[]")),
                (objects | keys_unsorted[] as $key | .[$key] | describe($path + "." + $key));
            describe(input_filename + " ")' -not -name trace.json
    } | without_stamps | grep -vF 'read_gate_callgrind.json .kernels[].functions[]'
}

# Drops the files of the release's preflight and discovery, which were runs of their own. The keys that tell of them stay.
without_preflight() {
    grep -vE '00_discovery/|_internal/preflight_output|_internal/[a-z]+/(preflight_canary|discovery)\.'
}

# figures FOLDER FIND_TEST...: every number and truth value of those JSON files, with its place.
figures() {
    jq_over_files "$1" 'tostream | select(.[1] | type == "number" or type == "boolean")
        | "\(input_filename) \(.[0] | map(tostring) | join(".")) = \(.[1])"' "${@:2}"
}

# The same, less those that two measurements need not share: of callgrind's, only the instructions repeat exactly. The
# release counted a whole program's start-up too, so those figures are held together by a gate instead.
repeatable_figures() {
    figures "$@" | awk '$1 !~ /callgrind[.\/]/ &&
        ($1 !~ /callgrind|host|small_tile/ || $2 ~ /instructions|cost$|calls$|launch_count$/)'
}

# assert_kept LISTER RELEASED CURRENT [ARGUMENT...]: each line that LISTER prints for RELEASED, it prints for CURRENT.
assert_kept() {
    "$1" "$2" "${@:4}" | LC_ALL=C sort -u >"$TMPDIR/released"
    "$1" "$3" "${@:4}" | LC_ALL=C sort -u >"$TMPDIR/current"
    [[ -s $TMPDIR/released ]] || fail "$1 found nothing in $2"
    # The release named the busiest unit as the limit however idle it was. The keys stay, and their values are mended.
    LC_ALL=C comm -23 "$TMPDIR"/{released,current} | sed -E '/[._]limiter([.: _]|$)/d' >"$TMPDIR/lost"
    [[ -s $TMPDIR/lost ]] || return 0
    echo "Only in the release:"
    head -n 40 "$TMPDIR/lost"
    echo "Only in this build:"
    LC_ALL=C comm -13 "$TMPDIR"/{released,current} | sed -n 1,20p
    fail "$(wc -l <"$TMPDIR/lost") lines of the release's $1 are lost or changed"
}

# count_runs COMMAND...: sets RUNS to how often it started a program under test. Each adds a line to $RUN_LOG.
# shellcheck disable=SC2034
count_runs() {
    : >"$RUN_LOG"
    "$@"
    RUNS=$(wc -l <"$RUN_LOG")
}

# A host program with two instances of a template. Its argument sets the work.
print_host_program() {
    cat <<'SOURCE'
#include <stdio.h>
#include <stdlib.h>
#ifndef TILE
#define TILE 16
#endif
volatile float data[4096];
template <int Tile> __attribute__((noinline)) float gemm(int count)
{
    float sum = 0;
    for (int i = 0; i < count * Tile; i++)
        sum += data[i % 4096];
    return sum;
}
int main(int, char **words)
{
    char log[4096];
    snprintf(log, sizeof(log), "%s.log", getenv("RUN_STEM"));
    fputs("host\n", fopen(log, "a"));
    return printf("sum %g\n", gemm<TILE>(atoi(words[1])) + gemm<32>(atoi(words[1]))) < 0;
}
SOURCE
}

# write_announcer FILE: a program that hands the lines of the file that it is given to whichever double runs it.
write_announcer() {
    cat >"$1" <<'SCRIPT'
#!/bin/sh
echo "$1" >>"$RUN_STEM.log"
cat "$1" >>"${DOUBLE_LAUNCH_FILE:-${DOUBLE_TRACE_SCRIPT:-/dev/null}}"
SCRIPT
    chmod +x "$1"
}

# write_launches FOLDER: such a file for each double, named after its back end.
write_launches() {
    printf '%s\n' 'add_custom 16.5 vector simt' '_Z4gemmILi16EEvPf 40 cube' '_Z4gemmILi32EEvPf 30 mix' \
        '_Z4gemmILi16EEvPf 42 cube' >"$1/msprof.txt"
    printf '%s\n' '1000 0 scale(float *)' '9000 0 void gemm<16>(float *)' '7000 0 void gemm<32>(float *)' \
        '9500 0 void gemm<16>(float *)' >"$1/ncu.txt"
    printf '%s\n' 'call 1000 500 hip_api hipMemcpy' 'copy 2000 1000 1 4096 HOST_TO_DEVICE' \
        'kernel 5000 1000 1 0 64 64 scale(float*)' 'kernel 10000 9000 1 0 64 64 void ns::gemm<16>(float*)' \
        'kernel 20000 7000 1 0 64 64 void ns::gemm<32>(float*)' \
        'kernel 30000 9500 1 0 64 64 void ns::gemm<16>(float*)' >"$1/rocprofv3.txt"
}

# For setup_file: the doubles, under the profilers' names in a folder for PATH.
link_doubles() {
    mkdir "$SHARED/double"
    ln -s "$TOOLS/msprof" "$SHARED/double/msprof"
    ln -s "$ROOT/tests/doubles/ncu/ncu.sh" "$SHARED/double/ncu"
    ln -s "$ROOT/tests/doubles/rocprofv3/rocprofv3.sh" "$SHARED/double/rocprofv3"
}
