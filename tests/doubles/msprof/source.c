/* Source snapshots, the line map, the instruction map and stall totals. */
#include "double.h"

#include <string.h>

enum { FIRST_LINE = 3, LINE_COUNT = 4 };

static const int executed[LINE_COUNT] = {40, 1280, 640, 320};

const char *source_path(void)
{
    return variable("DOUBLE_SOURCE", "/op/add_custom.asc");
}

static void write_snapshot(FILE *bin)
{
    struct section section = section_begin(bin, 1, source_path());
    FILE *source = fopen(source_path(), "re");
    for (int character = 0; source && (character = getc(source)) != EOF;)
        putc(character, bin);
    if (source)
        fclose(source);
    else
        fputs("void add_custom(float *x, float *y, float *z)\n{\n    Init(x, y, z);\n    CopyIn();\n    Compute();\n"
              "    CopyOut();\n}\n",
              bin);
    section_end(section);
}

/* The 950 writes the stall keys even when nothing was sampled. */
static void write_figures(FILE *bin, int count, bool simulated, bool sampled)
{
    if (simulated) {
        fprintf(bin, "\"Cycles\":[%d,%d],\"GPR Count\":[2,2],\"Instructions Executed\":[%d,%d]", 2 * count, 2 * count,
                count, count);
        return;
    }
    fprintf(bin, "\"GPR Count\":2,\"Instructions Executed\":[%d],\"Process Bytes\":-1", count);
    int samples = sampled ? count / 40 : 0;
    if (settings.chip == CHIP_950)
        fprintf(bin,
                ",\"Stall Sampling(All Samples)\":{\"Details\":{\"Active\":%d,\"IBuf_Empty\":%d,"
                "\"Scoreboard_Not_Ready\":%d},\"Percent\":0.0},\"Stall Sampling(Not Issue)\":{\"Details\":{"
                "\"IBuf_Empty\":%d,\"Scoreboard_Not_Ready\":%d},\"Percent\":0.0}",
                samples, samples, 3 * samples, samples, 3 * samples);
}

static const char *cores(bool simulated)
{
    return simulated ? "\"core0.veccore0\",\"core0.veccore1\"" : "\"ALL\"";
}

static const char *stall_type(bool sampled)
{
    return sampled ? ",\"Stall Sampling(All Samples)\":100,\"Stall Sampling(Not Issue)\":100" : "";
}

static void write_line_map(FILE *bin, bool simulated, bool sampled)
{
    struct section section = section_begin(bin, 3, NULL);
    fprintf(bin, "{\"Cores\":[%s],\"Files\":[{\"Lines\":[", cores(simulated));
    for (int i = 0; i < LINE_COUNT; i++) {
        fprintf(bin, "%s{\"Address Range\":[[\"0x%x\",\"0x%x\"]],\"Line\":%d,", i ? "," : "", 0x1000 + 4 * i,
                0x1000 + 4 * i, FIRST_LINE + i);
        write_figures(bin, executed[i], simulated, sampled);
        fputc('}', bin);
    }
    fprintf(bin,
            "],\"Source\":\"%s\"}],\"Files Dtype\":{\"Lines\":{\"GPR Count\":1,\"Instructions Executed\":1,"
            "\"Line\":1%s}}}",
            source_path(), stall_type(sampled));
    section_end(section);
}

static void write_instruction_map(FILE *bin, bool lines, bool simulated, bool sampled)
{
    const char *const pipes[LINE_COUNT] = {"SCALAR", "MTE2", "VECTOR", "MTE3"};
    const char *const names[LINE_COUNT] = {"ADD.s64", "MOV_OUT_TO_UB", "VADD", "MOV_UB_TO_OUT"};
    const char *path = source_path();
    struct section section = section_begin(bin, 4, NULL);
    fprintf(bin, "{\"Cores\":[%s],\"Instructions\":[", cores(simulated));
    /* A space in the output path loses the first instructions. */
    long first = !simulated && strchr(settings.output, ' ') ? 2 : 0;
    for (long i = first, count = number_variable("DOUBLE_INSTRUCTIONS", LINE_COUNT); i < count; i++) {
        fprintf(bin, "%s{\"Address\":\"0x%lx\",\"AscendC Inner Code\":\"%s\",", i > first ? "," : "", 0x1000 + 4 * i,
                lines ? text_of("%s:%ld", path, FIRST_LINE + i % LINE_COUNT) : "");
        write_figures(bin, executed[i % LINE_COUNT], simulated, sampled);
        fprintf(bin, ",\"GPR Status\":[%s],\"Pipe\":\"%s\",\"Source\":\"%s\"}",
                i % 2 ? "{\"regIndex\":\"X1\",\"regStatus\":1,\"survivalTime\":2}" : "", pipes[i % LINE_COUNT],
                names[i % LINE_COUNT]);
    }
    fprintf(bin, "],\"Instructions Dtype\":{\"Instructions\":{\"Address\":3,\"GPR Count\":1%s}}}", stall_type(sampled));
    section_end(section);
}

void write_source_sections(FILE *bin, const struct launch *launch, bool simulated)
{
    bool sampled = !simulated && launch->simt && asked("PCSampling") && !fault("no-samples");
    if (!launch->lines) {
        say("WARN", "Failed to parse pc to code, maybe kernel missed debug_line information.");
        if (simulated)
            write_instruction_map(bin, false, true, false);
        else
            say("WARN", "Generate hot spot function failed");
        return;
    }
    for (int i = 0; i < (simulated ? 1 : LINE_COUNT); i++)
        write_snapshot(bin);
    write_line_map(bin, simulated, sampled);
    write_instruction_map(bin, true, simulated, sampled);
    if (sampled && !settings.old_release) {
        struct section section = section_begin(bin, 15, NULL);
        fputs("{\"top_stall_reason_table\":{\"IBuf_Empty\":57,\"Others\":0,\"Scoreboard_Not_Ready\":171}}", bin);
        section_end(section);
    }
}
