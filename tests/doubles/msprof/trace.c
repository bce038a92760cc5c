/* Timelines, from the board and from the simulator. */
#include "double.h"

#define TRACE_START "{\"displayTimeUnit\":\"ns\",\"profilingType\":\"op\",\"schemaVersion\":%d,\"traceEvents\":["

enum { PIPE_COUNT = 3, SIMULATED_CORES = 2 };

static const char *const pipes[PIPE_COUNT] = {"MTE2", "VECTOR", "MTE3"};
static const char *const instructions[PIPE_COUNT] = {"MOV_OUT_TO_UB", "VADD", "MOV_UB_TO_OUT"};

static long board_span_count(void)
{
    bool wanted = asked("PipeTimeline") || asked("InstrTimeline");
    return wanted && !fault("no-samples") ? number_variable("DOUBLE_SPANS", 12) : 0;
}

static bool has_warp_lanes(const struct launch *launch)
{
    return launch->simt && !settings.old_release;
}

bool has_board_trace(const struct launch *launch)
{
    return board_span_count() || has_warp_lanes(launch) || launch->marks;
}

void write_board_trace(FILE *file, const struct launch *launch)
{
    long count = board_span_count();
    bool by_instruction = asked("InstrTimeline");
    fprintf(file, TRACE_START, 1);
    for (long i = 0; i < count; i++) {
        fputs(i ? ",{" : "{", file);
        if (by_instruction)
            fprintf(file, "\"args\":{\"code\":\"%s:%ld\",\"pc_addr\":\"0x1004\"},", source_path(), 4 + i % PIPE_COUNT);
        double step_us = launch->duration_us / (double)count;
        fprintf(file,
                "\"cname\":\"yellow\",\"dur\":%.17g,\"name\":\"%s\",\"ph\":\"X\",\"pid\":\"core%ld.veccore0\","
                "\"tid\":\"%s\",\"ts\":%.17g}",
                step_us * 0.9, (by_instruction ? instructions : pipes)[i % PIPE_COUNT], i / PIPE_COUNT % BLOCK_DIM,
                pipes[i % PIPE_COUNT], step_us * (double)i);
    }
    if (has_warp_lanes(launch))
        fprintf(file,
                "%s{\"args\":{\"warp_id\":0},\"dur\":1.5,\"name\":\"Warp 0\",\"ph\":\"X\","
                "\"pid\":\"warp.core0.veccore0\",\"tid\":\"Warp 0\",\"ts\":0.5}",
                count ? "," : "");
    if (launch->marks)
        fprintf(file,
                "%s{\"args\":{\"pc_addr\":\"0x1004\"},\"dur\":6.0,\"name\":\"65537\",\"ph\":\"X\","
                "\"pid\":\"BLOCK\",\"tid\":\"core0.veccore0\",\"ts\":2.0}",
                count || has_warp_lanes(launch) ? "," : "");
    fputs("]}", file);
}

/* The three instructions take a half, a quarter and a quarter of the launch. */
static double simulated_us(const struct launch *launch, int pipe)
{
    return launch->duration_us / (pipe ? 4 : 2);
}

static void write_simulated_span(FILE *file, const struct launch *launch, int pipe, const char *ids)
{
    fprintf(file,
            ",{\"args\":{\"code\":\"%s\",\"detail\":\"XD:X1,\",\"pc_addr\":\"0x%x\"},\"dur\":%g,\"name\":\"%s\","
            "\"ph\":\"X\",%s,\"ts\":%g}",
            launch->lines ? text_of("%s:%d", source_path(), 4 + pipe) : "", 0x1004 + 4 * pipe,
            simulated_us(launch, pipe), instructions[pipe], ids, 6 + launch->duration_us * (pipe ? pipe + 1 : 0) / 4);
}

static void write_whole_trace(FILE *file, const struct launch *launch)
{
    fprintf(file, TRACE_START, 2);
    fputs("{\"name\":\"WAIT_FLAG\",\"ph\":\"B\",\"pid\":\"core0.veccore0\",\"tid\":\"SCALAR\",\"ts\":6.0},"
          "{\"name\":\"WAIT_FLAG\",\"ph\":\"E\",\"pid\":\"core0.veccore0\",\"tid\":\"SCALAR\",\"ts\":6.25}",
          file);
    for (int core = 0; core < SIMULATED_CORES; core++)
        for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
            write_simulated_span(file, launch, pipe,
                                 text_of("\"pid\":\"core0.veccore%d\",\"tid\":\"%s\"", core, pipes[pipe]));
    fputs("]}", file);
}

static void write_core(const struct launch *launch, const char *simulator, int core, const char *stamp)
{
    char folder[2 * PATH_MAX + 64];
    snprintf(folder, sizeof(folder), "%s/core0.veccore%d", simulator, core);
    FILE *trace = create(folder, "trace.json");
    FILE *by_instruction = create(folder, text_of("core0.veccore%d_instr_exe%s.csv", core, stamp));
    FILE *by_line = create(folder, text_of("core0.veccore%d_code_exe%s.csv", core, stamp));
    fprintf(trace, TRACE_START, 1);
    fputs("instr,addr,pipe,call_count,cycles,running_time(us),detail\n", by_instruction);
    fputs("code,call_count,cycles,running_time(us)\n", by_line);
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
        fprintf(trace, "%s{\"args\":{\"name\":\"%s\"},\"name\":\"process_name\",\"ph\":\"M\",\"pid\":%d,\"tid\":0}",
                pipe ? "," : "", pipes[pipe], 10 + pipe);
        write_simulated_span(trace, launch, pipe, text_of("\"pid\":%d,\"tid\":1", 10 + pipe));
        fprintf(by_instruction, "%s,%d,%s,%d,%d,%f,\"XD:X1,IMM:0,\"\n", instructions[pipe], 0x1004 + 4 * pipe,
                pipes[pipe], 1280 >> pipe, 2560 >> pipe, simulated_us(launch, pipe));
        if (launch->lines)
            fprintf(by_line, "%s:%d,%d,%d,%f\n", source_path(), 4 + pipe, 1280 >> pipe, 2560 >> pipe,
                    simulated_us(launch, pipe));
    }
    fputs("]}", trace);
    fclose(trace);
    fclose(by_instruction);
    fclose(by_line);
}

void write_simulation(const struct launch *launch, const char *folder, const char *stamp)
{
    char simulator[2 * PATH_MAX + 16];
    snprintf(simulator, sizeof(simulator), "%s/simulator", folder);
    for (int core = 0; core < SIMULATED_CORES; core++)
        write_core(launch, simulator, core, stamp);
    FILE *file = create(simulator, "trace.json");
    write_whole_trace(file, launch);
    fclose(file);
    file = create(simulator, "visualize_data.bin");
    struct section section = section_begin(file, 2, NULL);
    write_whole_trace(file, launch);
    section_end(section);
    write_source_sections(file, launch, true);
    fclose(file);
}
