/* Reads one launch's files: whole for the summary, and again in part whenever a detail is wanted. */
#include "backend/msprof/read/read.h"

#include "backend/msprof/read/formats.h"
#include "base/figure.h"
#include "base/text.h"

#include <math.h>

#define COUNTER_PARTS (DETAIL_CORES | DETAIL_MEMORY_PATHS | DETAIL_ROOFLINES | DETAIL_HEAT_MAPS | DETAIL_TABLES)
#define CODE_PARTS (DETAIL_SOURCE | DETAIL_INSTRUCTIONS)

static const char SIMULATED[] = "simulated";

void launch_data_read(struct launch_data *data, const struct launch_files *files)
{
    data->simulated |=
        files->cores.count || files->trace_is_simulated ||
        (files->csvs.count && files->csvs.items[0].kind > CSV_BASIC_INFO && files->csvs.items[0].kind != CSV_OTHER);
    /* The order is that of trust: the CSV text has the figures as printed, where the bin has rounded floats. */
    if (!data->simulated)
        counters_read(data, files);
    if (files->trace)
        trace_read_file(data, files->trace, NULL);
    if (files->bin)
        bin_read(data, files->bin, files->trace != NULL);
    if (data->simulated)
        simulation_read(data, files);
    else
        counters_check(data);
    memory_map_finish(data);
}

static void add_fact(struct detail *detail, const char *label, const char *text)
{
    if (text)
        *ARENA_PUSH(&detail->arena, &detail->facts) = (struct fact){label, text};
}

static void add_figure(struct detail *detail, const char *label, double value, const char *unit)
{
    if (!isnan(value))
        add_fact(detail, label, arena_format(&detail->arena, "%s%s", figure_rounded(value, NULL).text, unit));
}

static void add_facts(const struct launch_data *data, struct detail *detail)
{
    const struct launch_basics *basics = &data->basics;
    add_fact(detail, "Operator", basics->name);
    add_fact(detail, "Symbol", text_equal(basics->symbol, basics->name) ? NULL : basics->symbol);
    add_fact(detail, "Type", basics->type);
    add_fact(detail, "Chip", basics->chip);
    add_fact(detail, "Run on", data->simulated ? "the simulator" : NULL);
    add_figure(detail, "Duration", basics->duration_us, " us");
    add_figure(detail, "Block dim", basics->block_dim, "");
    add_figure(detail, "Mix block dim", basics->mix_block_dim, "");
    add_figure(detail, "Device", basics->device, "");
    add_figure(detail, "Clock", basics->clock_mhz, " MHz");
    add_figure(detail, "Rated clock", basics->rated_clock_mhz, " MHz");
    add_fact(detail, "SIMT", basics->simt == SIMT_YES ? "yes" : NULL);
}

static void add_opinion(const struct launch_data *data, struct detail *detail)
{
    if (detail->wanted & DETAIL_ROOFLINES)
        detail->verdict = data->counters.bound;
    VECTOR_EACH (advice, &data->advice)
        detail_remark(detail, *advice);
}

/* `number` holds the parts on offer. */
static bool load(const struct detail_source *source, struct detail *out, UNUSED struct error *err)
{
    unsigned wanted = out->wanted;
    out->wanted &= (unsigned)source->number;
    if (!out->visit_span)
        out->wanted &= ~(unsigned)(DETAIL_TIMELINE | DETAIL_INSTRUCTION_TIMELINE);
    if (out->wanted) {
        AUTO_LAUNCH_FILES files = {0};
        AUTO_LAUNCH_DATA data;
        launch_data_init(&data, out, false);
        data.simulated = source->key == SIMULATED;
        launch_files_find(source->path, &files);
        launch_data_read(&data, &files);
        if (out->wanted & DETAIL_FACTS)
            add_facts(&data, out);
        add_opinion(&data, out);
    }
    out->wanted = wanted;
    return true;
}

static unsigned code_parts(const struct launch_data *data)
{
    return (data->detail->lines.count ? DETAIL_SOURCE : 0U) | (data->source.instructions ? DETAIL_INSTRUCTIONS : 0U);
}

static unsigned board_parts(const struct launch_data *board, block_set blocks)
{
    const struct trace_evidence *trace = &board->trace;
    unsigned parts = DETAIL_FACTS | code_parts(board);
    /* Counters that are not sound stay out of the charts, but the files can still be looked at. */
    if (blocks & COUNTER_BLOCKS)
        parts |= board->counters.state != COUNTERS_SOUND ? DETAIL_TABLES : COUNTER_PARTS;
    if (blocks == BLOCK_BIT(BLOCK_KERNEL_SCALE))
        parts |= DETAIL_TABLES;
    if (board->source.stall_samples > 0)
        parts |= DETAIL_STALLS;
    if (trace->instruction_spans)
        parts |= DETAIL_INSTRUCTION_TIMELINE;
    /* Any pass traces PrintTimeStamp marks and communication kernels. */
    else if (trace->other_spans || ((blocks & BLOCK_BIT(BLOCK_TIMELINE)) && trace->pipe_spans))
        parts |= DETAIL_TIMELINE;
    return parts;
}

static unsigned leading_parts(const struct launch_data *board, block_set blocks)
{
    /* Sampling includes Source, so this run has lines and stalls that belong together. */
    unsigned parts = board->source.stall_samples > 0 ? code_parts(board) : 0;
    return parts | (blocks & BLOCK_BIT(BLOCK_TIMELINE) ? board_parts(board, blocks) & DETAIL_TIMELINE : 0U);
}

static unsigned simulated_parts(const struct launch_data *simulated, bool is_alone)
{
    unsigned parts = code_parts(simulated) | (is_alone ? DETAIL_FACTS | DETAIL_CORES | DETAIL_TABLES : 0U);
    if (simulated->trace.instruction_spans)
        parts |= DETAIL_INSTRUCTION_TIMELINE | (is_alone ? DETAIL_TIMELINE : 0U);
    return parts;
}

void launch_offer_detail(struct profile *profile, struct launch *launch, const struct parsed_launch *parsed,
                         block_set blocks)
{
    struct arena *arena = &profile->arena;
    if (parsed->board)
        *ARENA_PUSH(arena, &launch->sources) = (struct detail_source){
            .load = load,
            .path = arena_copy(arena, parsed->path),
            .number = board_parts(parsed->board, blocks),
            .leading_parts = leading_parts(parsed->board, blocks),
        };
    if (parsed->simulated)
        *ARENA_PUSH(arena, &launch->sources) = (struct detail_source){
            .load = load,
            .path = arena_copy(arena, parsed->files->simulator ? parsed->files->simulator : parsed->path),
            .key = SIMULATED,
            .number = simulated_parts(parsed->simulated, !parsed->board),
        };
}
