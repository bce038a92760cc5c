/* One launch's result folder on the board. */
#include "double.h"

#include <stdlib.h>
#include <string.h>

#define NEXT(index) ((index) ? "," : "")

const char *plain_name(const char *symbol)
{
    char *name = NULL;
    long length = strncmp(symbol, "_Z", 2) == 0 ? strtol(symbol + 2, &name, 10) : 0;
    return length > 0 ? text_of("%.*s", (int)length, name) : symbol;
}

const char *soc_name(void)
{
    return settings.chip == CHIP_950 ? "Ascend950PR_9589" : settings.chip == CHIP_A2 ? "Ascend910B4" : "Ascend310P3";
}

int clock_mhz(void)
{
    return fault("low-clock") ? 800 : 1650;
}

bool has_counters(void)
{
    const char *const metrics[] = {
        "Default", "Occupancy", "Roofline", "MemoryDetail", "KernelScale",           "PipeUtilization",
        "L2Cache", "Memory",    "MemoryL0", "MemoryUB",     "ArithmeticUtilization", "ResourceConflictRatio"};
    for (size_t i = 0; i < COUNT(metrics); i++)
        if (asked(metrics[i]))
            return !fault("no-counters");
    return false;
}

static int measured_blocks(void)
{
    return has_counters() ? BLOCK_DIM : 0;
}

static void write_basic_info(FILE *bin, const struct launch *launch)
{
    bool mix = unit_count(launch) > 1;
    fprintf(bin, "{\"advice\":[],\"%sblock_detail\":{\"head_name\":[\"Block ID\",%s],\"row\":[", mix ? "mix_" : "",
            mix ? "\"Cube0 Duration (\\u03bcs)\",\"Vector0 Duration (\\u03bcs)\",\"Vector1 Duration (\\u03bcs)\""
                : "\"Core Type\",\"Duration (\\u03bcs)\"");
    for (int block = 0; block < measured_blocks(); block++) {
        fprintf(bin, "%s{\"value\":[\"%d\"%s", NEXT(block), block, mix ? "" : text_of(",\"%s\"", launch->type));
        for (int unit = 0; unit < unit_count(launch); unit++)
            fprintf(bin, ",\"%f\"", unit_time_us(launch, block, unit));
        fputs("]}", bin);
    }
    fprintf(bin,
            "]},\"block_dim\":\"%d\",\"cur_freq\":\"%d\",\"device_id\":\"%d\",\"duration\":%.17g,\"mix_block_dim\":"
            "\"%s\",\"name\":\"%s\",\"op_type\":\"%s\",\"pid\":\"4242\",\"rated_freq\":\"1650\",\"soc\":\"%s\"}",
            launch->block_dim, clock_mhz(), launch->device,
            fault("lost-rounds") || fault("no-counters") ? 0 : (double)(float)launch->duration_us,
            mix ? text_of("%d", 2 * launch->block_dim) : "", plain_name(launch->symbol), launch->type, soc_name());
}

static void write_compute_load(FILE *bin, const struct launch *launch)
{
    fputs("{\"advice\":[],\"subblock_detail\":[", bin);
    for (int block = 0; block < measured_blocks(); block++)
        fprintf(bin, "%s{\"block_id\":\"%d\",\"block_type\":\"%s\",\"name\":\"All Active\",\"unit\":3,\"value\":25.0}",
                NEXT(block), block, unit_name(launch, 0));
    fputs("]}", bin);
}

static void write_memory_map(FILE *bin, const struct launch *launch)
{
    const int paths[] = {0, 1, 12, 13, 14, 15};
    fputs("{\"core_memory_map\":[", bin);
    for (int block = 0; block < measured_blocks(); block++) {
        fprintf(bin,
                "%s{\"L2cache\":{\"hit\":\"300\",\"hit_ratio\":\"75.000000\",\"miss\":\"100\",\"total_request\":"
                "\"400\"},\"advice\":[\"aivector compute usage lower than 20%%\"],\"core_no\":\"%d\",\"memory_unit\":[",
                NEXT(block), block);
        for (size_t i = 0; i < COUNT(paths); i++)
            fprintf(bin,
                    "%s{\"bandwidth\":\"%d.000000\",\"display\":1,\"memory_path\":%d,\"peak_ratio\":\"%s\","
                    "\"request\":\"512\"}",
                    NEXT(i), 40 + paths[i], paths[i], paths[i] == 12 ? "24.000000" : "NA");
        fprintf(bin, "],\"op_type\":\"%s\"}", launch->type);
    }
    fputs("]}", bin);
}

static void write_memory_tables(FILE *bin, const struct launch *launch)
{
    fputs("{\"table_per_block\":[", bin);
    for (int block = 0; block < measured_blocks(); block++)
        fprintf(bin,
                "%s{\"advice\":[\"MTE2 bandwidth utilization lower than 80%% when active\"],\"block_id\":\"%d\","
                "\"table_detail\":[{\"header_name\":[\"\",\"hit\",\"miss\",\"total\",\"hit rate(%%)\"],\"row\":["
                "{\"name\":\"L2 Cache Total\",\"value\":[\"300\",\"100\",\"400\",\"75.000000\"]},"
                "{\"name\":\"iCache Total\",\"value\":[\"18446744073709551615\",\"10\",\"9\",\"0.000000\"]}],"
                "\"size\":[2,4],\"table_name\":\"Cache\"},{\"header_name\":[\"\",\"instructions\",\"cycle\","
                "\"wait cycles\",\"active rate(%%)\"],\"row\":[{\"name\":\"MTE2\",\"value\":[\"8\",\"750\",\"20\","
                "\"75.000000\"]}],\"size\":[1,4],\"table_name\":\"Pipe\"}],\"table_op_type\":\"%s\"}",
                NEXT(block), block, launch->type);
    fputs("]}", bin);
}

static void write_occupancy(FILE *bin, const struct launch *launch)
{
    fputs("{\"advice\":\"\\t1) vector0 of core[3] take more time than other vector cores.\\n\",\"op_detail\":[", bin);
    for (int block = 0; block < measured_blocks(); block++) {
        fprintf(bin, "%s{\"core_detail\":[", NEXT(block));
        for (int unit = 0; unit < unit_count(launch); unit++)
            fprintf(bin,
                    "%s{\"L2cache_hit_rate\":\"75.000000\",\"cycles\":\"%.0f\",\"subcore_id\":\"%d\","
                    "\"subcore_type\":\"%s\",\"throughput\":\"98304\"}",
                    NEXT(unit), unit_time_us(launch, block, unit) * clock_mhz(), unit == 2,
                    *unit_name(launch, unit) == 'c' ? "cube" : "vector");
        fprintf(bin, "],\"core_id\":%d}", block);
    }
    fprintf(bin, "],\"op_type\":\"%s\",\"soc\":\"%s\"}", launch->type, soc_name());
}

static void write_roofline(FILE *bin, const struct launch *launch)
{
    fputs("{\"advice\":\"memory bound\",\"multiple_rooflines\":[", bin);
    if (has_counters() && !fault("no-roofline"))
        fprintf(bin,
                "{\"rooflines\":[{\"bw\":1.5,\"bw_name\":\"GM Read + Write\",\"computility\":11.0,"
                "\"computility_name\":\"Vec_FP32\",\"point\":[0.25,%g],\"ratio\":\"0.5\"}],\"title\":\"GM/L2\"}",
                3.3 / launch->duration_us);
    fputs("]}", bin);
}

static void write_cache_lines(FILE *bin, const struct launch *launch)
{
    (void)launch;
    int used_count = asked("MemoryDetail") && has_counters() ? 64 : 0;
    fputs("{\"Cacheline Records\":[", bin);
    for (int line = 0; line < 8192; line++)
        fprintf(bin,
                "%s{\"Cacheline Id\":%d,\"Hit\":{\"Address Range\":[],\"Value\":[%s]},"
                "\"Miss\":{\"Address Range\":[],\"Value\":[%s]}}",
                NEXT(line), line, line < used_count ? "3,0.015625" : "0,0.0",
                line < used_count ? "1,0.015625" : "0,0.0");
    fputs("]}", bin);
}

static void add_section(FILE *bin, int id, void (*write)(FILE *, const struct launch *), const struct launch *launch)
{
    struct section section = section_begin(bin, id, NULL);
    write(bin, launch);
    section_end(section);
}

static void write_sections(FILE *bin, const struct launch *launch)
{
    if ((asked("Source") || asked("PCSampling")) && !launch->communicates)
        write_source_sections(bin, launch, false);
    add_section(bin, 5, write_basic_info, launch);
    add_section(bin, 6, write_compute_load, launch);
    add_section(bin, 7, write_compute_load, launch);
    if (fault("crash"))
        return;
    add_section(bin, 8, write_memory_map, launch);
    add_section(bin, 9, write_memory_tables, launch);
    if (asked("Occupancy"))
        add_section(bin, 12, write_occupancy, launch);
    if (asked("Roofline"))
        add_section(bin, 13, write_roofline, launch);
    if (has_board_trace(launch))
        add_section(bin, 2, write_board_trace, launch);
    if (settings.chip == CHIP_A2)
        add_section(bin, 14, write_cache_lines, launch);
}

static void write_dump(const struct launch *launch, const char *folder)
{
    FILE *file = create(text_of("%s/dump", folder), "op_basic_info.txt");
    fprintf(file, "Op Name=%s\nBlock Dim=%d\nRun Soc Version=%s\nDevice Id=%d\nIs MC2=0\nIs Lccl=%d\nHas Simt=%d\n",
            launch->symbol, launch->block_dim, soc_name(), launch->device, launch->communicates, launch->simt);
    fclose(file);
    file = create(text_of("%s/dump", folder), "DeviceProf1.bin");
    fputs("made-up counters\n", file);
    fclose(file);
}

static bool simulation_fails(void)
{
    return fault("no-simulation") || fault("launcher-fails");
}

static void report_faults(const struct launch *launch, const char *folder)
{
    if (fault("lost-rounds") || fault("no-counters")) {
        say("WARN",
            "Access profiling data file [%s/dump/DeviceProf3.bin] failed. Some indicators of [%s] failed to be "
            "collected",
            folder, "PipeUtilization");
        say("WARN", "Access [%s/dump/duration.bin] failed.", folder);
    }
    if (fault("no-counters"))
        say("ERROR", "Analyzing kernel data failed, device: device%d, kernel: %s", launch->device, launch->symbol);
    if (fault("no-l2-bin"))
        say("WARN", "Access profiling data file [%s/dump/L2Cache.bin] failed. Failed to collect l2Cache evict.",
            folder);
    if (fault("unread-round"))
        say("WARN", "Some indicators of [L2Cache] failed to be read.");
    if (fault("warm-cache"))
        puts("[WARN] <ReplayOnce> Clear L2Cache failed. replay count is 1");
    if (3 * launch->block_dim > 108)
        puts("[WARN] <GetCoreNumForDbi> Some sub block may lose dynamic instrumentation data because sub blocks "
             "exceeding 108.");
    if (fault("low-clock"))
        say("WARN", "The current frequency is lower than the rated frequency");
    if (fault("marks-full") && asked("InstrTimeline"))
        say("WARN", "The timeline is incomplete because these pipes have more than 1024 instructions: vector");
    if (simulation_fails() && asked("TimelineDetail"))
        say("WARN", "TimelineDetail data collection failed");
}

void write_board(const struct launch *launch, const char *folder, const char *stamp)
{
    report_faults(launch, folder);
    write_dump(launch, folder);
    if (asked("TimelineDetail") && !simulation_fails())
        write_simulation(launch, folder, stamp);
    write_csv_files(launch, folder, stamp);
    FILE *file = create(folder, "visualize_data.bin");
    write_sections(file, launch);
    fclose(file);
    if (has_board_trace(launch)) {
        file = create(folder, "trace.json");
        write_board_trace(file, launch);
        fclose(file);
    }
    if (fault("cut-bin"))
        cut_file(folder, "visualize_data.bin");
    if (fault("cut-trace"))
        cut_file(folder, "trace.json");
}
