# Prints one page of the double's report, with ncu's quirks: short rows, stray lines and quotes that are not escaped.
function row(cells) { gsub(/\|/, "\",\"", cells); return "\"" cells "\"" }
function has(section) { return index(sections, " " section " ") }
function metric(section, name, unit, value) {
    if (!has(section)) return
    names = names "|" name; units = units "|" unit; values = values "|" value
}
function identity(id) { return id "|77|app|host|" kernel[id] "|1|" 7 + device[id] "|(128, 1, 1)|(" grid[id] ")|" device[id] "|8.6" }
function chosen(id) { return only == "" || only == id }

function counters(    op, ops) {
    metric("LaunchStats", "launch__grid_size", "", 128)
    metric("LaunchStats", "device__attribute_display_name", "", "Double GPU")
    metric("SpeedOfLight", "sm__throughput.avg.pct_of_peak_sustained_elapsed", "%", "20.50")
    metric("SpeedOfLight", "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed", "%", "81.25")
    metric("SpeedOfLight", "l1tex__throughput.avg.pct_of_peak_sustained_active", "%", "90")
    metric("SpeedOfLight", "sm__cycles_active.avg", "cycle", 500)
    metric("SpeedOfLight", "gpc__cycles_elapsed.max", "cycle", 1000)
    metric("Occupancy", "sm__warps_active.avg.pct_of_peak_sustained_active", "%", "70")
    metric("ComputeWorkloadAnalysis", "sm__inst_executed.avg.per_cycle_active", "inst/cycle", "0.50")
    metric("MemoryWorkloadAnalysis", "lts__t_sector_hit_rate.pct", "%", "50")
    metric("MemoryWorkloadAnalysis", "l1tex__t_sector_hit_rate.pct", "%", "n/a")
    metric("MemoryWorkloadAnalysis_Chart", "dram__bytes_read.sum", "byte", 4096)
    metric("SourceCounters", "smsp__pcsamp_sample_count", "", 100)
    metric("SourceCounters", "smsp__pcsamp_warps_issue_stalled_long_scoreboard", "warp", 100)
    if (fault != "vgpu") metric("PmSampling", "pmsampling:sm__cycles_active.avg", "cycle", "")
    split("add mul fma", ops, " ")
    for (op = 1; op <= 3; op++)
        metric(roofline, "smsp__sass_thread_inst_executed_op_f" ops[op] "_pred_on.sum.per_cycle_elapsed", "inst/cycle", op)
    metric(roofline, "sm__sass_thread_inst_executed_op_ffma_pred_on.sum.peak_sustained", "inst/cycle", 64)
    split("sm smsp dram", ops, " ")
    for (op = 1; op <= 3; op++) metric(roofline, ops[op] "__cycles_elapsed.avg.per_second", "hz", "1000000000")
    metric(roofline, "dram__bytes.sum.peak_sustained", "byte/cycle", 32)
    metric(roofline, "dram__bytes.sum.per_second", "byte/s", "18000000000")
    if (fault == "import-cut") metric("LaunchStats", "", "", 1)
}

function raw_page(    id) {
    print row(header "|gpu__time_duration.sum" names)
    print row("|||||||||||ns" units)
    for (id = 0; id < count; id++) if (chosen(id)) print row(identity(id) "|" duration[id] values)
}

function details_page(item,    id, start) {
    print row(header "|Section Name" (item ? "|Body Item Label" : "") "|Metric Name|Metric Unit|Metric Value|Rule Name|Rule Type|Rule Description|Estimated Speedup Type|Estimated Speedup")
    for (id = 0; id < count; id++) {
        if (!chosen(id)) continue
        print row(identity(id) "|GPU Speed Of Light Throughput" item "|Duration (gpu__time_duration.sum)|ns|" duration[id]) ","
        print "    The system does not have any NVLink connections.\n"
        start = identity(id) "|SpeedOfLight" item "||||"
        print row(start "SOLBottleneck|INF|Start with memory.||")
        print row(start "HighPipeUtilization|OPT|The pipes are idle.|local|96.2")
        print row(start "UncoalescedGlobalAccess|OPT|See \"Source\",\"Counters\".|global|40.5")
    }
}

function source_page() {
    print row("File Path|/src/kernel.cu") "\n" row("Function Name|" kernel[only])
    print row("Line No|Source|Address|Source|# Samples|Instructions Executed|stall_long_sb|stall_long_sb (Not Issued)")
    print row("2|log(\"a\",\"b\");|-|-|30|64|30|1") "\n" row("||0x1010|      STG.E [R2], R0|30|64|30|1")
    print row("||...|...|-|-|-|-")
    print row("3|y[i] += x[i];|-|-|70|32|70|1") "\n" row("||0x1000|      LDG.E R0, [R4]|70|32|70|1")
}

$1 == "command" { command = substr($0, 9) }
$1 == "sections" { sections = $0 " " }
$1 == "launch" {
    id = count++; duration[id] = $2
    grid[id] = split($3, place, "@") > 1 ? place[2] ", 1, 1" : "64, 2, 1"; device[id] = place[1]
    sub(/^launch [^ ]* [^ ]* /, "")
    # The real one keeps as many scopes as tell the report's kernels apart.
    if (rename != "off") sub(/^([a-z0-9_]+::)+/, "")
    kernel[id] = $0
}

END {
    if (!count) exit
    header = "ID|Process ID|Process Name|Host Name|Kernel Name|Context|Stream|Block Size|Grid Size|Device|CC"
    roofline = "SpeedOfLight_RooflineChart"
    if (page == "raw") counters()
    if (page == "rawdetails") metric("PmSampling", "pmsampling:sm__cycles_active.avg", "cycle", "(500 (+0): 1; 2500 (+2000): 9)")
    if (page ~ /^raw/) raw_page()
    if (page ~ /^details/) details_page(page == "detailsall" ? "|" : "")
    if (page == "sourcecuda,sass" && fault != "no-lines") source_page()
    if (page == "sourcesass") print row("Kernel Name|" kernel[only]) ",\n" row("Address|Source|# Samples") "\n" row("0x1000|EXIT|100")
    if (page == "sourcecuda")
        print row("File Name|/src/kernel.cu") "\n" row("Line No|Source") "\n" row("1|// made up\r") "\n" row("2|log(\"a\",\"b\");") "\n" row("3|y[i] += x[i];")
    if (page == "session")
        print "Launch Settings\n" row("Profiler Command Line|" command) "\n\n" row("Nsight Compute Target|2026.1.0.0 (build 1)")
}
