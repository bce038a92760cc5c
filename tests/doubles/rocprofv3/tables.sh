#!/usr/bin/env bash
# tables.sh rocpd|counters FILE: writes a synthetic database or counter file from the script language of
# tests/tools/pftrace.c on stdin. The database has only the views and columns that the fact sheet lists, as tables.
# Each launch gets the counters named in GROUP_COUNTERS, with made-up values.
set -eu
declare -A VALUES=([VALUBusy]=18.5 [SALUBusy]=10 [MemUnitBusy]=96 [TCC_HIT_sum]=300 [TCC_MISS_sum]=100 [FETCH_SIZE]=2
    [WRITE_SIZE]=1)

print_sql() {
    local kind start duration a b c d name counter dispatch=0
    echo "CREATE TABLE rocpd_metadata(tag, value); INSERT INTO rocpd_metadata VALUES ('schema_version', 3);
        CREATE TABLE rocpd_info_process(hostname, environment);
        INSERT INTO rocpd_info_process VALUES ('the-host-name', 'API_TOKEN=the-credential');
        CREATE TABLE rocpd_info_agent(type, logical_index, name);
        INSERT INTO rocpd_info_agent VALUES ('CPU', 0, 'host'), ('GPU', 1, 'gfx942');
        CREATE TABLE kernels(name, start, end, dispatch_id, agent_log_index, stream_id, queue_id, grid_x, grid_y, grid_z,
            workgroup_x, workgroup_y, workgroup_z, lds_size, scratch_size);
        CREATE TABLE memory_copies(name, start, end, size);
        CREATE TABLE regions(category, name, start, end, pid, tid);
        CREATE TABLE counters_collection(dispatch_id, counter_name, value);"
    while read -r kind start duration a b c d name; do
        case $kind in
        kernel)
            echo "INSERT INTO kernels VALUES ('$name', $start, $((start + duration)), $((++dispatch)), $a, $b, $b, $c, 1, 1,
                $d, 1, 1, 512, 0);"
            for counter in ${GROUP_COUNTERS:-}; do
                echo "INSERT INTO counters_collection VALUES ($dispatch, '$counter', ${VALUES[$counter]});"
            done
            ;;
        copy) echo "INSERT INTO memory_copies VALUES ('MEMORY_COPY_$c', $start, $((start + duration)), $b);" ;;
        call) echo "INSERT INTO regions VALUES (upper('${a%_api}') || '_RUNTIME_API', '$b', $start, $((start + duration)), 7, 7);" ;;
        esac
    done
}

print_counters() {
    local kind start duration agent queue grid group name counter dispatch=0
    echo '"Dispatch_Id","Agent_Id","Queue_Id","Grid_Size","Kernel_Name","Workgroup_Size","Counter_Name","Counter_Value","Start_Timestamp","End_Timestamp"'
    while read -r kind start duration agent queue grid group name; do
        [[ $kind == kernel ]] || continue
        dispatch=$((dispatch + 1))
        for counter in $GROUP_COUNTERS; do
            echo "$dispatch,\"Agent $agent\",$queue,$grid,\"$name\",$group,\"$counter\",${VALUES[$counter]},$start,$((start + duration))"
        done
    done
}

if [[ $1 == rocpd ]]; then
    { echo 'BEGIN;' && print_sql && echo 'COMMIT;'; } | sqlite3 -bail "$2"
else
    print_counters >"$2"
fi
