#include "backend/msprof/read/launch_data.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { ADVICE_LIMIT = 64, TABLE_LIMIT = 256 };

struct core_key {
    long block;
    char unit[24];
};

void launch_data_init(struct launch_data *data, struct detail *detail, bool checks_all)
{
    *data = (struct launch_data){.detail = detail, .checks_all = checks_all};
    struct launch_basics *basics = &data->basics;
    basics->duration_us = basics->block_dim = basics->mix_block_dim = NAN;
    basics->device = basics->clock_mhz = basics->rated_clock_mhz = NAN;
}

void launch_data_release(struct launch_data *data)
{
    intern_release(&data->core_keys);
}

bool launch_data_wants(const struct launch_data *data, unsigned parts)
{
    return (data->detail->wanted & parts) != 0;
}

bool launch_data_needs(const struct launch_data *data, unsigned parts)
{
    return data->checks_all || launch_data_wants(data, parts);
}

const char *launch_data_copy(struct launch_data *data, const char *text)
{
    return arena_copy(&data->detail->arena, text);
}

void launch_data_damage(struct launch_data *data, block_set blocks, const char *message)
{
    const char *copy = launch_data_copy(data, message);
    BLOCK_EACH (block, blocks)
        if (!data->damage[block])
            data->damage[block] = copy;
}

void launch_data_measure(struct launch_data *data, const char *name, double value)
{
    if (isfinite(value) && isnan(measure_get(&data->measures, name)))
        *ARENA_PUSH(&data->detail->arena, &data->measures) = (struct measure){.name = name, .value = value};
}

void launch_data_advise(struct launch_data *data, const char *text, size_t length)
{
    length -= length && text[length - 1] == '.';
    VECTOR_EACH (known, &data->advice)
        if (strlen(*known) == length && memcmp(*known, text, length) == 0)
            return;
    struct arena *arena = &data->detail->arena;
    if (length && data->advice.count < ADVICE_LIMIT)
        *ARENA_PUSH(arena, &data->advice) = arena_copy_bytes(arena, text, length);
}

void launch_data_advise_numbered(struct launch_data *data, const char *lines)
{
    while (*(lines += strspn(lines, "\t\n "))) {
        size_t digits = strspn(lines, "0123456789");
        if (digits && text_starts_with(lines + digits, ") "))
            lines += digits + 2;
        size_t length = strcspn(lines, "\n");
        launch_data_advise(data, lines, length);
        lines += length;
    }
}

static void make_core_key(struct core_key *key, double block, const char *unit)
{
    memset(key, 0, sizeof(*key));
    key->block = figure_to_long(block) < 0 ? 0 : figure_to_long(block);
    const char *vector = strcasestr(unit, "vec");
    const char *cube = strcasestr(unit, "cube");
    const char *kind = vector ? "vector" : cube ? "cube" : "core";
    const char *number = vector ? vector : cube ? cube : unit;
    number += strcspn(number, "0123456789");
    snprintf(key->unit, sizeof(key->unit), "%s%.*s", kind, *number ? (int)strspn(number, "0123456789") : 1,
             *number ? number : "0");
}

struct core_row *launch_data_core(struct launch_data *data, double block, const char *unit)
{
    struct detail *detail = data->detail;
    struct core_key key;
    make_core_key(&key, block, unit);
    size_t index = intern_add(&data->core_keys, &key, sizeof(key));
    if (index == detail->cores.count)
        *ARENA_PUSH(&detail->arena, &detail->cores) =
            (struct core_row){key.block, launch_data_copy(data, key.unit), NAN, NAN, NAN, NAN, {0}};
    return &detail->cores.items[index];
}

void launch_data_forget_cores(struct launch_data *data)
{
    intern_release(&data->core_keys);
    data->core_keys = (struct intern){0};
    /* A checkpoint may still hold the rows. */
    memset(&data->detail->cores, 0, sizeof(data->detail->cores));
}

struct table *launch_data_table(struct launch_data *data, const char *title)
{
    struct detail *detail = data->detail;
    VECTOR_EACH (table, &detail->tables)
        if (text_equal(table->title, title))
            return table;
    /* Past the limit, the rows go to a table that no list holds. */
    struct table *table = detail->tables.count < TABLE_LIMIT ? ARENA_PUSH(&detail->arena, &detail->tables)
                                                             : arena_allocate(&detail->arena, sizeof(*table));
    table->title = launch_data_copy(data, title);
    return table;
}

bool table_begin_row(struct table *table)
{
    return ++table->total_rows <= DETAIL_TABLE_ROW_LIMIT;
}

void launch_data_add_text(struct launch_data *data, text_list *list, const char *text)
{
    const char *copy = launch_data_copy(data, text ? text : "");
    *ARENA_PUSH(&data->detail->arena, list) = copy;
}

void launch_data_save(const struct launch_data *data, struct launch_checkpoint *out)
{
    out->data = *data;
    out->detail = *data->detail;
}

void launch_data_restore(struct launch_data *data, const struct launch_checkpoint *checkpoint)
{
    struct detail *detail = data->detail;
    struct arena arena = detail->arena;
    unsigned found = detail->found;
    intern_release(&data->core_keys);
    *data = checkpoint->data;
    *detail = checkpoint->detail;
    detail->arena = arena;
    detail->found = found;
    data->core_keys = (struct intern){0};
    for (size_t i = 0; i < detail->cores.count && launch_data_wants(data, DETAIL_CORES); i++)
        launch_data_core(data, (double)detail->cores.items[i].block, detail->cores.items[i].unit);
}

bool launch_data_lost_instructions(const struct launch_data *data)
{
    return !data->simulated && data->source.unmapped_address && !data->damage[BLOCK_SOURCE];
}

double figure_add(double left, double right)
{
    return isnan(left) ? right : isnan(right) ? left : left + right;
}

void figure_tally_add(struct figure_tally *tally, double value)
{
    if (isnan(value))
        return;
    tally->maximum = tally->count++ ? fmax(tally->maximum, value) : value;
    tally->sum += value;
}

double figure_tally_mean(const struct figure_tally *tally)
{
    return tally->count ? tally->sum / (double)tally->count : (double)NAN;
}

double figure_tally_sum(const struct figure_tally *tally)
{
    return tally->count ? tally->sum : (double)NAN;
}

double figure_tally_maximum(const struct figure_tally *tally)
{
    return tally->count ? tally->maximum : (double)NAN;
}

long figure_to_long(double figure)
{
    return figure >= 0 && figure < 1e15 && figure == floor(figure) ? (long)figure : -1;
}

size_t location_split(const char *location, long *line)
{
    const char *colon = strrchr(location, ':');
    if (colon && isdigit((unsigned char)colon[1]) && text_to_long(colon + 1, line))
        return (size_t)(colon - location);
    *line = -1;
    return strlen(location);
}
