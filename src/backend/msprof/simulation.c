#include "backend/msprof/simulation.h"

#include "backend/msprof/counters.h"
#include "backend/msprof/scan.h"
#include "backend/msprof/trace.h"
#include "base/path.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *pipe;
    const char *measure;
} pipe_measures[] = {
    {"CUBE", "pipe_cube_cycles"},    {"VECTOR", "pipe_vector_cycles"}, {"SCALAR", "pipe_scalar_cycles"},
    {"MTE1", "pipe_mte1_cycles"},    {"MTE2", "pipe_mte2_cycles"},     {"MTE3", "pipe_mte3_cycles"},
    {"FIXP", "pipe_fixpipe_cycles"},
};

/* A line or an instruction, summed over the cores. */
struct total {
    const char *text;
    const char *pipe;
    double executed;
    double cycles;
};

struct totals {
    struct intern keys; /* locations, or addresses */
    VECTOR(struct total) rows;
};

struct simulation {
    struct content *content;
    struct totals lines;
    struct totals instructions;
    struct tally executed;
    struct tally pipe_cycles[ARRAY_SIZE(pipe_measures)];
};

static void simulation_release(struct simulation *simulation)
{
    intern_release(&simulation->lines.keys);
    intern_release(&simulation->instructions.keys);
    free(simulation->lines.rows.items);
    free(simulation->instructions.rows.items);
}

static struct total *totals_add(struct totals *totals, const char *key, double executed, double cycles)
{
    size_t index = intern_add_text(&totals->keys, key);
    if (index == totals->rows.count)
        *VECTOR_PUSH(&totals->rows) = (struct total){.executed = NAN, .cycles = NAN};
    struct total *total = &totals->rows.items[index];
    total->executed = figure_add(total->executed, executed);
    total->cycles = figure_add(total->cycles, cycles);
    return total;
}

struct columns {
    size_t key;
    size_t text;
    size_t pipe;
    size_t executed;
    size_t cycles;
};

static void add_instruction(struct simulation *simulation, struct csv *csv, const struct columns *columns)
{
    const char *pipe = csv_cell(csv, columns->pipe);
    /* A user's mark spans other instructions; it is not one itself. */
    if (text_equal(pipe, "USERMARK"))
        return;
    double executed = csv_number(csv, columns->executed);
    double cycles = csv_number(csv, columns->cycles);
    tally_add(&simulation->executed, executed);
    for (size_t i = 0; i < ARRAY_SIZE(pipe_measures); i++)
        if (text_starts_with(pipe, pipe_measures[i].pipe))
            tally_add(&simulation->pipe_cycles[i], cycles);

    /* Addresses are decimal in some releases and hexadecimal in others. */
    char address[24];
    snprintf(address, sizeof(address), "0x%llx", strtoull(csv_cell(csv, columns->key), NULL, 0));
    struct total *total = totals_add(&simulation->instructions, address, executed, cycles);
    if (!total->text) {
        total->text = arena_copy(&simulation->instructions.keys.arena, csv_cell(csv, columns->text));
        total->pipe = arena_copy(&simulation->instructions.keys.arena, pipe);
    }
}

static bool read_table(struct simulation *simulation, const struct csv_file *file, struct error *err)
{
    static const char *const known_columns[] = {"call_count", NULL};
    AUTO_CSV csv = NULL;
    if (!csv_open(file->path, known_columns, &csv, err))
        return false;
    bool by_line = file->kind == CSV_SIMULATED_LINES;
    AUTO_FREE char *core = xstrndup(file->plain_name, strcspn(file->plain_name, "_"));
    struct columns columns = {csv_find_column(csv, by_line ? "code" : "addr"), csv_find_column(csv, "instr"),
                              csv_find_column(csv, "pipe"), csv_find_column(csv, "call_count"),
                              csv_find_column(csv, "cycles")};
    while (counters_next_row(csv)) {
        simulation->content->counters.files |= 1U << file->kind;
        counters_keep_row(simulation->content, by_line ? "Simulated lines" : "Simulated instructions", core, csv);
        if (by_line)
            totals_add(&simulation->lines, csv_cell(csv, columns.key), csv_number(csv, columns.executed),
                       csv_number(csv, columns.cycles));
        else
            add_instruction(simulation, csv, &columns);
    }
    return csv_finish(csv, err);
}

static void read_tables(struct simulation *simulation, const struct files *files)
{
    if (!content_needs(simulation->content, DETAIL_TABLES | DETAIL_SOURCE | DETAIL_INSTRUCTIONS))
        return;
    VECTOR_EACH (file, &files->csvs) {
        struct error err = {0};
        if ((file->kind == CSV_SIMULATED_LINES || file->kind == CSV_SIMULATED_INSTRUCTIONS) &&
            !read_table(simulation, file, &err))
            content_damage(simulation->content,
                           BLOCK_BIT(BLOCK_RAW_DATA) | BLOCK_BIT(BLOCK_SOURCE) | BLOCK_BIT(BLOCK_TIMELINE_DETAIL),
                           err.message);
    }
}

static void keep_lines(struct content *content, const struct totals *lines)
{
    struct arena *arena = &content->detail->arena;
    content->source.lines = lines->rows.count;
    for (size_t i = 0; i < lines->rows.count && content_wants(content, DETAIL_SOURCE); i++) {
        const char *location = lines->keys.keys.items[i].bytes;
        const struct total *total = &lines->rows.items[i];
        struct source_line line = {.cost = total->cycles};
        line.file = arena_copy_bytes(arena, location, location_split(location, &line.line));
        if (!isnan(total->executed))
            *ARENA_PUSH(arena, &line.measures) = (struct measure){"instructions", "count", total->executed};
        if (line.line > 0 && !isnan(line.cost))
            *ARENA_PUSH(arena, &content->detail->lines) = line;
    }
}

static void emit_instructions(struct content *content, const struct totals *instructions)
{
    content->source.instructions = instructions->rows.count;
    for (size_t i = 0; i < instructions->rows.count; i++) {
        const struct total *total = &instructions->rows.items[i];
        struct instruction instruction = {
            .address = instructions->keys.keys.items[i].bytes,
            .text = total->text,
            .pipe = total->pipe,
            .line = -1,
            .cost = total->cycles,
            .executed = total->executed,
            .registers = NAN,
            .stall_samples = NAN,
        };
        detail_emit_instruction(content->detail, &instruction);
    }
}

static void add_measures(const struct simulation *simulation)
{
    struct content *content = simulation->content;
    size_t busiest = 0;
    double all_cycles = 0;
    content_measure(content, "instructions", "count", tally_sum(&simulation->executed));
    for (size_t i = 0; i < ARRAY_SIZE(pipe_measures); i++) {
        content_measure(content, pipe_measures[i].measure, "cycles", tally_sum(&simulation->pipe_cycles[i]));
        all_cycles += simulation->pipe_cycles[i].sum;
        busiest = simulation->pipe_cycles[i].sum > simulation->pipe_cycles[busiest].sum ? i : busiest;
    }
    if (!(all_cycles > 0))
        return;
    AUTO_FREE char *advice =
        xasprintf("%s instructions take %.0f%% of the simulated cycles", pipe_measures[busiest].pipe,
                  100 * simulation->pipe_cycles[busiest].sum / all_cycles);
    content_advise(content, advice, strlen(advice));
}

void simulation_read(struct content *content, const struct files *files)
{
    AUTO(simulation_release) struct simulation simulation = {.content = content};
    bool has_whole_trace = content->trace.events > 0;
    size_t traced_count = 0;
    read_tables(&simulation, files);
    VECTOR_EACH (folder, &files->cores) {
        AUTO_FILES core = {0};
        files_find(*folder, &core);
        read_tables(&simulation, &core);
        traced_count += core.trace != NULL;
        if (core.trace && !has_whole_trace)
            trace_read_file(content, core.trace, path_name(*folder));
    }
    content->source.costs_are_cycles = true;
    if (!content->source.lines)
        keep_lines(content, &simulation.lines);
    if (!content->source.instructions)
        emit_instructions(content, &simulation.instructions);
    if (!content->damage[BLOCK_RAW_DATA])
        add_measures(&simulation);

    /* The slowest core could be among those without a trace. */
    if (has_whole_trace || (traced_count == files->cores.count && !content->damage[BLOCK_TIMELINE]))
        VECTOR_EACH (core, &content->detail->cores)
            content->basics.duration_us = fmax(content->basics.duration_us, core->time_us);
}
