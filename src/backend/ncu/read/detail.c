/* The bulky part of a launch, and of the whole program. */
#include "backend/ncu/read/read.h"

#include <math.h>

#define COPY_PART(detail, part, view, field)                                                                           \
    do {                                                                                                               \
        for (size_t i = 0; (detail)->wanted & (part) && i < (view)->field.count; i++)                                  \
            *ARENA_PUSH(&(detail)->arena, &(detail)->field) = (view)->field.items[i];                                  \
    } while (0)

static bool note_failure(bool succeeded, struct detail *out, const struct error *err)
{
    if (!succeeded)
        detail_note(out, "%s", err->message);
    return succeeded || err->kind != ERROR_INTERRUPTED;
}

bool ncu_study_launch(struct ncu_report *report, const struct launch_view *view, struct detail *out, struct error *err)
{
    if (view->has_source_counters && out->wanted & (DETAIL_SOURCE | DETAIL_INSTRUCTIONS) &&
        !note_failure(ncu_read_source_counters(report, view->id, out, err), out, err))
        return false;
    if (out->wanted & DETAIL_SOURCE && out->lines.count &&
        !note_failure(ncu_read_source_text(report, view->id, out, err), out, err))
        return false;
    if (out->wanted & DETAIL_TABLES && !note_failure(ncu_read_sections(report, view->id, out, err), out, err))
        return false;
    bool needs_samples = (view->has_sampled_metrics && out->wanted & DETAIL_SERIES) ||
                         (view->has_instruction_mix && out->wanted & DETAIL_TABLES);
    return !needs_samples || note_failure(ncu_read_samples(report, view->id, out, err), out, err);
}

bool ncu_load_launch(const struct detail_source *source, struct detail *out, struct error *err)
{
    const struct launch_view *view = source->data;
    COPY_PART(out, DETAIL_FACTS, view, facts);
    COPY_PART(out, DETAIL_MEMORY_PATHS, view, memory_paths);
    COPY_PART(out, DETAIL_ROOFLINES, view, rooflines);
    COPY_PART(out, DETAIL_HEAT_MAPS, view, heat_maps);
    COPY_PART(out, DETAIL_STALLS, view, stalls);
    if (!view->is_studied) {
        if (out->wanted & DETAIL_TABLES && !out->notes.count)
            detail_note(out,
                        "source lines, section tables and sampled series are read only for the first launch of "
                        "the %d kernels that took longest; capture this one with --kernel-name and --warm-up N",
                        STUDIED_KERNEL_LIMIT);
        return true;
    }
    AUTO_NCU_REPORT report = {.location = source->path, .profiler = source->key};
    return ncu_study_launch(&report, view, out, err);
}

bool ncu_load_program(const struct detail_source *source, struct detail *out, UNUSED struct error *err)
{
    if (!(out->wanted & DETAIL_TABLES))
        return true;
    const struct ncu_reading *reading = source->data;
    AUTO_INTERN ranges = {0};
    AUTO_FREE struct range_total {
        size_t launch_count;
        double duration_us;
    } *totals = xcalloc(reading->views.count, sizeof(*totals));
    VECTOR_EACH (view, &reading->views) {
        struct range_total *total = &totals[intern_add_text(&ranges, (*view)->range)];
        total->launch_count++;
        total->duration_us += (*view)->duration_us;
    }
    struct table *table = detail_add_table(out, "Ranges", "Range", "Launches", "Total (us)", NULL);
    table->total_rows = ranges.keys.count;
    for (size_t i = 0; i < ranges.keys.count && i < DETAIL_TABLE_ROW_LIMIT; i++) {
        detail_add_cell(out, table, ranges.keys.items[i].bytes);
        detail_add_cell(out, table, arena_format(&out->arena, "%zu", totals[i].launch_count));
        detail_add_cell(out, table,
                        isnan(totals[i].duration_us) ? "" : arena_format(&out->arena, "%.3f", totals[i].duration_us));
    }
    return true;
}
