/* The simulator's files for each core: tables of instructions and lines, and the core's own trace. */
#include "backend/msprof/read/formats.h"

#include "backend/msprof/read/core_loads.h"
#include "base/path.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A line or an instruction, summed over the cores. */
struct simulated_total {
    const char *text;
    const char *pipe;
    double executed;
    double cycles;
};

struct simulated_totals {
    struct intern keys; /* locations, or addresses */
    VECTOR(struct simulated_total) rows;
};

struct simulation {
    struct launch_data *data;
    struct simulated_totals lines;
    struct simulated_totals instructions;
    struct figure_tally executed;
    struct figure_tally pipe_cycles[SIMULATED_PIPE_COUNT];
    core_load_list cores; /* one for each table of instructions */
};

static void simulation_release(struct simulation *simulation)
{
    intern_release(&simulation->lines.keys);
    intern_release(&simulation->instructions.keys);
    free(simulation->cores.items);
    free(simulation->lines.rows.items);
    free(simulation->instructions.rows.items);
}

static struct simulated_total *totals_add(struct simulated_totals *totals, const char *key, double executed,
                                          double cycles)
{
    size_t index = intern_add_text(&totals->keys, key);
    if (index == totals->rows.count)
        *VECTOR_PUSH(&totals->rows) = (struct simulated_total){.executed = NAN, .cycles = NAN};
    struct simulated_total *total = &totals->rows.items[index];
    total->executed = figure_add(total->executed, executed);
    total->cycles = figure_add(total->cycles, cycles);
    return total;
}

struct simulated_columns {
    size_t key;
    size_t text;
    size_t pipe;
    size_t executed;
    size_t cycles;
};

static void add_instruction(struct simulation *simulation, struct csv *csv, const struct simulated_columns *columns)
{
    const char *pipe = csv_cell(csv, columns->pipe);
    /* A user's mark spans other instructions; it is not one itself. */
    if (text_equal(pipe, "USERMARK"))
        return;
    double executed = csv_number(csv, columns->executed);
    double cycles = csv_number(csv, columns->cycles);
    figure_tally_add(&simulation->executed, executed);
    size_t row = simulated_pipe_find(pipe);
    if (row < SIMULATED_PIPE_COUNT) {
        figure_tally_add(&simulation->pipe_cycles[row], cycles);
        core_load_add(&simulation->cores.items[simulation->cores.count - 1], row, csv_cell(csv, columns->text), cycles);
    }

    /* Addresses are decimal in some releases and hexadecimal in others. */
    char address[24];
    snprintf(address, sizeof(address), "0x%llx", strtoull(csv_cell(csv, columns->key), NULL, 0));
    struct simulated_total *total = totals_add(&simulation->instructions, address, executed, cycles);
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
    struct simulated_columns columns = {csv_find_column(csv, by_line ? "code" : "addr"), csv_find_column(csv, "instr"),
                                        csv_find_column(csv, "pipe"), csv_find_column(csv, "call_count"),
                                        csv_find_column(csv, "cycles")};
    if (!by_line)
        *VECTOR_PUSH(&simulation->cores) = (struct core_load){.is_vector = strstr(core, "vec") != NULL};
    while (counters_next_row(csv)) {
        simulation->data->counters.files |= 1U << file->kind;
        counters_keep_row(simulation->data, by_line ? "Simulated lines" : "Simulated instructions", core, csv);
        if (by_line)
            totals_add(&simulation->lines, csv_cell(csv, columns.key), csv_number(csv, columns.executed),
                       csv_number(csv, columns.cycles));
        else
            add_instruction(simulation, csv, &columns);
    }
    return csv_finish(csv, err);
}

static void read_tables(struct simulation *simulation, const struct launch_files *files)
{
    if (!launch_data_needs(simulation->data, DETAIL_TABLES | DETAIL_SOURCE | DETAIL_INSTRUCTIONS))
        return;
    VECTOR_EACH (file, &files->csvs) {
        struct error err = {0};
        if ((file->kind == CSV_SIMULATED_LINES || file->kind == CSV_SIMULATED_INSTRUCTIONS) &&
            !read_table(simulation, file, &err))
            launch_data_damage(simulation->data,
                               BLOCK_BIT(BLOCK_RAW_DATA) | BLOCK_BIT(BLOCK_SOURCE) | BLOCK_BIT(BLOCK_TIMELINE_DETAIL),
                               err.message);
    }
}

static void keep_lines(struct launch_data *data, const struct simulated_totals *lines)
{
    struct arena *arena = &data->detail->arena;
    data->source.lines = lines->rows.count;
    for (size_t i = 0; i < lines->rows.count && launch_data_wants(data, DETAIL_SOURCE); i++) {
        const char *location = lines->keys.keys.items[i].bytes;
        const struct simulated_total *total = &lines->rows.items[i];
        struct source_line line = {.cost = total->cycles};
        line.file = arena_copy_bytes(arena, location, location_split(location, &line.line));
        if (!isnan(total->executed))
            *ARENA_PUSH(arena, &line.measures) = (struct measure){"instructions", "count", total->executed};
        if (line.line > 0 && !isnan(line.cost))
            *ARENA_PUSH(arena, &data->detail->lines) = line;
    }
}

static void emit_instructions(struct launch_data *data, const struct simulated_totals *instructions)
{
    data->source.instructions = instructions->rows.count;
    for (size_t i = 0; i < instructions->rows.count; i++) {
        const struct simulated_total *total = &instructions->rows.items[i];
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
        detail_emit_instruction(data->detail, &instruction);
    }
}

static void add_measures(const struct simulation *simulation)
{
    struct launch_data *data = simulation->data;
    launch_data_measure(data, "instructions", figure_tally_sum(&simulation->executed));
    for (size_t i = 0; i < SIMULATED_PIPE_COUNT; i++)
        launch_data_measure(data, simulated_pipe_measure(i), figure_tally_sum(&simulation->pipe_cycles[i]));
    core_loads_measure(&simulation->cores, data);
}

/* A kind of file that no core has is merely absent. */
static bool doubt_missing_cores(struct launch_data *data, size_t count, size_t core_count, const char *file,
                                const char *figures)
{
    if (!count || count >= core_count)
        return false;
    data->doubt = arena_format(&data->detail->arena,
                               "only %zu of the %zu simulated cores have a %s, so the %s are left out; copy every "
                               "core's folder whole, or simulate again",
                               count, core_count, file, figures);
    return true;
}

void simulation_read(struct launch_data *data, const struct launch_files *files)
{
    AUTO(simulation_release) struct simulation simulation = {.data = data};
    bool has_whole_trace = data->trace.events > 0;
    size_t traced_count = 0;
    size_t counted_count = 0;
    read_tables(&simulation, files);
    VECTOR_EACH (folder, &files->cores) {
        AUTO_LAUNCH_FILES core = {0};
        launch_files_find(*folder, &core);
        size_t earlier_rows = simulation.executed.count;
        read_tables(&simulation, &core);
        counted_count += simulation.executed.count > earlier_rows;
        traced_count += core.trace != NULL;
        if (core.trace && !has_whole_trace)
            trace_read_file(data, core.trace, path_name(*folder));
    }
    data->source.costs_are_cycles = true;
    if (!data->source.lines)
        keep_lines(data, &simulation.lines);
    if (!data->source.instructions)
        emit_instructions(data, &simulation.instructions);
    size_t core_count = MAX(files->cores.count, data->detail->cores.count);
    bool lacks_counts =
        doubt_missing_cores(data, counted_count, core_count, "table of instructions", "instruction counts");
    if (!data->damage[BLOCK_RAW_DATA] && !lacks_counts)
        add_measures(&simulation);

    data->lacks_core_times =
        !has_whole_trace && (doubt_missing_cores(data, traced_count, core_count, "trace", "duration and core times") ||
                             data->damage[BLOCK_TIMELINE]);
    if (!data->lacks_core_times)
        VECTOR_EACH (core, &data->detail->cores)
            data->basics.duration_us = fmax(data->basics.duration_us, core->time_us);
}
