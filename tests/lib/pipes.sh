# shellcheck shell=bash
# Folders of msprof op's CSV files, made from a few figures.

# pipes FOLDER TYPE DURATION_US BLOCKS PIPE=PERCENT...: every block lasts half a microsecond less than the task.
# PIPE is the profiler's word: vec, cube, scalar, mte1, mte2, mte3 or fixpipe. CLOCK_MHZ is the clock, of a rated 1650.
pipes() {
    local folder=$1 type=$2 duration=$3 blocks=$4 side=aiv
    shift 4
    [[ $type == vector ]] || side=aic
    mkdir -p "$folder"
    printf 'Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,Current Freq,Rated Freq,\n%s\n' \
        "kernel,$type,$duration,$blocks,NA,0,1,${CLOCK_MHZ:-1650},1650," >"$folder/OpBasicInfo.csv"
    awk -v side="$side" -v type="$type" -v time="$duration" -v blocks="$blocks" 'BEGIN {
        head = "block_id,sub_block_id," side "_time(us),"
        for (i = 1; i < ARGC; i++) {
            split(ARGV[i], pair, "=")
            head = head side "_" pair[1] "_ratio,"
            cells = cells pair[2] / 100 ","
        }
        print head
        for (block = 0; block < blocks; block++) print block "," type "0," time - 0.5 "," cells
    }' "$@" >"$folder/PipeUtilization.csv"
}

# traffic FOLDER BLOCKS KILOBYTES LOADS: what each vector block reads, and in how many instructions.
traffic() {
    {
        echo 'block_id,sub_block_id,aiv_mte2_instructions,aiv_mte3_instructions,read_main_memory_datas(KB),write_main_memory_datas(KB),'
        seq -f "%g,vector0,$4,0,$3,0," 0 $(($2 - 1))
    } >"$1/Memory.csv"
}

# diagnosed RESULT JQ_FILTER EXPECTED [FLAG...]: the filter is applied to the first kernel's diagnosis. It may use
# `rules`, and `gain(RULE)`, which also looks among the changes that would not help.
diagnosed() {
    expect 0 msopprof-collect show "$1" --format json "${@:4}"
    # shellcheck disable=SC2016 # The variable is jq's.
    assert_json "$OUT" 'def rules: [.findings[].rule];
        def gain($rule): first(.findings[], .would_not_help[]? | select(.rule == $rule)).gain;
        .kernels[0].diagnosis | '"$2" "$3"
}
