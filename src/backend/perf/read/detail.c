/* The bulky part of a pass: its runs, its samples and their source. */
#include "backend/perf/read/read.h"

#include "backend/kit/snapshot.h"
#include "base/figure.h"

static void add_fact(struct detail *out, const char *label, const char *text)
{
    *ARENA_PUSH(&out->arena, &out->facts) = (struct fact){label, arena_copy(&out->arena, text)};
}

static void add_facts(const struct timed_pass *pass, struct detail *out)
{
    add_fact(out, "Timed", figure_count((double)pass->timed.runs.count, "run", "runs").text);
    if (!pass->has_samples)
        return;
    add_fact(out, "Sampled", figure_count((double)pass->sampled.runs.count, "further run", "further runs").text);
    add_fact(out, "Samples", figure_exact(pass->tally.total, NULL).text);
    add_fact(out, "CPU time between samples", figure_exact(pass->sampled.period_us, "us").text);
}

static void add_source(const struct timed_pass *pass, const char *folder, struct detail *out)
{
    AUTO_INTERN files = {0};
    double sample_us = timed_pass_sample_us(pass);
    VECTOR_EACH (line, &pass->tally.lines) {
        size_t known_count = files.keys.count;
        if (intern_add_text(&files, line->file) == known_count)
            snapshot_load(folder, line->file, out);
        *ARENA_PUSH(&out->arena, &out->lines) = (struct source_line){
            .file = arena_copy(&out->arena, line->file), .line = line->number, .cost = line->count * sample_us};
    }
}

static void add_tables(const struct timed_pass *pass, struct detail *out)
{
    struct table *table = detail_add_table(out, "Timed runs", "wall_us", "cpu_us", "queued_us", "peak_bytes", NULL);
    VECTOR_EACH (run, &pass->timed.runs) {
        const double values[] = {run->wall_us, run->cpu_us, run->queued_us, run->peak_bytes};
        for (size_t i = 0; table->total_rows < DETAIL_TABLE_ROW_LIMIT && i < ARRAY_SIZE(values); i++)
            detail_add_cell(out, table, figure_plain(values[i]).text);
        table->total_rows++;
    }
    if (!pass->tally.functions.count)
        return;
    table = detail_add_table(out, "Samples by function", "function", "object", "own", "with_callees", NULL);
    VECTOR_EACH (function, &pass->tally.functions) {
        if (table->total_rows++ >= DETAIL_TABLE_ROW_LIMIT)
            continue;
        detail_add_cell(out, table, function->name);
        detail_add_cell(out, table, function->object);
        detail_add_cell(out, table, figure_plain(function->own).text);
        detail_add_cell(out, table, figure_plain(function->inclusive).text);
    }
}

bool perf_load_detail(const struct detail_source *source, struct detail *out, struct error *err)
{
    AUTO_TIMED_PASS pass = {0};
    if (!(out->wanted & (DETAIL_FACTS | DETAIL_SOURCE | DETAIL_TABLES)))
        return true;
    if (!timed_pass_read(source->path, &pass, err))
        return false;
    if (out->wanted & DETAIL_FACTS)
        add_facts(&pass, out);
    if (source->number && (out->wanted & DETAIL_SOURCE))
        add_source(&pass, source->path, out);
    if (out->wanted & DETAIL_TABLES)
        add_tables(&pass, out);
    return true;
}
