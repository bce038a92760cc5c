#include "backend/msprof/loader.h"

#include "base/text.h"

#include <math.h>

#define COUNTER_PARTS (DETAIL_CORES | DETAIL_MEMORY_PATHS | DETAIL_ROOFLINES | DETAIL_HEAT_MAPS | DETAIL_TABLES)
#define CODE_PARTS (DETAIL_SOURCE | DETAIL_INSTRUCTIONS)

static const char SIMULATED[] = "simulated";

static void add_fact(struct detail *detail, const char *label, const char *text)
{
    if (text)
        *ARENA_PUSH(&detail->arena, &detail->facts) = (struct fact){label, text};
}

static void add_figure(struct detail *detail, const char *label, double value, const char *unit)
{
    if (!isnan(value))
        add_fact(detail, label, arena_format(&detail->arena, "%.15g%s", value, unit));
}

static void add_facts(const struct content *content, struct detail *detail)
{
    const struct basics *basics = &content->basics;
    add_fact(detail, "Operator", basics->name);
    add_fact(detail, "Symbol", text_equal(basics->symbol, basics->name) ? NULL : basics->symbol);
    add_fact(detail, "Type", basics->type);
    add_fact(detail, "Chip", basics->chip);
    add_fact(detail, "Run on", content->simulated ? "the simulator" : NULL);
    add_figure(detail, "Duration", basics->duration_us, " us");
    add_figure(detail, "Block dim", basics->block_dim, "");
    add_figure(detail, "Mix block dim", basics->mix_block_dim, "");
    add_figure(detail, "Device", basics->device, "");
    add_figure(detail, "Clock", basics->clock_mhz, " MHz");
    add_figure(detail, "Rated clock", basics->rated_clock_mhz, " MHz");
    add_fact(detail, "SIMT", basics->simt == SIMT_YES ? "yes" : NULL);
}

/* `number` holds the parts on offer. */
static bool load(const struct detail_source *source, struct detail *out, UNUSED struct error *err)
{
    unsigned wanted = out->wanted;
    out->wanted &= (unsigned)source->number;
    if (!out->visit_span)
        out->wanted &= ~(unsigned)(DETAIL_TIMELINE | DETAIL_INSTRUCTION_TIMELINE);
    if (out->wanted) {
        AUTO_FILES files = {0};
        AUTO_CONTENT content;
        content_init(&content, out, false);
        content.simulated = source->key == SIMULATED;
        files_find(source->path, &files);
        content_read(&content, &files);
        if (out->wanted & DETAIL_FACTS)
            add_facts(&content, out);
    }
    out->wanted = wanted;
    return true;
}

static unsigned code_parts(const struct content *content)
{
    return (content->detail->lines.count ? DETAIL_SOURCE : 0U) |
           (content->source.instructions ? DETAIL_INSTRUCTIONS : 0U);
}

static unsigned board_parts(const struct content *board, block_set blocks)
{
    const struct trace_evidence *trace = &board->trace;
    unsigned parts = DETAIL_FACTS | code_parts(board);
    /* Zeros from a lost round stay out of the charts, but the files can still be looked at. */
    if (blocks & COUNTER_BLOCKS)
        parts |= board->counters.lost ? DETAIL_TABLES : COUNTER_PARTS;
    if (blocks == BLOCK_BIT(BLOCK_KERNEL_SCALE))
        parts |= DETAIL_TABLES;
    if (board->source.stall_samples > 0)
        parts |= DETAIL_STALLS;
    if (trace->instruction_spans)
        parts |= DETAIL_INSTRUCTION_TIMELINE;
    else if ((blocks & BLOCK_BIT(BLOCK_TIMELINE)) && trace->pipe_spans + trace->other_spans)
        parts |= DETAIL_TIMELINE;
    return parts;
}

static unsigned simulated_parts(const struct content *simulated, bool is_alone)
{
    unsigned parts = code_parts(simulated) | (is_alone ? DETAIL_FACTS | DETAIL_CORES | DETAIL_TABLES : 0U);
    if (simulated->trace.instruction_spans)
        parts |= DETAIL_INSTRUCTION_TIMELINE | (is_alone ? DETAIL_TIMELINE : 0U);
    return parts;
}

void loader_add_sources(struct profile *profile, struct launch *launch, const struct launch_reading *reading,
                        block_set blocks)
{
    struct arena *arena = &profile->arena;
    if (reading->board)
        *ARENA_PUSH(arena, &launch->sources) = (struct detail_source){
            .load = load,
            .path = arena_copy(arena, reading->path),
            .number = board_parts(reading->board, blocks),
            /* Sampling includes Source, so this run has lines and stalls that belong together. */
            .leading_parts = reading->board->source.stall_samples > 0 ? code_parts(reading->board) : 0,
        };
    if (reading->simulated)
        *ARENA_PUSH(arena, &launch->sources) = (struct detail_source){
            .load = load,
            .path = arena_copy(arena, reading->files->simulator ? reading->files->simulator : reading->path),
            .key = SIMULATED,
            .number = simulated_parts(reading->simulated, !reading->board),
        };
}
