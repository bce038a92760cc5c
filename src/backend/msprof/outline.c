#include "backend/msprof/outline.h"

#include "backend/msprof/loader.h"
#include "backend/msprof/phrases.h"
#include "backend/msprof/symbol.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WARNING_LIMIT = 10, UNEVEN_PCT = 20 };

static const double LOW_CLOCK_SHARE = 0.95;

static void warn(struct outline *outline, const char *text)
{
    size_t known_count = outline->profile->warnings.count;
    if (outline->warning_count <= WARNING_LIMIT)
        profile_warn(outline->profile, "%s",
                     outline->warning_count < WARNING_LIMIT ? text : "further warnings are left out");
    outline->warning_count += outline->profile->warnings.count - known_count;
}

static void warn_of_damage(struct outline *outline, const struct content *content)
{
    BLOCK_EACH (block, content ? outline->native->blocks : 0)
        if (content->damage[block])
            warn(outline, content->damage[block]);
}

static void warn_of_figures(struct outline *outline, const struct content *board)
{
    const struct basics *basics = &board->basics;
    if (board->counters.lost)
        warn(outline, "every pipe counter is zero, which is how the profiler writes a lost replay round, so the "
                      "counters are left out; " REMEDY_IDLE);
    if (basics->name && isnan(basics->duration_us))
        warn(outline, "the profiler lost the kernel's duration; " REMEDY_IDLE);
    if (basics->clock_mhz <= LOW_CLOCK_SHARE * basics->rated_clock_mhz) {
        AUTO_FREE char *text = xasprintf("low clock: %.0f MHz of a rated %.0f, so times are inflated; raise --warm-up",
                                         basics->clock_mhz, basics->rated_clock_mhz);
        warn(outline, text);
    }
}

static bool has_figures(const struct content *content)
{
    return content && (content->basics.name || content->measures.count || content->detail->cores.count ||
                       content->detail->lines.count || content->source.instructions || content->trace.events);
}

static struct kernel *find_kernel(struct outline *outline, const struct launch_reading *launch)
{
    const struct basics *basics = &(launch->board ? launch->board : launch->simulated)->basics;
    const char *symbol = launch->place.symbol[0] ? launch->place.symbol : NULL;
    if (!symbol && outline->is_single)
        symbol = json_get_text(outline->native->findings, FINDING_SYMBOL);
    symbol = symbol ? symbol : basics->symbol ? basics->symbol : basics->name;
    symbol = symbol ? symbol : launch->board ? "kernel" : "simulated kernel";
    AUTO_FREE char *name = symbol_plain_name(basics->name ? basics->name : symbol);
    struct kernel *kernel = profile_kernel(outline->profile, name, symbol);
    if (!kernel->type)
        kernel->type = arena_copy(&outline->profile->arena, basics->type);
    if (kernel->block_dim < 0)
        kernel->block_dim = figure_to_long(basics->block_dim);
    return kernel;
}

/* The kernel lasts as long as its slowest core, so that core is compared with the others of its kind. */
static void add_core_measures(struct profile *profile, const struct detail *detail, measure_list *measures)
{
    struct tally times[2] = {0};
    VECTOR_EACH (core, &detail->cores)
        tally_add(&times[core->unit[0] == 'v'], core->time_us);
    const struct tally *slowest = &times[times[1].maximum > times[0].maximum];
    measure_set(profile, measures, "core_time_max_us", "us", tally_maximum(slowest));
    measure_set(profile, measures, "core_time_mean_us", "us", round(tally_mean(slowest) * 1e6) / 1e6);
    if (slowest->count > 1)
        measure_set(profile, measures, "core_imbalance_pct", "%",
                    round(fmax(0, 1 - tally_mean(slowest) / slowest->maximum) * 1e8) / 1e6);
}

static void add_measures(struct outline *outline, const struct content *content, bool counts, measure_list *measures)
{
    struct profile *profile = outline->profile;
    measure_set(profile, measures, "duration_us", "us", content->basics.duration_us);
    outline->has_duration |= !isnan(content->basics.duration_us);
    if (content->source.stall_samples > 0)
        measure_set(profile, measures, "stall_samples", "count", content->source.stall_samples);
    measure_set(profile, measures, "instructions", "count", measure_get(&content->measures, "instructions"));
    if (!counts)
        return;
    add_core_measures(profile, content->detail, measures);
    VECTOR_EACH (measure, &content->measures)
        measure_set(profile, measures, measure->name, measure->unit, measure->value);
}

/* KernelScale's counters cover only the marked code, so they must not pass for the kernel's. */
static void add_marked_measures(struct outline *outline, const struct content *content, measure_list *measures)
{
    struct profile *profile = outline->profile;
    VECTOR_EACH (measure, &content->measures)
        measure_set(profile, measures, arena_format(&profile->arena, "marked_%s", measure->name), measure->unit,
                    measure->value);
}

static void add_lines(struct outline *outline, struct kernel *kernel, const struct content *content)
{
    struct profile *profile = outline->profile;
    VECTOR_EACH (line, &content->detail->lines) {
        if (!(line->cost > 0))
            continue;
        size_t path = intern_add_text(&outline->paths, line->file);
        const uint64_t key[] = {(uintptr_t)kernel, path, (uint64_t)line->line};
        size_t index = intern_add(&outline->line_keys, key, sizeof(key));
        if (index == outline->line_places.count) {
            *VECTOR_PUSH(&outline->line_places) = kernel->lines.count;
            *ARENA_PUSH(&profile->arena, &kernel->lines) =
                (struct line_cost){outline->paths.keys.items[path].bytes, line->line, 0, NULL};
        }
        kernel->lines.items[outline->line_places.items[index]].cost += line->cost;
        profile->line_cost_unit = "instructions";
    }
    /* The simulator's instructions have costs even when there are no lines. */
    if (content->source.costs_are_cycles)
        profile->line_cost_unit = "cycles";
}

static void advise_on_balance(struct profile *profile, struct kernel *kernel, const measure_list *measures)
{
    if (!(measure_get(measures, "core_imbalance_pct") >= UNEVEN_PCT))
        return;
    AUTO_FREE char *text =
        xasprintf("the slowest core takes %.1f us and the average core %.1f us: share the work more evenly",
                  measure_get(measures, "core_time_max_us"), measure_get(measures, "core_time_mean_us"));
    text_list_add(profile, &kernel->advice, text);
}

static void advise_on_stalls(struct profile *profile, struct kernel *kernel, const struct content *content)
{
    const struct stall *top = NULL;
    VECTOR_EACH (stall, &content->detail->stalls)
        top = !top || stall->samples > top->samples ? stall : top;
    if (!top)
        return;
    AUTO_FREE char *text = xasprintf("warps stall most on %s: %.0f%% of the samples", top->reason,
                                     100 * top->samples / content->source.stall_samples);
    text_list_add(profile, &kernel->advice, text);
}

/* Only the first launch advises: the others would repeat it with other figures. */
static void add_advice(struct profile *profile, struct kernel *kernel, const struct content *content, bool counts)
{
    advise_on_balance(profile, kernel, &kernel->launches.items[0].measures);
    advise_on_stalls(profile, kernel, content);
    if (!counts)
        return;
    kernel->limiter.verdict = arena_copy(&profile->arena, content->counters.bound);
    VECTOR_EACH (advice, &content->advice)
        text_list_add(profile, &kernel->advice, *advice);
}

static void add_conditions(struct outline *outline, const struct launch_reading *launch)
{
    json_t *conditions = outline->profile->conditions;
    const struct content *board = launch->board;
    if (json_object_get(conditions, "mode"))
        return;
    json_put_text(conditions, "mode", board ? "device" : "simulator");
    if (board && board->basics.chip)
        json_put_text(conditions, "chip", board->basics.chip);
    if (board && !isnan(board->basics.clock_mhz))
        json_put(conditions, "clock_mhz", json_quantity(board->basics.clock_mhz));
    if (board && board->counters.memory_rows && (outline->native->blocks & BLOCK_BIT(BLOCK_MEMORY_DETAIL)) &&
        reading_cache_gap(board))
        json_put_text(outline->profile->gaps, "cache", reading_cache_gap(board));
}

void outline_add(struct outline *outline, struct launch_reading *reading)
{
    struct profile *profile = outline->profile;
    const struct content *board = reading->board;
    const struct content *main = board ? board : reading->simulated;
    block_set blocks = outline->native->blocks;
    warn_of_damage(outline, board);
    warn_of_damage(outline, reading->simulated);
    if (!has_figures(board) && !has_figures(reading->simulated))
        return;
    if (board)
        warn_of_figures(outline, board);
    add_conditions(outline, reading);

    struct kernel *kernel = find_kernel(outline, reading);
    reading->kernel = kernel;
    if (reading->place.device < 0)
        reading->place.device = figure_to_long(main->basics.device);
    struct launch *launch = kernel_add_launch(profile, kernel, reading->place.index, reading->place.device);
    bool counts = !board || ((blocks & COUNTER_BLOCKS) && !board->counters.lost);
    if (blocks == BLOCK_BIT(BLOCK_KERNEL_SCALE) && !main->counters.lost)
        add_marked_measures(outline, main, &launch->measures);
    add_measures(outline, main, counts, &launch->measures);
    add_lines(outline, kernel, main->detail->lines.count || !reading->simulated ? main : reading->simulated);
    /* A console log has advice though it serves no counter block. */
    if (kernel->launches.count == 1)
        add_advice(profile, kernel, main, counts || !reading->files);
    if (reading->files)
        loader_add_sources(profile, launch, reading, blocks);
}

void outline_finish(struct outline *outline)
{
    struct profile *profile = outline->profile;
    bool is_simulated = text_equal(json_get_text(profile->conditions, "mode"), "simulator");
    profile->main_metric = is_simulated && !outline->has_duration ? "instructions" : "duration_us";
    if (is_simulated && !outline->has_duration && profile->kernels.count)
        warn(outline, "the simulator's traces are not all here, so there is no duration");
    /* The lines' paths live there. */
    arena_absorb(&profile->arena, &outline->paths.arena);
}

void outline_release(struct outline *outline)
{
    intern_release(&outline->paths);
    intern_release(&outline->line_keys);
    free(outline->line_places.items);
}
