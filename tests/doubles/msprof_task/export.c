#include "double.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { GAP_NS = 10000, CLOCK_MHZ = 1800 };

/* A column is NAME=VALUE; a pipe's NAME:SHARE stands for its time and its ratio. */
static const struct group {
    const char *name;
    const char *columns[2]; /* of the cube cores, and of the vector cores */
} groups[] = {
    {"PipeUtilization",
     {"mac:0.9 scalar:0.2 mte1:0.3 mte2:0.5 fixpipe:0.1 icache_miss_rate=0.01",
      "vec:0.25 scalar:0.1 mte2:0.8 mte3:0.3 icache_miss_rate=0.02"}},
    {"ArithmeticUtilization", {"mac_fp16_ratio=0.9 cube_fops=8192", "vec_fp32_ratio=0.25 vector_fops=4096"}},
    {"Memory", {"main_mem_read_bw(GB/s)=40", "ub_read_bw(GB/s)=60 main_mem_read_bw(GB/s)=20"}},
    {"MemoryL0", {"l0a_read_bw(GB/s)=100", "l0c_read_bw(GB/s)=1"}},
    {"MemoryUB", {"ub_read_bw_scalar(GB/s)=1", "ub_read_bw_vector(GB/s)=50"}},
    {"ResourceConflictRatio", {"", "vec_bankgroup_cflt_ratio=0.01 vec_bank_cflt_ratio=0.02 vec_resc_cflt_ratio=0.03"}},
    {"L2Cache",
     {"r0_read_cache_hit=10 r0_read_cache_miss_allocate=0",
      "r0_read_cache_hit=100 r0_read_cache_miss_allocate=60 r1_read_cache_hit=200 r1_read_cache_miss_allocate=40"}},
    {"MemoryAccess", {"read_main_memory_datas(KB)=8", "read_main_memory_datas(KB)=4 write_main_memory_datas(KB)=2"}},
};

struct launch {
    char name[256];
    double duration_us;
    char kind[16];
    int blocks;
    char shapes[128];
    char type[256];
};

struct table {
    FILE *file;
    const struct group *group;
    int device;
    long row_count;
    int64_t time_ns;
};

static const struct group *find_group(const char *name)
{
    for (size_t i = 0; name && i < sizeof(groups) / sizeof(groups[0]); i++)
        if (strcmp(groups[i].name, name) == 0)
            return &groups[i];
    return NULL;
}

bool group_is_known(const char *group)
{
    return find_group(group) != NULL;
}

/* With a negative time, the names. A kind of core that is not used has a time of 0. */
static void write_counters(const struct table *table, int side, double time_us, int blocks)
{
    const char *prefix = side ? "aiv" : "aic";
    if (time_us < 0)
        fprintf(table->file, ",%s_time(us),%s_total_cycles", side ? "aiv" : "aicore", prefix);
    else
        fprintf(table->file, ",%.3f,%.0f", time_us, time_us * CLOCK_MHZ * blocks);
    for (const char *at = table->group->columns[side]; *at; at += strspn(at, " ")) {
        int length = (int)strcspn(at, ":=");
        bool is_pipe = at[length] == ':';
        char *end = NULL;
        double value = strtod(at + length + 1, &end);
        if (time_us < 0 && is_pipe)
            fprintf(table->file, ",%s_%.*s_time(us),%s_%.*s_ratio", prefix, length, at, prefix, length, at);
        else if (time_us < 0)
            fprintf(table->file, ",%s_%.*s", prefix, length, at);
        else if (time_us == 0)
            fputs(is_pipe ? ",0.0,0.0" : ",0.0", table->file);
        else if (is_pipe)
            fprintf(table->file, ",%.3f,%g", value * time_us, value);
        else
            fprintf(table->file, ",%g", value);
        at = end;
    }
}

static void write_row(struct table *table, const struct launch *launch)
{
    bool on_cube = !strcmp(launch->kind, "cube") || !strcmp(launch->kind, "mix");
    bool on_vector = !strcmp(launch->kind, "vector") || !strcmp(launch->kind, "mix");
    const char *core = on_cube ? (on_vector ? "MIX_AIC" : "AI_CORE") : on_vector ? "AI_VECTOR_CORE" : "COMMUNICATION";
    fprintf(table->file, "%d,4294967295,%ld,2,%s,%s,dynamic,%s,%lld.%03d\t,%.3f,%d,%d,0,NO,", table->device,
            table->row_count % 65536, launch->name, *launch->type ? launch->type : launch->name, core,
            (long long)(table->time_ns / 1000), (int)(table->time_ns % 1000), launch->duration_us,
            table->row_count ? GAP_NS / 1000 : 0, launch->blocks);
    if (*launch->shapes)
        fprintf(table->file, "\"\"\"%s\"\"\",FLOAT16,ND,\"\"\"%s\"\"\",FLOAT16,ND,N/A", launch->shapes, launch->shapes);
    else
        fputs("N/A,N/A,N/A,N/A,N/A,N/A,N/A", table->file);
    double core_us = launch->duration_us * (has_fault("counters") ? 500000 : 0.9);
    if (table->group) {
        write_counters(table, 0, on_cube ? core_us : 0, launch->blocks);
        write_counters(table, 1, on_vector ? core_us : 0, launch->blocks);
    }
    fputc('\n', table->file);
    table->row_count++;
    table->time_ns += (int64_t)(launch->duration_us * 1000 + 0.5) + GAP_NS;
}

static void write_bulk(struct table *table, long count)
{
    uint64_t random = 1;
    for (long row = 0; row < count; row++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        int kernel = (int)(random >> 40) % 60;
        int size = 1024 << (random >> 33) % 3;
        struct launch launch = {.duration_us = 3 + kernel * size / 512. + (double)(random >> 54) / 1000, .blocks = 20};
        snprintf(launch.name, sizeof(launch.name), "aclnnStep%d_Step%dAiCore_Step%d", kernel, kernel, kernel);
        snprintf(launch.type, sizeof(launch.type), "Step%d", kernel);
        snprintf(launch.kind, sizeof(launch.kind), kernel % 4 ? "vector" : "cube");
        snprintf(launch.shapes, sizeof(launch.shapes), "%d,1024;1024", size);
        write_row(table, &launch);
    }
}

static FILE *create(const char *folder, const char *below, const char *name)
{
    char path[4400];
    snprintf(path, sizeof(path), "%s/%s", folder, below);
    mkdir(folder, 0750);
    mkdir(path, 0750);
    snprintf(path, sizeof(path), "%s/%s/%s", folder, below, name);
    FILE *file = fopen(path, "we");
    if (!file) {
        perror(path);
        exit(255);
    }
    return file;
}

static void write_device_info(const char *folder, int device)
{
    char below[32];
    char name[32];
    snprintf(below, sizeof(below), "device_%d", device);
    snprintf(name, sizeof(name), "info.json.%d", device);
    FILE *file = create(folder, below, name);
    fputs("{\"mac\":\"02-00-5E-10-00-01\",\"hostname\":\"private-host\",\"platform_version\":\"5\",\"DeviceInfo\":"
          "[{\"ai_core_num\":20,\"aiv_num\":40,\"aic_frequency\":\"1800\"}]}",
          file);
    fclose(file);
}

bool export_process(FILE *launches, const char *folder, int device, const char *group)
{
    write_device_info(folder, device);
    if (has_fault("exporter") || has_fault("no-exporter"))
        return false;
    struct table table = {create(folder, "mindstudio_profiler_output", "op_summary_20260101000001.csv"),
                          find_group(group), device, 0, 1767225600000000123};
    fputs("Device_id,Model ID,Task ID,Stream ID,Op Name,OP Type,OP State,Task Type,Task Start Time(us),"
          "Task Duration(us),Task Wait Time(us),Block Dim,Mix Block Dim,HF32 Eligible,Input Shapes,Input Data Types,"
          "Input Formats,Output Shapes,Output Data Types,Output Formats,Context ID",
          table.file);
    for (int side = 0; table.group && side < 2; side++)
        write_counters(&table, side, -1, 0);
    fputc('\n', table.file);
    char line[1024];
    bool more = false;
    while (!more && fgets(line, sizeof(line), launches)) {
        struct launch launch = {.kind = "vector", .blocks = 8};
        /* NOLINTNEXTLINE(cert-err34-c) */
        int count = sscanf(line, "%255s %lf %15s %d %127s %255s", launch.name, &launch.duration_us, launch.kind,
                           &launch.blocks, launch.shapes, launch.type);
        more = strcmp(launch.name, "process") == 0;
        if (strcmp(launch.name, "bulk") == 0)
            write_bulk(&table, (long)launch.duration_us);
        else if (count >= 2)
            write_row(&table, &launch);
    }
    fflush(table.file);
    if (has_fault("cut") && ftruncate(fileno(table.file), ftell(table.file) - 40) != 0)
        exit(255);
    fclose(table.file);
    return more;
}
