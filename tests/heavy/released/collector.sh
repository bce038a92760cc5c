#!/usr/bin/env bash
# The command line against each release: what it wrote still opens and takes a rerun, and what it printed still is.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/releases.sh
source "$ROOT/tests/lib/releases.sh"

MSPROF='--app announce --app-arg msprof.txt --input msprof.txt'
NCU='--backend ncu --app announce --app-arg ncu.txt --input ncu.txt'
ROCPROFV3='--backend rocprofv3 --app announce --app-arg rocprofv3.txt --input rocprofv3.txt'
CALLGRIND='--backend callgrind --app host --app-arg 100'

# Each collection's request. The words before the first flag are settings of the doubles.
declare -A REQUESTS=(
    [a2]="$MSPROF --preset deep --build-config MODE=release --validation-note checked"
    [950]="DOUBLE_CHIP=950 $MSPROF --launch-count 4 --device 0 --memory-info memory_info.json"
    [repeats]="$MSPROF --preset core --repeat 4 --separate-passes --kernel-name gemm --launch-count 3"
    [simulator]="$MSPROF --simulator --soc-version Ascend910B1"
    [profiled_env]="$MSPROF --preset fast --env-profile ../env.json --env-profile-mode readonly"
    [ncu]="$NCU --launch-count 4"
    [ncu_template]="$NCU --preset fast --kernel-name gemm --launch-count 2 --repeat 2"
    [rocprofv3]="$ROCPROFV3"
    [rocprofv3_template]="DOUBLE_ROCM=6 $ROCPROFV3 --kernel-name gemm --launch-count 3 --repeat 2"
    [callgrind]="$CALLGRIND --preset fast"
    [callgrind_template]="$CALLGRIND --kernel-name gemm*"
    [last_good]="$MSPROF --preset core --separate-passes"
    [aborted]="$MSPROF --preset core --separate-passes"
)
mapfile -t MEASURED < <(printf '%s\n' "${!REQUESTS[@]}" | sort)
IMPORTED=(imported_folder imported_archive)

# collect NAME STATUS [FLAG...]: makes that request, into results/$OUTPUT or else results/NAME.
collect() {
    local words settings=("ASCEND_HOME_PATH=$PWD/toolkit") output=${OUTPUT:-$1}
    read -ra words <<<"${REQUESTS[$1]}"
    while [[ ${words[0]} != -* ]]; do
        settings+=("${words[0]}")
        words=("${words[@]:1}")
    done
    expect "$2" env "${settings[@]}" msopprof-collect --operator-path op --output "results/$output" "${words[@]}" "${@:3}"
    cp "$OUT" "printed/collect_$output.json"
}

write_operator() {
    mkdir -p op toolkit/tools/simulator/Ascend910B1/lib
    write_announcer op/announce
    write_launches op
    print_host_program >op/host.cpp
    c++ -O2 -g op/host.cpp -o op/host
    echo '{"Header": {"KernelName": "add_custom"}, "Record": [{"scope": "ub", "memory_info_array":
        [{"buffer": "%a", "extent": 256, "life_time_in_ir": [1, 9], "offset": [0]}]}]}' >op/memory_info.json
    echo 'export TOOLKIT_HOME=/toolkit' >set_env.sh
}

write_results() {
    local name
    record env_init.json 0 env init --profile env.json --source 'source ./set_env.sh' --env-var TILE=64
    for name in "${MEASURED[@]}"; do
        [[ $name == aborted ]] || collect "$name" 0
    done
    DOUBLE_FAULT=crash:Roofline collect last_good 2 --no-reuse-existing --strict --retries 1
    assert_json results/last_good/collection_manifest.json '.blocks.roofline | [.status, .last_good.status]' \
        '["failed","ok"]'
    DOUBLE_FAULT=hang:Roofline collect aborted 3 --block-timeout roofline=1

    mkdir native
    msprof op --aic-metrics=Default,Roofline,Source --output=native true >/dev/null
    record import_folder.txt 0 import native --output results/imported_folder
    mkdir archives
    for name in "${MEASURED[@]}"; do
        record "pack_$name.txt" 0 pack "results/$name" -o "archives/$name.tar.zst"
    done
    record pack_zip.txt 0 pack results/a2 -o archives/a2.zip --without source
    record pack_gzip.txt 0 pack results/950 -o archives/950.tar.gz --with dumps
    record import_archive.txt 0 import archives/repeats.tar.zst --output results/imported_archive
}

# Runs that leave no figures, or none that are new.
plan_and_fail() {
    local name
    for name in 950 simulator ncu rocprofv3 callgrind_template; do
        OUTPUT=planned_$name collect "$name" 0 --dry-run
        cp -a "results/$name" "results/again_$name"
        OUTPUT=again_$name collect "$name" 0 --dry-run
        mv printed/{collect,plan}"_again_$name.json"
        OUTPUT=again_$name collect "$name" 0
    done
    cp -a results/{a2,narrower}
    OUTPUT=narrower collect a2 0 --preset fast
    DOUBLE_CHIP=none OUTPUT=no_driver collect a2 3
    DOUBLE_FAULT=refuse:merged OUTPUT=fell_back collect a2 0
    DOUBLE_FAULT='no-roofline cut-trace' OUTPUT=gaps collect 950 0
    DOUBLE_FAULT=no-kernel OUTPUT=no_kernel collect a2 3 --preflight-mode off
    DOUBLE_FAULT=permission OUTPUT=ncu_failed collect ncu 3
    DOUBLE_FAULT=fatal OUTPUT=rocprofv3_failed collect rocprofv3 3
    OUTPUT=callgrind_failed collect callgrind 3 --kernel-name absent
    record scored_program.json 0 --operator-path op --output results/scored --backend callgrind --dry-run

    for name in "$MSPROF" "$NCU" "$ROCPROFV3" "$CALLGRIND"; do
        # shellcheck disable=SC2086
        expect 0 msopprof-collect kernels --operator-path op $name --format json
        cat "$OUT" >>printed/kernels.json
    done
    record doctor.json 0 doctor --backend callgrind --format json
    DOUBLE_CHIP=none record doctor_failed.json 1 doctor --format json
    record explain.json 0 --explain warp-stall
    record env_missing.json 2 env validate --profile absent.json
    expect 0 msopprof-collect --version
    expect 0 msopprof-collect --list-features
    expect 1 msopprof-collect --operator-path absent --output results/refused
    expect 1 msopprof-collect --operator-path op --output results/refused --app host --simulator --backend ncu
    expect 1 msopprof-collect show absent
    expect 1 msopprof-collect verify op
    expect 1 msopprof-collect import set_env.sh --output results/refused
    expect 2 msopprof-collect --no-such-flag
    expect 2 msopprof-collect no-such-command
    expect 2 msopprof-collect --operator-path op --output results/refused --preset absent
    expect 2 msopprof-collect compare results/a2 results/a2 --limit duration_us:5
    expect 2 msopprof-collect pack results/a2
    assert_absent results/refused
}

# A limit that any change of a kernel's main metric would exceed.
tight_limits() {
    local metric=duration_us
    [[ $1 != callgrind* ]] || metric=instructions
    LIMITS=(--limit "$metric:+0%" --limit "$metric:-0%")
}

# Everything that it prints is named read_*.
read_results() {
    local name format
    mkdir made
    for name in "${MEASURED[@]}" "${IMPORTED[@]}"; do
        tight_limits "$name"
        record "read_$name.json" 0 show "results/$name" --format json
        record "read_$name.csv" 0 show "results/$name" --format csv
        # The release passed an aborted collection, which is now in doubt.
        [[ $name == aborted ]] ||
            record "read_gate_$name.json" 0 compare "results/$name"{/summary.json,} "${LIMITS[@]}" --format json
        expect 0 msopprof-collect verify "results/$name"
        expect 0 msopprof-collect report "results/$name" -o "made/$name.html"
        expect 0 msopprof-collect pack "results/$name" -o "made/$name.zip"
        expect 0 msopprof-collect verify "made/$name.zip"
    done
    for name in "${MEASURED[@]/%/.tar.zst}" a2.zip 950.tar.gz; do
        expect 0 msopprof-collect verify "archives/$name"
        record "read_$name.json" 0 show "archives/$name" --format json
    done
    for name in 950 repeats rocprofv3_template callgrind_template last_good; do
        expect 0 msopprof-collect import "results/$name" --output "made/$name"
        record "read_import_$name.json" 0 show "made/$name" --format json
    done

    record read_filtered.json 0 show results/950 --kernel-name gemm --format json
    # The release also ranked across chips and back ends, and by one launch.
    record read_ranking.json 0 show results/{a2,last_good,callgrind_template} --format json
    record read_ranking.csv 0 show results/{a2,last_good,callgrind_template} --format csv
    record read_broken_ranking.json 1 show results/a2 set_env.sh --format json
    record read_benchmark.json 0 show results/ncu --format github-benchmark
    record read_compared.json 0 compare results/{rocprofv3,rocprofv3_template} --format json
    record read_by_glob.json 0 compare results/{ncu,ncu} --limit 'duration_us:+0%@gemm*' --format json
    record read_exceeded.json 4 compare results/{a2,a2} --limit duration_us:max=1 --format json
    record read_unjudged.json 5 compare results/{a2,ncu} --limit duration_us:+5% --format json
    record read_no_base.json 5 compare absent.json results/a2 --limit duration_us:+5% --format json
    jq '.kernels[].metrics.duration_us |= {samples: [1, 1, 1, 1]}' results/repeats/summary.json >made/faster.json
    record read_slower.json 4 compare made/faster.json results/repeats --limit duration_us:+5% --format json
    for format in text markdown junit; do
        expect 4 msopprof-collect compare made/faster.json results/repeats --limit duration_us:+5% --format "$format"
    done
    record env_show.json 0 env show --profile env.json
    record env_validate.json 0 env validate --profile env.json
}

use_everything() {
    enter_site operator
    write_results
    [[ -e $SHARED/written ]] || keep_site written
    read_results
    plan_and_fail
}

setup_file() {
    link_doubles
    enter_site
    write_operator
    keep_site operator
    install_release
    use_everything
    keep_site used
    install_this_build
}

# options PROGRAM: every command, flag, choice and default of its help.
options() {
    local command
    for command in $("$1" --help | awk '/^Commands/ { listing = 1; next } !NF { listing = 0 } listing { print $1 }'); do
        "$1" "$command" --help | command=$command perl -0ne '
            for (split /\n(?=  -|\S)/) {
                my ($short, $flag, $value) = /^  (?:(-\w), )?(--\S+)(?: (\S+))?/ or next;
                my @choices = $value =~ /^[-\w.]+(\|[-\w.]+)+$/ && $value !~ /\.\.\./ ? split /\|/, $value : ();
                print "$ENV{command} $flag $_\n" for "exists", $short // (), @choices, /\((repeatable|default: [^)]*)\)/g;
            }'
    done
}

test_every_command_flag_choice_and_default_is_kept() {
    assert_kept options {"$RELEASE","$BUILD"}/bin/msopprof-collect
    assert_contains "$TMPDIR/released" 'collect --preset deep'
    assert_contains "$TMPDIR/released" 'pack --output -o'
}

# csv_cells FOLDER: each column's name, and each number under its column's name.
csv_cells() {
    # shellcheck disable=SC2016
    public_files "$1" -name 'read_*.csv' | (cd "$1" && xargs -d '\n' perl -MText::ParseWords -ne '
        chomp; my @cells = parse_line(",", 0, $_);
        @names = @cells, print map "$ARGV $_: $cells[$_]\n", 0 .. $#cells if $. == 1;
        print map "$ARGV $names[$_] = $cells[$_]\n", grep $cells[$_] =~ /^[-\d.e+]+$/, 0 .. $#cells;
        close ARGV if eof')
}

# report_figures FOLDER: the numbers in each page's data. How the page arranges them is its own affair.
report_figures() {
    local name
    for name in "${MEASURED[@]}" "${IMPORTED[@]}"; do
        sed -n 's|.*<script type="application/json"[^>]*>\(.*\)</script>.*|\1|p' "$1/made/$name.html" |
            jq -r --arg name "$name" '.. | numbers | "\($name).html \(.)"'
    done
}

# The release also repeated MemoryDetail, and on a 950 it took the duration from the pass with MemoryDetail and Source.
layout_of_runs_still_made() {
    layout "$1" | without_preflight | grep -vE \
        -e 'no_kernel.*(discovery|\.blocks|\.passes)|memorydetail_repeat_|/repeats/.*07_memory_detail/' \
        -e '(950|gaps)/.*(0[0-9]_[a-z_]+/|_internal/(commands|logs|state)/)'
}

test_the_same_uses_give_the_same_statuses_files_keys_and_figures() {
    use_everything
    assert_kept layout_of_runs_still_made "$SHARED/used" .
    assert_kept repeatable_figures "$SHARED/used" . \( -name summary.json -o -name 'read_*' \)
}

test_what_the_release_wrote_opens_with_the_same_figures() {
    enter_site written
    read_results
    assert_kept figures "$SHARED/used" . -name 'read_*'
    assert_kept csv_cells "$SHARED/used" .
    assert_kept report_figures "$SHARED/used" .
    diff -r --exclude=lock "$SHARED/written/results" results
}

# assert_sound NAME: it verifies, passes the gate against what the release measured, and has no forgotten files.
assert_sound() {
    expect 0 msopprof-collect verify "results/$1"
    tight_limits "$1"
    # What the release wrote of an aborted collection is in doubt, so nothing passes against it.
    expect "$([[ $1 == aborted ]] && echo 5 || echo 0)" \
        msopprof-collect compare "$SHARED/written/results/$1/summary.json" "results/$1" "${LIMITS[@]}"
    assert_equal "$(cd "results/$1" && find . -type f -path './[0-9]*' -printf '%P\n' |
        sort | comm -23 - <(cut -c67- SHA256SUMS | sort))" ''
}

usable_blocks() {
    jq -r '.blocks | to_entries[] | select(.value.status | IN("ok", "reused", "aliased")) | .key' \
        "$1/collection_manifest.json"
}

test_a_rerun_keeps_each_collection_sound_and_the_next_runs_nothing() {
    local name
    enter_site written
    for name in "${MEASURED[@]}"; do
        echo "$name"
        count_runs collect "$name" 0
        assert_sound "$name"
        assert_kept usable_blocks {"$SHARED/written",.}"/results/$name"
        count_runs collect "$name" 0
        assert_equal "$RUNS runs" '0 runs'
        assert_sound "$name"
    done
    assert_json printed/collect_profiled_env.json '.environment_context | [.status, .source_commands_executed]' \
        '["reused",false]'
    cmp {"$SHARED/written",.}/env.json
}

test_a_failed_rerun_keeps_the_releases_data() {
    local earlier
    enter_site written
    earlier=$(jq -r .blocks.roofline.last_good.result_dir results/last_good/collection_manifest.json)
    DOUBLE_FAULT=crash:Roofline count_runs collect last_good 0 --no-reuse-existing
    ((RUNS > 0)) || fail 'nothing was run'
    assert_json results/last_good/collection_manifest.json .blocks.roofline.last_good.result_dir "$earlier"
    diff -r {"$SHARED/written",.}"/results/last_good/$earlier"
    assert_sound last_good

    earlier=$(jq -r .blocks.details.result_dir results/ncu/collection_manifest.json)
    DOUBLE_FAULT=error collect ncu 3 --no-reuse-existing
    assert_json results/ncu/collection_manifest.json .blocks.details.last_good.result_dir "$earlier"
    diff -r {"$SHARED/written",.}"/results/ncu/$earlier"
    expect 0 msopprof-collect verify results/ncu
}

test_a_changed_program_is_measured_again_and_fails_the_releases_baseline() {
    local name
    enter_site written
    sed -i 's/ 16.5 / 33 /' op/msprof.txt
    sed -i 's/^1000 /2000 /' op/ncu.txt
    sed -i 's/5000 1000/5000 2000/' op/rocprofv3.txt
    sed -i 's/count \* Tile/count * Tile * 2/' op/host.cpp
    c++ -O2 -g op/host.cpp -o op/host
    for name in a2 ncu rocprofv3 callgrind_template; do
        collect "$name" 0
        tight_limits "$name"
        expect 4 msopprof-collect compare "archives/$name.tar.zst" "results/$name" "${LIMITS[@]}"
    done
}

test_clean_removes_what_the_release_wrote_and_nothing_else() {
    enter_site written
    echo mine >results/950/01_details/notes.txt
    collect 950 0 --clean --preset fast
    assert_exists results/950/01_details/notes.txt
    rm results/950/01_details/notes.txt
    assert_sound 950
    assert_equal "$(find results/950 -type f -path '*/03_timeline/*')" ''
}

run_tests_for_each_release "$@"
