#!/usr/bin/env bash
# What `ncu --csv` printed for a user. These files are synthetic; tests/heavy/ncu exports real reports.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"

HEADER='"ID","Process ID","Process Name","Host Name","Kernel Name","Grid Size","Block Size","CC"'
LAUNCH='"7","app","the-host-name","fill(float *, int)","(8, 1, 1)","(64, 1, 1)","8.6"'

# write_details 'ID|NAME|UNIT|VALUE'...
write_details() {
    local id name unit value
    echo '==PROF== Connected to process 7 (/app)'
    echo 'The program says: hello, world'
    echo "$HEADER"',"Section Name","Metric Name","Metric Unit","Metric Value","Rule Name"'
    printf '%s\n' "$@" | while IFS='|' read -r id name unit value; do
        echo "\"$id\",$LAUNCH,\"Section\",\"$name\",\"$unit\",\"$value\""
    done
    echo '==PROF== Disconnected from process 7'
}

test_units_and_locales_give_the_same_duration() {
    local cell
    for cell in 'nsecond|1,012,500' 'ns|1.012.500' 'ns|1012500' 'usecond|1,012.50' 'us|1.012,50' 'ms|1.0125' 'ms|1,0125' \
        $'ns|1\u202f012\u202f500'; do
        write_details "0|Duration|$cell" >export.csv
        expect 0 msopprof-collect show export.csv --format json
        assert_json "$OUT" '.kernels[0] | [.name, .metrics.duration_us.median]' '["fill(float *, int)",1012.5]'
    done
}

test_three_digits_after_a_mark_go_by_the_rest_of_the_file() {
    write_details '0|gpu__time_duration.sum|nsecond|12,500' >grouped.csv
    write_details '0|Duration|us|12.500' >scaled.csv
    write_details '0|Duration|ns|12.500' '0|L2 Hit Rate|%|55,68' >german.csv
    local file
    for file in *.csv; do
        expect 0 msopprof-collect show "$file" --format json
        assert_json "$OUT" '.kernels[0].metrics.duration_us.median' 12.5
    done
}

test_rows_are_gathered_by_launch_and_labels_by_unit() {
    write_details '4|Duration|us|10' '9|Duration|us|30' '4|Memory Throughput|%|40' '4|Memory Throughput|Gbyte/s|133.82' \
        >export.csv
    expect 0 msopprof-collect import export.csv --output out
    assert_json out/summary.json '.kernels[0].metrics | [.total_duration_us, .pipe_memory_pct, .dram_gb_per_s | .median]' \
        '[40,40,133.82]'
    assert_lacks out/summary.json the-host-name
    expect 0 msopprof-collect report out -o report.html
    assert_lacks report.html the-host-name
}

test_the_raw_page_has_its_units_in_a_row() {
    printf '%s\n' "$HEADER"',"gpu__time_duration.sum","dram__bytes_read.sum"' '"","","","","","","","","us","Mbyte"' \
        "\"0\",$LAUNCH,\"31.872000\",\"4.200000\"" >raw.csv
    expect 0 msopprof-collect show raw.csv --format json
    assert_json "$OUT" '.kernels[0].metrics | [.duration_us, .dram_read_bytes | .median]' '[31.872,4200000]'
    sed -i 2d raw.csv
    expect 1 msopprof-collect show raw.csv
    assert_contains "$ERR" 'the row of units is missing'
}

test_an_export_that_lacks_times_is_refused_or_in_doubt() {
    write_details '0|Duration|us|10' '1|L2 Hit Rate|%|50' >some.csv
    expect 0 msopprof-collect show some.csv --format json
    assert_json "$OUT" '.doubts | length' 1
    write_details '0|L2 Hit Rate|%|50' >none.csv
    expect 1 msopprof-collect show none.csv
    assert_contains "$ERR" 'has a duration'
    head -c -60 some.csv >cut.csv
    expect 1 msopprof-collect show cut.csv
}

run_tests "$@"
