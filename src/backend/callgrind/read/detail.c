/* The bulky part of a launch. */
#include "backend/callgrind/read/launch.h"

#include "backend/kit/snapshot.h"
#include "base/path.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void add_fact(struct detail *out, const char *label, const char *text)
{
    if (text)
        *ARENA_PUSH(&out->arena, &out->facts) = (struct fact){label, arena_copy(&out->arena, text)};
}

static void add_facts(struct detail *out, const struct launch_origin *origin)
{
    add_fact(out, "Counted by", origin->creator);
    add_fact(out, "Simulated caches", origin->caches);
    add_fact(out, "Time", "not measured: instructions are counted, and caches and branches are simulated");
}

static void add_source(struct detail *out, const struct costs *costs, const char *folder)
{
    AUTO_INTERN paths = {0};
    AUTO_FREE const char **copies = xcalloc(costs->names.keys.count, sizeof(*copies));
    VECTOR_EACH (line, &costs->lines) {
        const char **file = &copies[intern_add_text(&paths, line->file)];
        if (!*file) {
            *file = arena_copy(&out->arena, line->file);
            snapshot_load(folder, *file, out);
        }
        if (out->only_source_text)
            continue;
        struct source_line *row = ARENA_PUSH(&out->arena, &out->lines);
        *row = (struct source_line){.file = *file, .line = line->number, .cost = (double)line->instructions};
        counts_to_measures(&costs->line_counts.items[line - costs->lines.items],
                           costs->events & ~EVENT_BIT(EVENT_INSTRUCTIONS), 1, &out->arena, &row->measures);
    }
    if (out->lines.count && !out->files.count)
        detail_note(out, "No source text is kept with these counts, so lines are shown by number only.");
}

/* Write-backs are not simulated, so every path carries data towards the core. */
static void add_memory_paths(struct detail *out, const struct counts *total)
{
    static const struct {
        const char *from;
        const char *to;
        unsigned events;
    } paths[] = {
        {"Memory", "LL", EVENTS_LL_MISSES},
        {"LL", "L1", EVENTS_L1_MISSES},
        {"L1", "Core", EVENT_BIT(EVENT_READS)},
        {"Core", "L1", EVENT_BIT(EVENT_WRITES)},
    };
    for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
        *ARENA_PUSH(&out->arena, &out->memory_paths) =
            (struct memory_path){paths[i].from, paths[i].to, NAN, NAN, counts_sum(total, paths[i].events), NAN, {0}};
}

static void add_count(struct detail *out, struct table *table, uint64_t count)
{
    char text[24];
    snprintf(text, sizeof(text), "%" PRIu64, count);
    detail_add_cell(out, table, text);
}

static void add_cache_table(struct detail *out, const struct counts *total)
{
    static const struct {
        const char *name;
        enum event accesses;
        enum event misses;
    } rows[] = {
        {"L1 instruction fetches", EVENT_INSTRUCTIONS, EVENT_L1_FETCH_MISSES},
        {"L1 data reads", EVENT_READS, EVENT_L1_READ_MISSES},
        {"L1 data writes", EVENT_WRITES, EVENT_L1_WRITE_MISSES},
        {"LL instruction fetches", EVENT_L1_FETCH_MISSES, EVENT_LL_FETCH_MISSES},
        {"LL data reads", EVENT_L1_READ_MISSES, EVENT_LL_READ_MISSES},
        {"LL data writes", EVENT_L1_WRITE_MISSES, EVENT_LL_WRITE_MISSES},
    };
    struct table *table = detail_add_table(out, "Simulated caches", "Access", "Count", "Misses", "Miss rate (%)", NULL);
    for (; table->total_rows < ARRAY_SIZE(rows); table->total_rows++) {
        uint64_t accesses = total->of[rows[table->total_rows].accesses];
        uint64_t misses = total->of[rows[table->total_rows].misses];
        detail_add_cell(out, table, rows[table->total_rows].name);
        add_count(out, table, accesses);
        add_count(out, table, misses);
        AUTO_FREE char *rate = accesses ? xasprintf("%.2f", 100 * (double)misses / (double)accesses) : xstrdup("");
        detail_add_cell(out, table, rate);
    }
}

static void add_miss_map(struct detail *out, const struct costs *costs)
{
    enum { FUNCTION_COUNT = 15 };
    static const struct {
        const char *label;
        enum event event;
    } columns[] = {{"L1 reads", EVENT_L1_READ_MISSES},    {"L1 writes", EVENT_L1_WRITE_MISSES},
                   {"L1 fetches", EVENT_L1_FETCH_MISSES}, {"LL reads", EVENT_LL_READ_MISSES},
                   {"LL writes", EVENT_LL_WRITE_MISSES},  {"LL fetches", EVENT_LL_FETCH_MISSES}};
    struct heat_map *map = ARENA_PUSH(&out->arena, &out->heat_maps);
    *map = (struct heat_map){.title = "Simulated caches, in the costliest functions", .unit = "misses"};
    for (size_t column = 0; column < ARRAY_SIZE(columns); column++)
        *ARENA_PUSH(&out->arena, &map->column_labels) = columns[column].label;
    AUTO_FREE const struct costs_function **ranked = costs_rank(costs);
    for (size_t i = 0; i < costs->functions.count && i < FUNCTION_COUNT && ranked[i]->self.of[EVENT_INSTRUCTIONS];
         i++) {
        const char *name = arena_copy(&out->arena, ranked[i]->name);
        *ARENA_PUSH(&out->arena, &map->row_labels) = name;
        for (size_t column = 0; column < ARRAY_SIZE(columns); column++)
            *ARENA_PUSH(&out->arena, &map->values) = (double)ranked[i]->self.of[columns[column].event];
    }
}

static void add_function_table(struct detail *out, const struct costs *costs)
{
    struct table *table =
        detail_add_table(out, "Counts by function", "function", "object", "calls", "inclusive_instructions", NULL);
    for (enum event event = 0; event < EVENT_COUNT; event++)
        if (costs->events & EVENT_BIT(event))
            *ARENA_PUSH(&out->arena, &table->columns) = event_metric(event);
    AUTO_FREE const struct costs_function **ranked = costs_rank(costs);
    for (size_t i = 0; i < costs->functions.count && ranked[i]->self.of[EVENT_INSTRUCTIONS]; i++) {
        if (table->total_rows++ >= DETAIL_TABLE_ROW_LIMIT)
            continue;
        detail_add_cell(out, table, ranked[i]->name);
        detail_add_cell(out, table, path_name(ranked[i]->object));
        add_count(out, table, ranked[i]->calls);
        if (ranked[i]->inclusive)
            add_count(out, table, ranked[i]->inclusive);
        else
            detail_add_cell(out, table, "");
        for (enum event event = 0; event < EVENT_COUNT; event++)
            if (costs->events & EVENT_BIT(event))
                add_count(out, table, ranked[i]->self.of[event]);
    }
}

bool callgrind_load_detail(const struct detail_source *source, struct detail *out, struct error *err)
{
    const struct launch_origin *origin = source->data;
    bool wants_source = source->number && (out->wanted & DETAIL_SOURCE);
    AUTO_COSTS costs = {.wants_lines = wants_source && (!out->only_source_text || snapshot_exists(source->path)),
                        .wants_line_counts = !out->only_source_text};
    bool needs_costs = costs.wants_lines || (out->wanted & (DETAIL_MEMORY_PATHS | DETAIL_HEAT_MAPS | DETAIL_TABLES));
    AUTO_STRVEC names = {0};
    strvec_split(&names, source->key, "/");
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *path = path_join(source->path, *name);
        struct scope_outcome outcome;
        if (needs_costs && !scope_read(path, &origin->scope, &costs, &outcome, err))
            return false;
    }
    if (out->wanted & DETAIL_FACTS)
        add_facts(out, origin);
    if ((out->wanted & DETAIL_FACTS) && origin->calls > 1)
        detail_note(out, "%ld calls were counted together: source lines, memory paths and raw data are their sums",
                    origin->calls);
    add_source(out, &costs, source->path);
    bool has_caches = !((EVENTS_ACCESSES | EVENTS_L1_MISSES | EVENTS_LL_MISSES) & ~costs.events);
    if (has_caches && (out->wanted & DETAIL_MEMORY_PATHS))
        add_memory_paths(out, &costs.total);
    if (has_caches && (out->wanted & DETAIL_HEAT_MAPS))
        add_miss_map(out, &costs);
    if (has_caches && (out->wanted & DETAIL_TABLES))
        add_cache_table(out, &costs.total);
    if (out->wanted & DETAIL_TABLES)
        add_function_table(out, &costs);
    return true;
}
