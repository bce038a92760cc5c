/* The sections of visualize_data.bin that map costs to code: lines (3), instructions (4) and stall totals (15). */
#include "backend/msprof/read/formats.h"

#include "base/strbuf.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { REASON_LIMIT = 32, REASON_BYTES = 48, LINE_LIMIT = 2000000 };

struct stall_reasons {
    size_t count;
    char names[REASON_LIMIT][REASON_BYTES];
    double samples[REASON_LIMIT];
};

/* What lines and instructions have in common. The simulator's figures are summed over its cores. */
struct code_figures {
    double executed;
    double cycles;
    double registers;
    double bytes;
    double hit_pct;
    double stall_samples;
    struct stall_reasons stalls;
};

static void reasons_add(struct stall_reasons *reasons, const char *name, double samples)
{
    size_t index = 0;
    while (index < reasons->count && strncmp(reasons->names[index], name, REASON_BYTES - 1) != 0)
        index++;
    if (index == REASON_LIMIT || !(samples > 0))
        return;
    if (index == reasons->count) {
        *stpncpy(reasons->names[index], name, REASON_BYTES - 1) = '\0';
        reasons->samples[reasons->count++] = 0;
    }
    reasons->samples[index] += samples;
}

static double reasons_total(const struct stall_reasons *reasons)
{
    double total = NAN;
    for (size_t i = 0; i < reasons->count; i++)
        total = figure_add(total, reasons->samples[i]);
    return total;
}

static const char *reasons_top(const struct stall_reasons *reasons)
{
    size_t top = 0;
    for (size_t i = 1; i < reasons->count; i++)
        top = reasons->samples[i] > reasons->samples[top] ? i : top;
    return reasons->count ? reasons->names[top] : NULL;
}

static stall_list reasons_keep(struct launch_data *data, const struct stall_reasons *reasons)
{
    stall_list list = {0};
    for (size_t i = 0; i < reasons->count; i++)
        *ARENA_PUSH(&data->detail->arena, &list) =
            (struct stall){launch_data_copy(data, reasons->names[i]), reasons->samples[i]};
    return list;
}

/* Later sections are the better source, since lines count inlined code at every level. */
static void set_stall_totals(struct launch_data *data, const struct stall_reasons *totals)
{
    if (!totals->count)
        return;
    data->source.stall_samples = reasons_total(totals);
    if (launch_data_wants(data, DETAIL_STALLS))
        data->detail->stalls = reasons_keep(data, totals);
}

/* {"Details": {reason: samples}, ...}. The 950 writes it with zeros when nothing was sampled. */
static void scan_stalls(struct json_scan *scan, struct stall_reasons *stalls)
{
    if (!scan_enter(scan, JSON_TOKEN_OBJECT))
        return;
    while (scan_enter_member(scan, "Details", JSON_TOKEN_OBJECT))
        while (scan_next_key(scan)) {
            char name[REASON_BYTES];
            *stpncpy(name, json_scan_text(scan, NULL), REASON_BYTES - 1) = '\0';
            reasons_add(stalls, name, scan_figure(scan));
        }
}

/* Registers are not added up over cores. */
static double scan_first_figure(struct json_scan *scan)
{
    enum json_token token = json_scan_next(scan);
    if (token != JSON_TOKEN_ARRAY) {
        json_scan_skip(scan, token);
        return token == JSON_TOKEN_NUMBER ? json_scan_number(scan) : (double)NAN;
    }
    double first = NAN;
    for (; (token = json_scan_next(scan)) > JSON_TOKEN_END; json_scan_skip(scan, token))
        if (token == JSON_TOKEN_NUMBER && !(first > 0))
            first = json_scan_number(scan);
    return first;
}

static void figures_clear(struct code_figures *figures)
{
    figures->executed = figures->cycles = figures->registers = figures->bytes = figures->hit_pct = NAN;
    figures->stalls.count = 0;
}

/* Reads or skips the value of the current key. */
static void figures_scan(struct code_figures *figures, struct json_scan *scan)
{
    if (json_scan_is(scan, "Instructions Executed"))
        figures->executed = scan_figure(scan);
    else if (json_scan_is(scan, "Cycles"))
        figures->cycles = scan_figure(scan);
    else if (json_scan_is(scan, "GPR Count"))
        figures->registers = scan_first_figure(scan);
    else if (json_scan_is(scan, "Process Bytes"))
        figures->bytes = scan_figure(scan);
    else if (json_scan_is(scan, "L2Cache Hit Rate"))
        figures->hit_pct = scan_figure(scan);
    else if (json_scan_is(scan, "Stall Sampling(Not Issue)"))
        scan_stalls(scan, &figures->stalls);
    else
        json_scan_skip_next(scan);
}

static void figures_finish(struct code_figures *figures, struct launch_data *data, struct stall_reasons *totals)
{
    /* Zero is what the profiler writes when it did not analyse registers. */
    figures->registers = figures->registers > 0 ? figures->registers : (double)NAN;
    figures->stall_samples = reasons_total(&figures->stalls);
    data->source.costs_are_cycles |= !isnan(figures->cycles);
    for (size_t i = 0; i < figures->stalls.count; i++)
        reasons_add(totals, figures->stalls.names[i], figures->stalls.samples[i]);
}

static double figures_cost(const struct code_figures *figures)
{
    return isnan(figures->cycles) ? figures->executed : figures->cycles;
}

static void keep_line(struct launch_data *data, long number, const struct code_figures *figures)
{
    struct arena *arena = &data->detail->arena;
    struct source_line *line = ARENA_PUSH(arena, &data->detail->lines);
    *line = (struct source_line){.line = number, .cost = figures_cost(figures)};
    if (data->checks_all)
        return;
    const struct measure measures[] = {
        {"instructions", "count", isnan(figures->cycles) ? (double)NAN : figures->executed},
        {"registers", "count", figures->registers},
        {"moved_bytes", "bytes", figures->bytes},
        {"l2_hit_pct", "%", figures->hit_pct},
        {"stall_samples", "count", figures->stall_samples},
    };
    for (size_t i = 0; i < ARRAY_SIZE(measures); i++)
        if (!isnan(measures[i].value))
            *ARENA_PUSH(arena, &line->measures) = measures[i];
    line->stalls = reasons_keep(data, &figures->stalls);
}

/* [["0x10", "0x1c"], ...] */
static void scan_address_ranges(struct source_evidence *source, struct json_scan *scan)
{
    size_t depth = scan_enter(scan, JSON_TOKEN_ARRAY);
    for (enum json_token token; depth && (token = json_scan_next(scan)) >= JSON_TOKEN_END;) {
        uint64_t address = token == JSON_TOKEN_STRING ? strtoull(json_scan_text(scan, NULL), NULL, 16) : 0;
        if (address && (!source->unmapped_address || address < source->unmapped_address))
            source->unmapped_address = address;
        depth += token == JSON_TOKEN_ARRAY || token == JSON_TOKEN_OBJECT;
        depth -= token == JSON_TOKEN_END;
    }
}

static void scan_line(struct launch_data *data, struct json_scan *scan, struct stall_reasons *totals)
{
    struct code_figures figures;
    long number = -1;
    figures_clear(&figures);
    while (scan_next_key(scan)) {
        if (json_scan_is(scan, "Line"))
            number = figure_to_long(scan_figure(scan));
        else if (data->checks_all && json_scan_is(scan, "Address Range"))
            scan_address_ranges(&data->source, scan);
        else
            figures_scan(&figures, scan);
    }
    figures_finish(&figures, data, totals);
    data->source.lines++;
    if (number > 0 && !isnan(figures_cost(&figures)) && launch_data_wants(data, DETAIL_SOURCE) &&
        data->detail->lines.count < LINE_LIMIT)
        keep_line(data, number, &figures);
}

static void scan_file(struct launch_data *data, struct json_scan *scan, struct stall_reasons *totals)
{
    struct detail *detail = data->detail;
    size_t first = detail->lines.count;
    const char *path = "";
    while (scan_next_key(scan)) {
        if (json_scan_is(scan, "Source"))
            path = launch_data_copy(data, scan_text(scan));
        else if (!json_scan_is(scan, "Lines"))
            json_scan_skip_next(scan);
        else if (scan_enter(scan, JSON_TOKEN_ARRAY))
            while (scan_next_object(scan))
                scan_line(data, scan, totals);
    }
    for (size_t i = first; i < detail->lines.count; i++)
        detail->lines.items[i].file = path;
}

void bin_read_lines(struct launch_data *data, struct json_scan *scan)
{
    struct stall_reasons totals = {0};
    if (!scan_enter(scan, JSON_TOKEN_OBJECT))
        return;
    while (scan_enter_member(scan, "Files", JSON_TOKEN_ARRAY))
        while (scan_next_object(scan))
            scan_file(data, scan, &totals);
    set_stall_totals(data, &totals);
    if (data->detail->lines.count == LINE_LIMIT)
        launch_data_damage(data, SOURCE_BLOCKS, "the line map has more than the limit of 2,000,000 lines");
}

enum { TEXT_ADDRESS, TEXT_MNEMONIC, TEXT_PIPE, TEXT_LOCATION, TEXT_COUNT };

struct instruction_scan {
    bool emits;
    struct strbuf texts[TEXT_COUNT];
    struct stall_reasons totals;
    double executed;
};

static bool scan_is_filled_array(struct json_scan *scan)
{
    if (!scan_enter(scan, JSON_TOKEN_ARRAY))
        return false;
    bool filled = false;
    for (enum json_token token; (token = json_scan_next(scan)) > JSON_TOKEN_END; filled = true)
        json_scan_skip(scan, token);
    return filled;
}

static bool scan_instruction_text(struct instruction_scan *state, struct json_scan *scan)
{
    static const char *const keys[TEXT_COUNT] = {"Address", "Source", "Pipe", "AscendC Inner Code"};
    for (size_t i = 0; i < TEXT_COUNT; i++) {
        if (json_scan_is(scan, keys[i])) {
            strbuf_add(&state->texts[i], scan_text(scan));
            return true;
        }
    }
    return false;
}

static void emit_instruction(struct launch_data *data, struct instruction_scan *state,
                             const struct code_figures *figures)
{
    struct strbuf *location = &state->texts[TEXT_LOCATION];
    long line = -1;
    strbuf_truncate(location, location_split(strbuf_text(location), &line));
    struct instruction instruction = {
        .address = strbuf_text(&state->texts[TEXT_ADDRESS]),
        .text = strbuf_text(&state->texts[TEXT_MNEMONIC]),
        .pipe = strbuf_text(&state->texts[TEXT_PIPE]),
        .file = line > 0 ? strbuf_text(location) : NULL,
        .line = line > 0 ? line : -1,
        .cost = figures_cost(figures),
        .executed = figures->executed,
        .registers = figures->registers,
        .stall_samples = figures->stall_samples,
        .top_stall = reasons_top(&figures->stalls),
    };
    detail_emit_instruction(data->detail, &instruction);
    for (size_t i = 0; i < TEXT_COUNT; i++)
        strbuf_truncate(&state->texts[i], 0);
}

static void scan_address(struct source_evidence *source, struct json_scan *scan)
{
    if (strtoull(scan_text(scan), NULL, 16) <= source->unmapped_address)
        source->unmapped_address = 0;
}

static void scan_instruction(struct launch_data *data, struct json_scan *scan, struct instruction_scan *state)
{
    struct code_figures figures;
    figures_clear(&figures);
    while (scan_next_key(scan)) {
        if (json_scan_is(scan, "GPR Status"))
            data->source.instructions_with_registers += scan_is_filled_array(scan);
        else if (data->source.unmapped_address && json_scan_is(scan, "Address"))
            scan_address(&data->source, scan);
        else if (!state->emits || !scan_instruction_text(state, scan))
            figures_scan(&figures, scan);
    }
    figures_finish(&figures, data, &state->totals);
    state->executed = figure_add(state->executed, figures.executed);
    data->source.instructions++;
    if (state->emits)
        emit_instruction(data, state, &figures);
}

void bin_read_instructions(struct launch_data *data, struct json_scan *scan)
{
    struct instruction_scan state = {.emits = launch_data_wants(data, DETAIL_INSTRUCTIONS), .executed = NAN};
    if (!scan_enter(scan, JSON_TOKEN_OBJECT))
        return;
    while (scan_enter_member(scan, "Instructions", JSON_TOKEN_ARRAY))
        while (scan_next_object(scan))
            scan_instruction(data, scan, &state);
    set_stall_totals(data, &state.totals);
    if (!launch_data_lost_instructions(data))
        launch_data_measure(data, "instructions", state.executed);
    for (size_t i = 0; i < TEXT_COUNT; i++)
        strbuf_release(&state.texts[i]);
}

void bin_read_stall_totals(struct launch_data *data, const struct json_node *root)
{
    struct stall_reasons totals = {0};
    NODE_EACH (reason, node_get(root, "top_stall_reason_table"))
        if (reason->key)
            reasons_add(&totals, reason->key, node_figure(reason));
    set_stall_totals(data, &totals);
}
