/* The report's launches as kernels, and what it lacks. */
#include "backend/ncu/read/read.h"

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The thresholds of ncu's own bottleneck rule. */

struct ranked_kernel {
    struct kernel *kernel;
    struct launch_view *first; /* the launch that outputs show first */
    double total_us;
};

static struct launch_view *view_of(const struct launch *launch)
{
    return (struct launch_view *)launch->sources.items[0].data;
}

static long next_index(const struct kernel *kernel, long device)
{
    for (size_t i = kernel->launches.count; i > 0; i--)
        if (kernel->launches.items[i - 1].device == device)
            return kernel->launches.items[i - 1].index + 1;
    return 0;
}

static void record_chip(const struct ncu_raw *raw, json_t *conditions)
{
    if (*ncu_raw_text(raw, "device__attribute_display_name"))
        json_put_text(conditions, "chip", ncu_raw_text(raw, "device__attribute_display_name"));
    if (*ncu_raw_text(raw, "CC"))
        json_put_text(conditions, "compute_capability", ncu_raw_text(raw, "CC"));
    /* The measured clock wavers by a few MHz from launch to launch. */
    double clock_hz = ncu_raw_number(raw, "gpc__cycles_elapsed.avg.per_second");
    if (clock_hz > 0)
        json_put(conditions, "clock_mhz", json_quantity(50 * round(clock_hz / 50e6)));
}

static const char *describe_shape(const struct ncu_raw *raw, struct arena *arena)
{
    const char *grid = ncu_launch_dimensions(arena, ncu_raw_text(raw, "Grid Size"));
    const char *block = ncu_launch_dimensions(arena, ncu_raw_text(raw, "Block Size"));
    return grid && block ? arena_format(arena, "grid %s, block %s", grid, block) : NULL;
}

static void add_launch(const struct ncu_raw *raw, const struct detail_source *like, struct profile *profile,
                       struct ncu_reading *reading)
{
    struct kernel *kernel = profile_kernel(profile, ncu_raw_text(raw, "Kernel Name"), NULL);
    if (!kernel->launches.count) {
        kernel->type = "cuda";
        kernel->grid = ncu_launch_dimensions(&profile->arena, ncu_raw_text(raw, "Grid Size"));
        if (!text_to_long(ncu_raw_text(raw, "launch__grid_size"), &kernel->block_dim))
            kernel->block_dim = -1;
    }
    long device = -1;
    if (!text_to_long(ncu_raw_text(raw, "Device"), &device) || device < 0)
        device = -1;
    struct launch *launch = kernel_add_launch(profile, kernel, next_index(kernel, device), device);
    launch->shape = describe_shape(raw, &profile->arena);
    ncu_launch_read_measures(raw, profile, &launch->measures);
    struct launch_view *view = ncu_launch_read_view(raw, &profile->arena, (long)reading->views.count);
    ncu_launch_add_roofline_measures(view, profile, &launch->measures);
    *ARENA_PUSH(&profile->arena, &reading->views) = view;
    *ARENA_PUSH(&profile->arena, &launch->sources) = (struct detail_source){.load = ncu_load_launch,
                                                                            .path = like->path,
                                                                            .key = like->key,
                                                                            .data = view,
                                                                            .leading_parts = like->leading_parts};
    if (!view->id)
        record_chip(raw, profile->conditions);
}

static bool read_launches(struct ncu_report *report, const struct detail_source *like, struct profile *profile,
                          struct ncu_reading *reading, struct error *err)
{
    AUTO_NCU_RAW raw = {0};
    if (!ncu_raw_open(&raw, report, PAGE_RAW, 0, err))
        return false;
    /* ncu accepts a report that lacks its last bytes, and then cannot name some of its metrics. */
    if (strvec_contains(&raw.names, ""))
        reading->damage = "the report is cut short: some of its metrics have no name; copy or capture it again";
    size_t timed_count = 0;
    while (ncu_raw_next_launch(&raw)) {
        if (reading->views.count == LAUNCH_LIMIT) {
            reading->damage = "only the first 10,000 launches of the report were read; capture fewer";
            break;
        }
        if (raw.page.cells.count != raw.names.count)
            return fail(err, ERROR_INPUT, "launch %zu on the raw page of %s has %zu cells, not %zu",
                        reading->views.count, report->location, raw.page.cells.count, raw.names.count);
        add_launch(&raw, like, profile, reading);
        timed_count += ncu_raw_number(&raw, "gpu__time_duration.sum") >= 0;
    }
    if (!ncu_page_finish(&raw.page, err))
        return false;
    if (!reading->views.count)
        return fail(err, ERROR_INPUT, "%s holds no launch: no kernel was profiled, or the file is cut short",
                    report->location);
    if (!timed_count)
        return fail(err, ERROR_INPUT,
                    "no launch in %s has a duration: the file is cut short, or was captured without "
                    "the SpeedOfLight section or gpu__time_duration.sum",
                    report->location);
    if (timed_count < reading->views.count && !reading->damage)
        reading->damage = "some launches have no duration: ncu could not profile them; capture again on an idle GPU";
    reading->lacks_launches = reading->damage != NULL;
    return true;
}

bool ncu_read_census(struct ncu_report *report, struct profile *profile, struct error *err)
{
    AUTO_NCU_RAW raw = {0};
    if (!ncu_raw_open(&raw, report, PAGE_RAW, 0, err))
        return false;
    long count = 0;
    for (; ncu_raw_next_launch(&raw); count++)
        profile_count_launches(profile, ncu_raw_text(&raw, "Kernel Name"), NULL, 1);
    if (!ncu_page_finish(&raw.page, err))
        return false;
    profile->census.known = count && count <= COUNTED_LAUNCH_LIMIT;
    return count || fail(err, ERROR_INPUT, "its report holds no launch");
}

static struct ranked_kernel rank_kernel(struct kernel *kernel)
{
    const struct launch *first = kernel->launches.items;
    double total_us = 0;
    VECTOR_EACH (launch, &kernel->launches) {
        first = launch->device < first->device ? launch : first;
        total_us += fmax(view_of(launch)->duration_us, 0);
    }
    return (struct ranked_kernel){kernel, view_of(first), total_us};
}

static int compare_totals(const void *left, const void *right)
{
    const struct ranked_kernel *a = left;
    const struct ranked_kernel *b = right;
    if (a->total_us != b->total_us)
        return a->total_us < b->total_us ? 1 : -1;
    return a->first->id > b->first->id ? 1 : -1;
}

static bool read_lines(struct ncu_report *report, const struct ranked_kernel *ranked, struct profile *profile,
                       struct error *err)
{
    AUTO_DETAIL detail = {.wanted = DETAIL_SOURCE};
    if (!ncu_read_source_counters(report, ranked->first->id, &detail, err))
        return false;
    ranked->kernel->itemised_count = 1;
    const char *file = NULL;
    VECTOR_EACH (line, &detail.lines) {
        file = text_equal(file, line->file) ? file : arena_copy(&profile->arena, line->file);
        if (line->cost > 0)
            *ARENA_PUSH(&profile->arena, &ranked->kernel->lines) =
                (struct line_cost){file, line->line, line->cost, NULL};
        profile->line_cost_unit = "samples";
    }
    VECTOR_EACH (note, &detail.notes)
        profile_warn(profile, "%s", *note);
    return true;
}

/* The launches are sound without a later page, so its failure is only reported. False means interrupted. */
static bool tolerate(bool succeeded, const char **reason, struct profile *profile, const struct error *err)
{
    if (!succeeded && !*reason)
        *reason = arena_copy(&profile->arena, err->message);
    return succeeded || err->kind != ERROR_INTERRUPTED;
}

static void warn_of_unstudied(const struct ncu_reading *reading, struct profile *profile)
{
    if (reading->views.count > profile->kernels.count)
        profile_warn(profile, "source lines and advice are those of each kernel's first launch, while metrics cover "
                              "all; to see a later one, capture it with --warm-up N");
    if (profile->kernels.count > STUDIED_KERNEL_LIMIT)
        profile_warn(profile,
                     "source lines, section tables and sampled series are read for the %d kernels that took "
                     "longest, of %zu; capture another with --kernel-name",
                     STUDIED_KERNEL_LIMIT, profile->kernels.count);
}

static bool study_kernels(struct ncu_report *report, block_set blocks, struct profile *profile,
                          struct ncu_reading *reading, struct error *err)
{
    size_t count = profile->kernels.count;
    AUTO_FREE struct ranked_kernel *ranked = xcalloc(count, sizeof(*ranked));
    AUTO_FREE struct kernel **advised = xcalloc(reading->views.count, sizeof(*advised));
    for (size_t i = 0; i < count; i++) {
        ranked[i] = rank_kernel(profile->kernels.items[i]);
        advised[ranked[i].first->id] = ranked[i].kernel;
    }
    if (blocks == BLOCK_BIT(BLOCK_DISCOVERY))
        return true;
    sort_array(ranked, count, sizeof(*ranked), compare_totals);
    for (size_t i = 0; i < count && i < STUDIED_KERNEL_LIMIT; i++) {
        ranked[i].first->is_studied = true;
        *ARENA_PUSH(&profile->arena, &reading->studied) = ranked[i].first;
        if (blocks & BLOCK_BIT(BLOCK_SOURCE) && ranked[i].first->has_source_counters &&
            !tolerate(read_lines(report, &ranked[i], profile, err), &reading->source_failure, profile, err))
            return false;
    }
    warn_of_unstudied(reading, profile);
    return tolerate(ncu_read_advice(report, advised, reading->views.count, profile, err), &reading->damage, profile,
                    err) &&
           tolerate(ncu_read_session(report, profile, err), &reading->damage, profile, err);
}

static bool has_measure(const struct profile *profile, const char *name)
{
    VECTOR_EACH (kernel, &profile->kernels)
        if (!isnan(measure_get(&(*kernel)->launches.items[0].measures, name)))
            return true;
    return false;
}

const char *ncu_find_gap(const struct ncu_reading *reading, const struct profile *profile, enum block block)
{
    struct launch_view any = {0};
    VECTOR_EACH (view, &reading->views) {
        any.rooflines.count += (*view)->rooflines.count;
        any.stalls.count += (*view)->stalls.count;
        any.has_source_counters |= (*view)->has_source_counters;
        any.has_sampled_metrics |= (*view)->has_sampled_metrics;
    }
    switch (block) {
    case BLOCK_DISCOVERY:
    case BLOCK_DETAILS:
    case BLOCK_RAW_DATA:
        return NULL;
    case BLOCK_MEMORY_DETAIL:
        return has_measure(profile, "l2_hit_pct") || has_measure(profile, "instructions_per_cycle")
                   ? NULL
                   : "the report holds neither MemoryWorkloadAnalysis nor ComputeWorkloadAnalysis";
    case BLOCK_ROOFLINE:
        return any.rooflines.count ? NULL : "the report lacks the inputs of SpeedOfLight_RooflineChart";
    case BLOCK_TIMELINE:
        return any.has_sampled_metrics ? NULL
                                       : "the report holds no PmSampling, which needs Turing or later and no vGPU";
    case BLOCK_WARP_STALL:
        return any.stalls.count
                   ? NULL
                   : "the report holds no warp samples: it lacks SourceCounters, or the kernel is too short";
    case BLOCK_SOURCE:
        if (profile->line_cost_unit)
            return NULL;
        if (reading->source_failure)
            return reading->source_failure;
        return any.has_source_counters ? "the kernel has no line table; compile it with -lineinfo"
                                       : "the report holds no SourceCounters";
    default:
        return "Nsight Compute has nothing like it";
    }
}

static void record_gaps(const struct ncu_reading *reading, block_set blocks, struct profile *profile)
{
    static const char *const parts[][3] = {{"occupancy", "occupancy_pct", "Occupancy"},
                                           {"compute", "instructions_per_cycle", "ComputeWorkloadAnalysis"},
                                           {"memory", "dram_gb_per_s", "MemoryWorkloadAnalysis"},
                                           {"cache", "l2_hit_pct", "MemoryWorkloadAnalysis"}};
    for (const struct feature_row *feature = feature_rows; feature->name; feature++) {
        if (!(blocks & BLOCK_BIT(feature->primary)))
            continue;
        const char *gap = ncu_find_gap(reading, profile, feature->primary);
        if (gap)
            json_put_text(profile->gaps, feature->name, gap);
        for (size_t i = 0; !gap && i < ARRAY_SIZE(parts); i++)
            if (text_equal(feature->name, parts[i][0]) && !has_measure(profile, parts[i][1]))
                json_put(profile->gaps, feature->name, json_textf("the report holds no %s", parts[i][2]));
    }
}

bool ncu_read_report(struct ncu_report *report, block_set blocks, struct profile *profile, struct ncu_reading *out,
                     struct error *err)
{
    struct detail_source source = {.load = ncu_load_program,
                                   .path = arena_copy(&profile->arena, report->location),
                                   .key = arena_copy(&profile->arena, report->profiler),
                                   .leading_parts =
                                       blocks & BLOCK_BIT(BLOCK_SOURCE) ? DETAIL_SOURCE | DETAIL_INSTRUCTIONS : 0};
    if (!read_launches(report, &source, profile, out, err) || !study_kernels(report, blocks, profile, out, err))
        return false;
    profile->main_metric = "duration_us";
    if (out->lacks_launches)
        profile_doubt(profile, "%s", out->damage);
    else if (out->damage)
        profile_warn(profile, "%s", out->damage);
    if (out->source_failure)
        profile_warn(profile, "%s", out->source_failure);
    record_gaps(out, blocks, profile);
    source.data = memcpy(arena_allocate(&profile->arena, sizeof(*out)), out, sizeof(*out));
    *ARENA_PUSH(&profile->arena, &profile->sources) = source;
    return true;
}

bool ncu_read(const struct native *native, struct profile *profile, struct error *err)
{
    AUTO_NCU_REPORT report = {.location = native->path, .profiler = native->profiler};
    struct ncu_reading reading = {0};
    return ncu_read_report(&report, native->blocks, profile, &reading, err);
}
