#!/usr/bin/env bash
# Stands in for Nsight Compute's ncu. A capture runs the program, which announces launches by appending lines
# `DURATION_NS DEVICE[@GRID] SIGNATURE` to $DOUBLE_LAUNCH_FILE. The report is a text of our own, which pages.awk prints
# as ncu would; every figure in it but the duration is made up.
#
#   DOUBLE_CALLS=FILE        gets one line of arguments for each capture and import
#   DOUBLE_FAULT=NAME        no-driver, permission, busy, error, no-report, old (lacks PmSampling), vgpu (samples
#                            nothing), no-lines, hang; import-error, import-crash, import-cut, source-error
#   DOUBLE_REPORT=FILE       a capture copies this real report
#   DOUBLE_REAL_NCU=PROGRAM  does everything but the capture
set -u
fault=${DOUBLE_FAULT:-}
all_words=("$@")
sections='LaunchStats SpeedOfLight Occupancy WorkloadDistribution SpeedOfLight_RooflineChart SourceCounters
    WarpStateStats SchedulerStats MemoryWorkloadAnalysis MemoryWorkloadAnalysis_Chart MemoryWorkloadAnalysis_Tables
    ComputeWorkloadAnalysis InstructionStats'
[[ $fault == old ]] || sections+=' PmSampling'

declare -A option=([section]='')
while [[ ${1:-} == --?* ]]; do
    case $1 in
    --csv | --version | --list-* | --query-metrics | --*=*) option[${1#--}]=yes ;;
    --section) option[section]+=" $2" && shift ;;
    *) option[${1#--}]=$2 && shift ;;
    esac
    shift
done
shift

say() {
    echo "$*" >>"${option[log-file]:-/dev/stdout}"
}

give_up() {
    say "==ERROR== $*"
    exit 1
}

import() {
    local report=${option[import]}
    [[ $(head -c 6 "$report") == DOUBLE && $fault != import-error ]] ||
        give_up "Failed to load report file '$report'."
    [[ $fault != old || ! -v option[rename-kernels] ]] || give_up "unrecognised option '--rename-kernels'."
    [[ $fault != old ]] || option[rename-kernels]=off
    [[ $fault != source-error || ${option[page]} != source ]] || give_up 'The source page failed.'
    [[ $fault != import-crash ]] || kill -KILL $$
    [[ ${option[config-file]:-} == off || ! -f config.ncu-cfg ]] || echo '==PROF== Using config file config.ncu-cfg'
    [[ ${LC_ALL:-} == C && ${option[print-units]:-} == base ]] || give_up 'The double prints only base units in C.'
    awk -f "$(dirname "$(readlink -f "$0")")/pages.awk" -v fault="$fault" -v only="${option[launch-skip]:-}" \
        -v rename="${option[rename-kernels]:-on}" \
        -v page="${option[page]}${option[print-source]:-}${option[print-details]:-}${option[print-metric-instances]:-}" \
        "$report"
}

choose_launches() {
    local filter=${option[kernel-name]:-} seen=0 matched=0 taken=0 duration device signature name
    while read -r duration device signature; do
        name=$signature
        [[ ${option[kernel-name-base]:-} == demangled ]] || { name=${signature%%[\<\(]*} && name=${name##*[ :]}; }
        ((seen++ >= ${option[launch-skip-before-match]:-0})) || continue
        [[ -z $filter || $name == "$filter" || ($filter == regex:* && $name =~ ${filter#regex:}) ]] || continue
        ((matched++ >= ${option[launch-skip]:-0} && taken++ < ${option[launch-count]:-1000000})) || continue
        echo "launch $duration $device $signature"
    done <"$DOUBLE_LAUNCH_FILE"
}

capture() {
    local report=${option[export]:-} chosen=${option[section]} launches status=0
    if [[ $fault == no-driver ]]; then
        echo '==ERROR== Nsight Compute failed to connect to the CUDA driver (stub libcuda.so[.1] on path?).' >&2
        give_up 'The application returned an error code (1).'
    fi
    DOUBLE_LAUNCH_FILE=$(mktemp)
    export DOUBLE_LAUNCH_FILE
    "$@" || status=$?
    launches=$(choose_launches)
    rm "$DOUBLE_LAUNCH_FILE"
    case $fault in
    permission) give_up 'ERR_NVGPUCTRPERM - The user does not have permission to access the counters.' ;;
    busy) give_up 'Profiling failed because a driver resource was unavailable.' ;;
    error) give_up 'LaunchFailed' ;;
    hang) exec sleep 600 ;;
    no-report) exit 0 ;;
    esac
    [[ ${option[set]:-} != full ]] || chosen=$sections
    [[ ${option[set]:-} != basic ]] || chosen='LaunchStats SpeedOfLight Occupancy'
    if [[ -n ${DOUBLE_REPORT:-} ]]; then
        cat "$DOUBLE_REPORT" >"${report//%%/%}"
        return
    fi
    [[ -z $report ]] ||
        printf '%s\n' DOUBLE "command ncu ${all_words[*]}" "sections ${chosen//$'\n'/ }" "$launches" >"${report//%%/%}"
    ((status == 0)) || give_up "The application returned an error code ($status)."
    [[ -n $launches ]] || say '==WARNING== No kernels were profiled.'
}

if (($# > 0)) || [[ -v option[import] ]]; then
    [[ -z ${DOUBLE_CALLS:-} ]] || echo "${all_words[*]}" >>"$DOUBLE_CALLS"
fi
if (($# > 0)); then
    capture "$@"
elif [[ -n ${DOUBLE_REAL_NCU:-} ]]; then
    exec "$DOUBLE_REAL_NCU" "${all_words[@]}"
elif [[ -v option[import] ]]; then
    import
elif [[ -v option[version] ]]; then
    echo 'A double of the NVIDIA (R) Nsight Compute Command Line Profiler'
    if [[ $fault == old ]]; then echo 'Version 2023.2.0.0'; else echo 'Version 2026.1.0.0'; fi
elif [[ -v option[list-sections] ]]; then
    # shellcheck disable=SC2086
    printf '"%s","Display Name"\n' Identifier $sections
elif [[ -v option[list-sets] ]]; then
    printf '"%s","Sections"\n' Identifier basic full
elif [[ $fault == no-driver ]]; then
    give_up 'Driver could not be loaded.'
fi
