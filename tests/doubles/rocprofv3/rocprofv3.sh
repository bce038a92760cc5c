#!/usr/bin/env bash
# Stands in for rocprofv3. It runs the program, which says what it did by appending lines in the script language of
# tests/tools/pftrace.c to $DOUBLE_TRACE_SCRIPT; `process PID` starts another process's trace. Only the domains that
# were asked for are kept and, as with the real one, no records give no file. It needs $TOOLS.
#
#   DOUBLE_ROCM=6|7          the release: its options and the trace's layout (7)
#   DOUBLE_CALLS=FILE        gets one line of arguments for each run
#   DOUBLE_REPLAY=FOLDER     copies that folder's output_* files in place of writing a trace
#   DOUBLE_FORMATS=a,b       the formats that it offers, of csv, pftrace and rocpd (csv,pftrace)
#   DOUBLE_FAULT=NAME        fatal: refuses to run; cut: leaves the last 30 bytes off each trace; no-counters: has none
set -u
release=${DOUBLE_ROCM:-7}
known=(kernel memory-copy scratch-memory marker hip hip-runtime hip-compiler hsa)
((release < 7)) || known+=(memory-allocation rccl)

refuse() {
    echo "rocprofv3: error: $*" >&2
    exit 2
}

if [[ $1 == --help ]]; then
    echo 'usage: rocprofv3 [options] -- <application>'
    printf '  --%s-trace\n' "${known[@]}"
    echo '  -i INPUT, --input INPUT'
    echo "  --output-format {${DOUBLE_FORMATS:-csv,pftrace}} ..."
    exit 0
fi
[[ -z ${DOUBLE_CALLS:-} ]] || echo "$*" >>"$DOUBLE_CALLS"
words=("$@")

domains=' ' formats=' ' folder=. prefix=%pid% input='' group=0
while [[ ${1:---} != -- ]]; do
    case $1 in
    -d) folder=$2 && shift ;;
    -i) input=$2 && shift ;;
    -o) prefix=$2 && shift ;;
    --output-format) while [[ ${2:--} != -* ]]; do formats+="$2 " && shift; done ;;
    --*-trace)
        domain=${1#--}
        [[ " ${known[*]} " == *" ${domain%-trace} "* ]] || refuse "unrecognized arguments: $1"
        domains+="${domain%-trace} "
        ;;
    *) refuse "unrecognized arguments: $1" ;;
    esac
    shift
done
(($# > 1)) || refuse 'no application was given after --'
shift
folder=${ROCPROF_OUTPUT_PATH:-$folder}
if [[ ${DOUBLE_FAULT:-} == fatal ]]; then
    echo 'Fatal error: librocprofiler-sdk-tool.so does not exist' >&2
    exit 1
fi

# Each line of the input is a run of its own, in a folder of its own.
if [[ -n $input && -z ${GROUP_COUNTERS:-} ]]; then
    [[ ${DOUBLE_FAULT:-} != no-counters ]] || refuse 'this agent has no such counters'
    while read -r _ counters <&3; do
        mkdir -p "$folder/pmc_$((++group))"
        GROUP_COUNTERS=$counters ROCPROF_OUTPUT_PATH=$folder/pmc_$group DOUBLE_CALLS='' "$0" "${words[@]}" || exit
    done 3<"$input"
    exit
fi

DOUBLE_TRACE_SCRIPT=$(mktemp)
export DOUBLE_TRACE_SCRIPT
echo "process $$" >"$DOUBLE_TRACE_SCRIPT"
# The real one writes its trace when it is told to stop, too.
trap : TERM
"$@"
status=$?

write_trace() {
    local stem=$folder/${prefix//%pid%/$1}
    [[ $2 == *[kc]* ]] || return 0
    local tables
    tables=$(dirname "$(readlink -f "$0")")/tables.sh
    [[ $formats != *' rocpd '* ]] || bash "$tables" rocpd "${stem}_results.db" <<<"$2"
    [[ -z ${GROUP_COUNTERS:-} ]] || bash "$tables" counters "${stem}_counter_collection.csv" <<<"$2"
    [[ $formats == *' pftrace '* ]] || return 0
    "$TOOLS/pftrace" "$release" <<<"process $1"$'\n'"$2" >"${stem}_results.pftrace"
    [[ ${DOUBLE_FAULT:-} != cut ]] || truncate -s -30 "${stem}_results.pftrace"
    printf '"Logical_Node_Id","Agent_Type","Cu_Count","Name"\n0,"CPU",8,"host"\n1,"GPU",104,"gfx90a"\n' \
        >"${stem}_agent_info.csv"
    echo "E20250101 00:00:00.000000 $1 output_stream.cpp:1] Opened result file: ${stem}_results.pftrace" >&2
}

process='' records=''
while read -r line; do
    case $line in
    process*) write_trace "$process" "$records" && process=${line#* } records='' && continue ;;
    kernel*) [[ $domains == *' kernel '* ]] || continue ;;
    copy*) [[ $domains == *' memory-copy '* ]] || continue ;;
    call*hip_api*) [[ $domains == *' hip'* ]] || continue ;;
    call*hsa_api*) [[ $domains == *' hsa '* ]] || continue ;;
    esac
    records+=$line$'\n'
done <"$DOUBLE_TRACE_SCRIPT"
write_trace "$process" "$records"
rm "$DOUBLE_TRACE_SCRIPT"
if [[ -n ${DOUBLE_REPLAY:-} ]]; then
    for file in "$DOUBLE_REPLAY"/output_*; do
        cat "$file" >"$folder/${prefix//%pid%/$$}_${file##*/output_}"
    done
fi
exit "$status"
