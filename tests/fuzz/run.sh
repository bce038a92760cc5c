#!/usr/bin/env bash
# run.sh SECONDS [TARGET...]: fuzzes each target for that long, two at a time, under ASan and UBSan.
#
# A target called NAME is these files of this folder:
#   NAME_fuzz.c     defines LLVMFuzzerTestOneInput, with the help of fuzz.h
#   NAME_seeds.sh   writes first inputs into its working folder; $TOOLS and $ROOT are set as for tests
#   NAME.dict       optional: words of the format
# Each run starts from the seeds alone, with the seed FUZZ_SEED. An input that fails is kept in build/fuzz/findings;
# give it to build/fuzz/NAME_fuzz to see the failure again.
set -euo pipefail
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"

SOURCES=$ROOT/tests/fuzz
FUZZ_BUILD=$ROOT/build/fuzz
FLAGS=(-O1 -gline-tables-only)
SANITIZERS=address,undefined

build_core() {
    local log
    log=$(cmake -S "$ROOT" -B "$FUZZ_BUILD" -G Ninja -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None \
        "-DCMAKE_C_FLAGS=${FLAGS[*]}" "-DMSOPPROF_SANITIZE=fuzzer-no-link,$SANITIZERS" 2>&1 &&
        cmake --build "$FUZZ_BUILD" --target msopprof_core 2>&1) || fail "$log"
}

link_target() {
    local libraries
    read -ra libraries < <(pkg-config --cflags --libs jansson libarchive libelf libcrypto sqlite3)
    clang -std=gnu11 "${FLAGS[@]}" "-fsanitize=fuzzer,$SANITIZERS" -fno-sanitize-recover=all -D_GNU_SOURCE \
        -D_FILE_OFFSET_BITS=64 -I "$ROOT/src" -I "$ROOT/tests" "$SOURCES/$1_fuzz.c" \
        "$FUZZ_BUILD/src/libmsopprof_core.a" "${libraries[@]}" -l:libsupc++.a -lm -o "$FUZZ_BUILD/$1_fuzz"
}

fuzz_target() {
    local name=$1 work=$SCRATCH/$1 options=()
    mkdir -p "$work"/{corpus,tmp}
    link_target "$name" || return
    if [[ -f $SOURCES/${name}_seeds.sh ]]; then
        (cd "$work/corpus" && bash -euo pipefail "$SOURCES/${name}_seeds.sh") || return
    fi
    [[ ! -f $SOURCES/$name.dict ]] || options+=("-dict=$SOURCES/$name.dict")
    TMPDIR=$work/tmp "$FUZZ_BUILD/${name}_fuzz" "-seed=${FUZZ_SEED:-1}" "-max_total_time=$DURATION" -timeout=25 \
        -malloc_limit_mb=1024 "-artifact_prefix=$FUZZ_BUILD/findings/$name-" "${options[@]}" "$work/corpus"
}

report_target() {
    local log=$SCRATCH/$1.log
    if fuzz_target "$1" >"$log" 2>&1; then
        echo "ok   $1: $(grep -a '^Done ' "$log")"
        touch "$SCRATCH/$1.passed"
    else
        echo "FAIL $1"$'\n'"$(grep -av '^#[0-9]*\s*\(NEW\|REDUCE\|pulse\)' "$log" | tail -n 70)"
    fi
}

# libFuzzer takes 0 seconds to mean for ever.
[[ ${1:-} =~ ^[1-9][0-9]*$ ]] || fail "usage: run.sh SECONDS [TARGET...]"
DURATION=$1
shift
mapfile -t known < <(basename -s _fuzz.c "$SOURCES"/*_fuzz.c)
(($# > 0)) || set -- "${known[@]}"
for name; do
    [[ -f $SOURCES/${name}_fuzz.c ]] || fail "no fuzz target called $name; choose from ${known[*]}"
done

SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
mkdir -p "$FUZZ_BUILD/findings"
build_core
started=0
for name; do
    ((started++ < 2)) || wait -n || true
    report_target "$name" &
done
wait
for name; do
    [[ -f $SCRATCH/$name.passed ]] || fail "fuzzing $name"
done
