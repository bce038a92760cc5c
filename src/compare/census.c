/* The launches that were counted but not measured. While they are the same on both sides, the measured ones can be
 * judged; a change among them may be any amount of work. */
#include "compare/steps.h"

#include "base/figure.h"
#include "profile/coverage.h"
#include "profile/kernel_name.h"

#include <stdlib.h>

struct census_row {
    const char *name;
    long launched[SIDE_COUNT];
    long unmeasured[SIDE_COUNT];
};

struct census_table {
    VECTOR(struct census_row) rows;
    struct intern keys;
};

static void census_table_release(struct census_table *table)
{
    free(table->rows.items);
    intern_release(&table->keys);
}

static void add_side(struct census_table *table, const struct profile *profile, int side, const char *glob)
{
    bool is_partial = coverage_is_partial(profile_coverage(profile));
    VECTOR_EACH (launched, &profile->census.kernels) {
        if (!kernel_is_selected(&(struct kernel){.name = launched->name, .symbol = launched->symbol}, glob))
            continue;
        AUTO_FREE char *key = kernel_name_stable(launched->name);
        size_t index = intern_add_text(&table->keys, key);
        if (index == table->rows.count)
            *VECTOR_PUSH(&table->rows) = (struct census_row){.name = launched->name};
        long unmeasured = is_partial ? launched->count - profile_measured_launches(profile, launched) : 0;
        table->rows.items[index].launched[side] += launched->count;
        table->rows.items[index].unmeasured[side] += unmeasured > 0 ? unmeasured : 0;
    }
}

static struct census_table census_table_make(const struct comparison *comparison, const char *glob)
{
    struct census_table table = {0};
    if (comparison->base->census.known && comparison->current->census.known) {
        add_side(&table, comparison->base, BASE, glob);
        add_side(&table, comparison->current, CURRENT, glob);
    }
    return table;
}

bool census_hides_base_work(const struct comparison *comparison, const char *glob)
{
    AUTO(census_table_release) struct census_table table = census_table_make(comparison, glob);
    VECTOR_EACH (row, &table.rows)
        if (row->unmeasured[BASE] > row->unmeasured[CURRENT])
            return true;
    return false;
}

static const char *describe(struct arena *arena, const struct census_row *row, size_t others)
{
    const char *more = others ? arena_format(arena, " (and %s changed)",
                                             figure_count((double)others, "other kernel", "other kernels").text)
                              : "";
    long measured[] = {row->launched[BASE] - row->unmeasured[BASE], row->launched[CURRENT] - row->unmeasured[CURRENT]};
    if (!row->launched[BASE] && !measured[CURRENT])
        return arena_format(arena, "%s is new%s, and was not measured; measure both sides with " MEASURE_ALL, row->name,
                            more);
    if (row->launched[BASE] == row->launched[CURRENT])
        return arena_format(arena,
                            "of the %s of %s, the baseline measured %ld and the new result %ld%s; measure both alike, "
                            "best with " MEASURE_ALL,
                            figure_count((double)row->launched[BASE], "launch", "launches").text, row->name,
                            measured[BASE], measured[CURRENT], more);
    return arena_format(arena,
                        "the launches of %s went from %ld to %ld%s, of which %ld and %ld were measured; measure both "
                        "sides with " MEASURE_ALL,
                        row->name, row->launched[BASE], row->launched[CURRENT], more, measured[BASE],
                        measured[CURRENT]);
}

void judge_census(struct comparison *comparison, const struct rule *rule)
{
    AUTO(census_table_release) struct census_table table = census_table_make(comparison, rule->kernel_glob);
    const struct census_row *first = NULL;
    size_t count = 0;
    VECTOR_EACH (row, &table.rows)
        if (row->unmeasured[BASE] != row->unmeasured[CURRENT] && !count++)
            first = row;
    if (!first)
        return;
    const char *message = describe(&comparison->arena, first, count - 1);
    limit_add(comparison, rule, (struct check_subject){.scope = SCOPE_COVERAGE}, NULL, NULL)->message = message;
}
