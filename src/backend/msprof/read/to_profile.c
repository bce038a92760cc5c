/* Adds what launches hold to the profile: kernels, measures, hot lines, remarks, warnings. */
#include "backend/msprof/read/read.h"

#include "backend/msprof/findings.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "profile/kernel_name.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WARNING_LIMIT = 10 };

/* Of the chips that have a row for each block. Each cube core has two vector cores. */
enum { FEWEST_CUBE_CORES = 20, MOST_CUBE_CORES = 36 };

static const double ONE_TURN_FACTOR = 1.5;
static const double LOW_CLOCK_SHARE = 0.95;

static void warn(struct result_reader *reader, const char *text)
{
    size_t known_count = reader->profile->warnings.count;
    if (reader->warning_count <= WARNING_LIMIT)
        profile_warn(reader->profile, "%s",
                     reader->warning_count < WARNING_LIMIT ? text : "further warnings are left out");
    reader->warning_count += reader->profile->warnings.count - known_count;
}

static void warn_of_damage(struct result_reader *reader, const struct launch_data *data)
{
    BLOCK_EACH (block, reader->native->blocks)
        if (data && data->damage[block])
            warn(reader, data->damage[block]);
}

static void warn_of_figures(struct result_reader *reader, const struct launch_data *board)
{
    const struct launch_basics *basics = &board->basics;
    if (launch_data_lost_instructions(board))
        warn(reader, LOST_INSTRUCTIONS);
    if (basics->clock_mhz <= LOW_CLOCK_SHARE * basics->rated_clock_mhz) {
        AUTO_FREE char *text = xasprintf("low clock: %.0f MHz of a rated %.0f, so times are inflated; raise --warm-up",
                                         basics->clock_mhz, basics->rated_clock_mhz);
        warn(reader, text);
    }
}

static void doubt(struct result_reader *reader, const char *text)
{
    if (text && reader->profile->doubts.count < WARNING_LIMIT)
        profile_doubt(reader->profile, "%s", text);
}

/* Only the figures that this pass supplies count: a run for source lines or a timeline replays counters too. */
static void doubt_figures(struct result_reader *reader, const struct launch_data *data)
{
    block_set blocks = reader->native->blocks;
    if (!(blocks & (data->simulated ? ~(block_set)SOURCE_BLOCKS : COUNTER_BLOCKS)))
        return;
    doubt(reader, data->doubt);
    if (!data->simulated && data->basics.name && isnan(data->basics.duration_us))
        doubt(reader, "the profiler lost the kernel's duration; " REMEDY_IDLE);
}

static bool has_figures(const struct launch_data *data)
{
    return data && (data->basics.name || data->measures.count || data->detail->cores.count ||
                    data->detail->lines.count || data->source.instructions || data->trace.events);
}

/* The profiler's name for the kernel, which may be NULL, unless it is the symbol's less the template arguments. */
static char *choose_name(const char *reported, const char *symbol)
{
    AUTO_FREE char *bare = text_starts_with(symbol, "_Z") ? kernel_name_bare(symbol) : NULL;
    return kernel_name_readable(!reported || text_equal(reported, bare) ? symbol : reported);
}

static struct kernel *find_kernel(struct result_reader *reader, const struct parsed_launch *launch)
{
    const struct launch_basics *basics = &(launch->board ? launch->board : launch->simulated)->basics;
    const char *symbol = launch->place.symbol[0] ? launch->place.symbol : NULL;
    const struct msprof_findings *findings = reader->native->findings;
    if (!symbol && reader->is_single && findings)
        symbol = findings->captured_symbol;
    symbol = symbol ? symbol : basics->symbol ? basics->symbol : basics->name;
    symbol = symbol ? symbol : launch->board ? "kernel" : "simulated kernel";
    AUTO_FREE char *name = choose_name(basics->name, symbol);
    struct kernel *kernel = profile_kernel(reader->profile, name, symbol);
    if (!kernel->type)
        kernel->type = arena_copy(&reader->profile->arena, basics->type);
    if (kernel->block_dim < 0)
        kernel->block_dim = figure_to_long(basics->block_dim);
    return kernel;
}

/* Without the occupancy section, rows are blocks, and nothing says which core ran each. They are cores too if every
 * chip has that many, or if some chip has and there was no time for a second turn. */
static bool rows_are_cores(const struct launch_data *data, const struct figure_tally *times, bool are_vector)
{
    size_t cube_count = are_vector ? (times->count + 1) / 2 : times->count;
    return data->simulated || data->counters.occupancy_cores || cube_count <= FEWEST_CUBE_CORES ||
           (cube_count <= MOST_CUBE_CORES && data->basics.duration_us < ONE_TURN_FACTOR * times->maximum);
}

/* The kernel lasts as long as its slowest core, so that core is compared with the others of its kind. */
static void add_core_measures(struct profile *profile, const struct launch_data *data, measure_list *measures)
{
    struct figure_tally times[2] = {0};
    VECTOR_EACH (core, &data->detail->cores)
        figure_tally_add(&times[core->unit[0] == 'v'], core->time_us);
    const struct figure_tally *slowest = &times[times[1].maximum > times[0].maximum];
    if (data->lacks_core_times || !rows_are_cores(data, slowest, slowest != times))
        return;
    measure_record(profile, measures, "core_time_max_us", figure_tally_maximum(slowest));
    measure_record(profile, measures, "core_time_mean_us", round(figure_tally_mean(slowest) * 1e6) / 1e6);
    if (slowest->count > 1)
        measure_record(profile, measures, "core_imbalance_pct",
                       round(fmax(0, 1 - figure_tally_mean(slowest) / slowest->maximum) * 1e8) / 1e6);
}

static void add_measures(struct result_reader *reader, const struct launch_data *data, bool counts,
                         measure_list *measures)
{
    struct profile *profile = reader->profile;
    measure_record(profile, measures, "duration_us", data->basics.duration_us);
    reader->has_duration |= !isnan(data->basics.duration_us);
    if (data->source.stall_samples > 0)
        measure_record(profile, measures, "stall_samples", data->source.stall_samples);
    measure_record(profile, measures, "instructions", measure_get(&data->measures, "instructions"));
    if (!counts)
        return;
    if (data->measures.count) {
        measure_record(profile, measures, "blocks", data->basics.block_dim);
        measure_record(profile, measures, "clock_pct",
                       round(1e4 * data->basics.clock_mhz / data->basics.rated_clock_mhz) / 100);
    }
    add_core_measures(profile, data, measures);
    VECTOR_EACH (measure, &data->measures)
        measure_record(profile, measures, measure->name, measure->value);
}

/* KernelScale's counters cover only the marked code, so they must not pass for the kernel's. */
static void add_marked_measures(struct result_reader *reader, const struct launch_data *data, measure_list *measures)
{
    struct profile *profile = reader->profile;
    VECTOR_EACH (measure, &data->measures)
        measure_record(profile, measures, arena_format(&profile->arena, METRIC_MARKED_PREFIX "%s", measure->name),
                       measure->value);
}

static void add_lines(struct result_reader *reader, struct kernel *kernel, const struct launch_data *data)
{
    struct profile *profile = reader->profile;
    VECTOR_EACH (line, &data->detail->lines) {
        if (!(line->cost > 0))
            continue;
        size_t path = intern_add_text(&reader->paths, line->file);
        const uint64_t key[] = {(uintptr_t)kernel, path, (uint64_t)line->line};
        size_t index = intern_add(&reader->line_keys, key, sizeof(key));
        if (index == reader->line_places.count) {
            *VECTOR_PUSH(&reader->line_places) = kernel->lines.count;
            *ARENA_PUSH(&profile->arena, &kernel->lines) =
                (struct line_cost){reader->paths.keys.items[path].bytes, line->line, 0, NULL};
        }
        kernel->lines.items[reader->line_places.items[index]].cost += line->cost;
        profile->line_cost_unit = "instructions";
    }
    /* The simulator's instructions have costs even when there are no lines. */
    if (data->source.costs_are_cycles)
        profile->line_cost_unit = "cycles";
}

static void remark_on_stalls(struct profile *profile, struct kernel *kernel, const struct launch_data *data)
{
    const struct stall *top = NULL;
    VECTOR_EACH (stall, &data->detail->stalls)
        top = !top || stall->samples > top->samples ? stall : top;
    if (!top)
        return;
    AUTO_FREE char *text = xasprintf("warps stall most on %s: %.0f%% of the samples", top->reason,
                                     100 * top->samples / data->source.stall_samples);
    text_list_add(profile, &kernel->remarks, text);
}

/* Only the first launch has remarks: the others would repeat them with other figures. */
static void add_remarks(struct profile *profile, struct kernel *kernel, const struct launch_data *data, bool counts)
{
    remark_on_stalls(profile, kernel, data);
    if (!counts)
        return;
    kernel->limiter.verdict = arena_copy(&profile->arena, data->counters.bound);
    VECTOR_EACH (advice, &data->advice)
        text_list_add(profile, &kernel->remarks, *advice);
}

/* Why the cache feature is missing although there are counters, or NULL. */
static const char *explain_cache_gap(const struct launch_data *board)
{
    if (board->counters.has_cache_accesses)
        return NULL;
    const char *chip = board->basics.chip;
    if (chip && (strstr(chip, "950") || strstr(chip, "310")))
        return "the map of L2 cache lines exists only on A2 and A3 chips";
    return "the map of L2 cache lines is missing or all zeros: it needs the MemoryDetail metric (--feature cache) and "
           "the toolkit's programs on PATH";
}

static void add_conditions(struct result_reader *reader, const struct parsed_launch *launch)
{
    json_t *conditions = reader->profile->conditions;
    const struct launch_data *board = launch->board;
    if (json_object_get(conditions, "mode"))
        return;
    json_put_text(conditions, "mode", board ? "device" : "simulator");
    if (board && board->basics.chip)
        json_put_text(conditions, "chip", board->basics.chip);
    if (board && !isnan(board->basics.clock_mhz))
        json_put(conditions, "clock_mhz", json_quantity(board->basics.clock_mhz));
    if (board && board->basics.simt == SIMT_NO && reader->is_single && !reader->native->findings)
        json_put_text(reader->profile->gaps, "warp-stall", "the kernel has no warps to stall; only a SIMT kernel has");
    if (board && board->counters.memory_rows && (reader->native->blocks & BLOCK_BIT(BLOCK_MEMORY_DETAIL)) &&
        explain_cache_gap(board))
        json_put_text(reader->profile->gaps, "cache", explain_cache_gap(board));
}

static const char *describe_shape(struct arena *arena, const struct launch_basics *basics)
{
    return isnan(basics->block_dim) ? NULL : arena_format(arena, "block dim %.0f", basics->block_dim);
}

static void add_launch(struct result_reader *reader, struct parsed_launch *parsed)
{
    struct profile *profile = reader->profile;
    const struct launch_data *board = parsed->board;
    const struct launch_data *main = board ? board : parsed->simulated;
    block_set blocks = reader->native->blocks;
    warn_of_damage(reader, board);
    warn_of_damage(reader, parsed->simulated);
    if (!has_figures(board) && !has_figures(parsed->simulated))
        return;
    if (board)
        warn_of_figures(reader, board);
    doubt_figures(reader, main);
    add_conditions(reader, parsed);

    struct kernel *kernel = find_kernel(reader, parsed);
    parsed->kernel = kernel;
    if (parsed->place.device < 0)
        parsed->place.device = figure_to_long(main->basics.device);
    struct launch *launch = kernel_add_launch(profile, kernel, parsed->place.index, parsed->place.device);
    launch->shape = describe_shape(&profile->arena, &main->basics);
    bool is_sound = main->counters.state == COUNTERS_SOUND;
    bool counts = !board || ((blocks & COUNTER_BLOCKS) && is_sound);
    if (blocks == BLOCK_BIT(BLOCK_KERNEL_SCALE) && is_sound)
        add_marked_measures(reader, main, &launch->measures);
    add_measures(reader, main, counts, &launch->measures);
    add_lines(reader, kernel, main->detail->lines.count || !parsed->simulated ? main : parsed->simulated);
    /* A console log has remarks though it serves no counter block. */
    if (kernel->launches.count == 1)
        add_remarks(profile, kernel, main, counts || !parsed->files);
    if (parsed->files)
        launch_offer_detail(profile, launch, parsed, blocks);
}

void result_reader_add(struct result_reader *reader, struct parsed_launch *launch)
{
    add_launch(reader, launch);
    if (reader->visit)
        reader->visit(launch, reader->context);
}

void result_reader_finish(struct result_reader *reader)
{
    struct profile *profile = reader->profile;
    bool is_simulated = text_equal(json_get_text(profile->conditions, "mode"), "simulator");
    profile->main_metric = is_simulated && !reader->has_duration ? "instructions" : "duration_us";
    if (is_simulated && !reader->has_duration && profile->kernels.count && !profile->doubts.count)
        warn(reader, "the simulator's traces are not all here, so there is no duration");
    /* The lines' paths live there. */
    arena_absorb(&profile->arena, &reader->paths.arena);
}

void result_reader_release(struct result_reader *reader)
{
    intern_release(&reader->paths);
    intern_release(&reader->line_keys);
    free(reader->line_places.items);
}
