/* The board's CSV files. Each has a few of the real columns, in the real spelling. */
#include "double.h"

#include <string.h>

enum scale { FIXED, OF_TIME };

struct column {
    const char *file;
    const char *name; /* one that starts with aic_ is NA for vector cores, and the reverse */
    enum scale scale;
    double value;
};

static const char *const files[] = {"PipeUtilization", "ArithmeticUtilization", "L2Cache", "Memory", "MemoryL0",
                                    "MemoryUB",        "ResourceConflictRatio"};

static const struct column columns[] = {
    {"PipeUtilization", "aic_cube_time(us)", OF_TIME, 0.8},
    {"PipeUtilization", "aic_cube_ratio", FIXED, 0.8},
    {"PipeUtilization", "aic_scalar_time(us)", OF_TIME, 0.1},
    {"PipeUtilization", "aic_scalar_ratio", FIXED, 0.1},
    {"PipeUtilization", "aic_mte1_time(us)", OF_TIME, 0.3},
    {"PipeUtilization", "aic_mte1_ratio", FIXED, 0.3},
    {"PipeUtilization", "aic_mte2_time(us)", OF_TIME, 0.5},
    {"PipeUtilization", "aic_mte2_ratio", FIXED, 0.5},
    {"PipeUtilization", "aiv_vec_time(us)", OF_TIME, 0.25},
    {"PipeUtilization", "aiv_vec_ratio", FIXED, 0.25},
    {"PipeUtilization", "aiv_scalar_time(us)", OF_TIME, 0.125},
    {"PipeUtilization", "aiv_scalar_ratio", FIXED, 0.125},
    {"PipeUtilization", "aiv_mte2_time(us)", OF_TIME, 0.75},
    {"PipeUtilization", "aiv_mte2_ratio", FIXED, 0.75},
    {"PipeUtilization", "aiv_mte3_time(us)", OF_TIME, 0.375},
    {"PipeUtilization", "aiv_mte3_ratio", FIXED, 0.375},
    {"ArithmeticUtilization", "aic_cube_ratio", FIXED, 0.8},
    {"ArithmeticUtilization", "aiv_vec_ratio", FIXED, 0.25},
    {"L2Cache", "aic_read_hit_rate(%)", FIXED, 75},
    {"L2Cache", "aiv_read_hit_rate(%)", FIXED, 75},
    {"Memory", "aic_main_mem_read_bw(GB/s)", FIXED, 40},
    {"Memory", "aiv_main_mem_read_bw(GB/s)", FIXED, 40},
    {"Memory", "read_main_memory_datas(KB)", FIXED, 64},
    {"Memory", "write_main_memory_datas(KB)", FIXED, 32},
    {"MemoryL0", "aic_l0a_read_bw(GB/s)", FIXED, 100},
    {"MemoryUB", "aiv_ub_read_bw_vector(GB/s)", FIXED, 70},
    {"ResourceConflictRatio", "aic_cube_wait_ratio", FIXED, 0.15},
    {"ResourceConflictRatio", "aiv_vec_wait_ratio", FIXED, 0.15},
};

int unit_count(const struct launch *launch)
{
    return strcmp(launch->type, "mix") == 0 ? 3 : 1;
}

const char *unit_name(const struct launch *launch, int unit)
{
    const char *const names[] = {"cube0", "vector0", "vector1"};
    return strcmp(launch->type, "vector") == 0 ? "vector0" : names[unit];
}

double unit_time_us(const struct launch *launch, int block, int unit)
{
    return launch->duration_us * (0.8 + 0.05 * (block % BLOCK_DIM) - 0.01 * unit);
}

static bool applies(const char *column, const char *unit)
{
    return strncmp(column, unit[0] == 'c' ? "aiv_" : "aic_", 4) != 0;
}

/* A NULL unit asks for the header. */
static void write_cell(FILE *file, const char *column, const char *unit, const char *format, double value)
{
    if (settings.chip == CHIP_310P && !applies(column, "cube0"))
        return;
    if (!unit)
        fputs(column, file);
    else if (applies(column, unit) && !fault("all-na"))
        fprintf(file, format, value);
    else
        fputs("NA", file);
    fputc(',', file);
}

static void write_row(FILE *file, const char *name, int block, const char *unit, double time_us)
{
    if (settings.chip != CHIP_310P)
        fputs(unit ? text_of("%d,%s,", block, unit) : "block_id,sub_block_id,", file);
    write_cell(file, "aic_time(us)", unit, "%f", time_us);
    write_cell(file, "aic_total_cycles", unit, "%.0f", time_us * clock_mhz());
    write_cell(file, "aiv_time(us)", unit, "%f", time_us);
    write_cell(file, "aiv_total_cycles", unit, "%.0f", time_us * clock_mhz());
    double kept = fault("lost-rounds") ? 0 : 1;
    for (const struct column *column = columns; column < columns + COUNT(columns); column++)
        if (strcmp(column->file, name) == 0)
            write_cell(file, column->name, unit, "%f", kept * column->value * (column->scale == OF_TIME ? time_us : 1));
    fputc('\n', file);
}

static void write_basic_info(const struct launch *launch, const char *folder, const char *stamp)
{
    FILE *file = create(folder, text_of("OpBasicInfo%s.csv", stamp));
    bool old_chip = settings.chip == CHIP_310P;
    const char *mix_block_dim = unit_count(launch) > 1 ? text_of("%d,", 2 * launch->block_dim) : "NA,";
    fprintf(file, "Op Name,Op Type,Task Duration(us),Block Dim,%sDevice Id,Pid,Current Freq,Rated Freq,\n",
            old_chip ? "" : "Mix Block Dim,");
    fprintf(file, "%s,%s,%s,%d,%s%d,4242,%d,1650,\n", plain_name(launch->symbol), launch->type,
            fault("lost-rounds") || fault("no-counters") ? "NA" : text_of("%f", launch->duration_us), launch->block_dim,
            old_chip ? "" : mix_block_dim, launch->device, clock_mhz());
    fclose(file);
}

void write_csv_files(const struct launch *launch, const char *folder, const char *stamp)
{
    write_basic_info(launch, folder, stamp);
    bool all = asked("Default") || asked("Roofline") || asked("MemoryDetail") ||
               strcasecmp(settings.metrics, "KernelScale") == 0;
    for (size_t i = 0; i < COUNT(files) && !fault("no-counters"); i++) {
        if (!all && !asked(files[i]))
            continue;
        FILE *file = create(folder, text_of("%s%s.csv", files[i], stamp));
        write_row(file, files[i], 0, NULL, 0);
        bool is_rowless = fault("no-rows") && strcmp(files[i], "PipeUtilization") == 0;
        int block_count = settings.chip == CHIP_310P || fault("few-rows") ? 1 : launch->block_dim;
        for (int block = 0; block < block_count && !is_rowless; block++)
            for (int unit = 0; unit < unit_count(launch); unit++)
                write_row(file, files[i], block, unit_name(launch, unit), unit_time_us(launch, block, unit));
        fclose(file);
        say("INFO", "Save profiling data with metric [%s] success.", files[i]);
    }
    if (fault("cut-csv"))
        cut_file(folder, text_of("PipeUtilization%s.csv", stamp));
}
