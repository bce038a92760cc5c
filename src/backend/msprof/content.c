#include "backend/msprof/content.h"

#include "backend/msprof/bin.h"
#include "backend/msprof/counters.h"
#include "backend/msprof/memory_map.h"
#include "backend/msprof/simulation.h"
#include "backend/msprof/trace.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { ADVICE_LIMIT = 64, TABLE_LIMIT = 256 };

struct core_key {
    long block;
    char unit[24];
};

void content_init(struct content *content, struct detail *detail, bool checks_all)
{
    *content = (struct content){.detail = detail, .checks_all = checks_all};
    struct basics *basics = &content->basics;
    basics->duration_us = basics->block_dim = basics->mix_block_dim = NAN;
    basics->device = basics->clock_mhz = basics->rated_clock_mhz = NAN;
}

void content_release(struct content *content)
{
    intern_release(&content->core_keys);
}

void content_read(struct content *content, const struct files *files)
{
    content->simulated |=
        files->cores.count || files->trace_is_simulated ||
        (files->csvs.count && files->csvs.items[0].kind > CSV_BASIC_INFO && files->csvs.items[0].kind != CSV_OTHER);
    /* The order is that of trust: the CSV text has the figures as printed, where the bin has rounded floats. */
    if (!content->simulated)
        counters_read(content, files);
    if (files->trace)
        trace_read_file(content, files->trace, NULL);
    if (files->bin)
        bin_read(content, files->bin, files->trace != NULL);
    if (content->simulated)
        simulation_read(content, files);
    memory_map_finish(content);
}

bool content_wants(const struct content *content, unsigned parts)
{
    return (content->detail->wanted & parts) != 0;
}

bool content_needs(const struct content *content, unsigned parts)
{
    return content->checks_all || content_wants(content, parts);
}

const char *content_copy(struct content *content, const char *text)
{
    return arena_copy(&content->detail->arena, text);
}

void content_damage(struct content *content, block_set blocks, const char *message)
{
    const char *copy = content_copy(content, message);
    BLOCK_EACH (block, blocks)
        if (!content->damage[block])
            content->damage[block] = copy;
}

void content_measure(struct content *content, const char *name, const char *unit, double value)
{
    if (isfinite(value) && isnan(measure_get(&content->measures, name)))
        *ARENA_PUSH(&content->detail->arena, &content->measures) = (struct measure){name, unit, value};
}

void content_advise(struct content *content, const char *text, size_t length)
{
    length -= length && text[length - 1] == '.';
    VECTOR_EACH (known, &content->advice)
        if (strlen(*known) == length && memcmp(*known, text, length) == 0)
            return;
    struct arena *arena = &content->detail->arena;
    if (length && content->advice.count < ADVICE_LIMIT)
        *ARENA_PUSH(arena, &content->advice) = arena_copy_bytes(arena, text, length);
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

struct core_row *content_core(struct content *content, double block, const char *unit)
{
    struct detail *detail = content->detail;
    struct core_key key;
    make_core_key(&key, block, unit);
    size_t index = intern_add(&content->core_keys, &key, sizeof(key));
    if (index == detail->cores.count)
        *ARENA_PUSH(&detail->arena, &detail->cores) =
            (struct core_row){key.block, content_copy(content, key.unit), NAN, NAN, NAN, NAN};
    return &detail->cores.items[index];
}

struct table *content_table(struct content *content, const char *title)
{
    struct detail *detail = content->detail;
    VECTOR_EACH (table, &detail->tables)
        if (text_equal(table->title, title))
            return table;
    /* Past the limit, the rows go to a table that no list holds. */
    struct table *table = detail->tables.count < TABLE_LIMIT ? ARENA_PUSH(&detail->arena, &detail->tables)
                                                             : arena_allocate(&detail->arena, sizeof(*table));
    table->title = content_copy(content, title);
    return table;
}

bool table_begin_row(struct table *table)
{
    return ++table->total_rows <= DETAIL_TABLE_ROW_LIMIT;
}

void content_add_text(struct content *content, text_list *list, const char *text)
{
    const char *copy = content_copy(content, text ? text : "");
    *ARENA_PUSH(&content->detail->arena, list) = copy;
}

void content_save(const struct content *content, struct checkpoint *out)
{
    out->content = *content;
    out->detail = *content->detail;
}

void content_restore(struct content *content, const struct checkpoint *checkpoint)
{
    struct detail *detail = content->detail;
    struct arena arena = detail->arena;
    unsigned found = detail->found;
    intern_release(&content->core_keys);
    *content = checkpoint->content;
    *detail = checkpoint->detail;
    detail->arena = arena;
    detail->found = found;
    content->core_keys = (struct intern){0};
    for (size_t i = 0; i < detail->cores.count && content_wants(content, DETAIL_CORES); i++)
        content_core(content, (double)detail->cores.items[i].block, detail->cores.items[i].unit);
}

void tally_add(struct tally *tally, double value)
{
    if (isnan(value))
        return;
    tally->maximum = tally->count++ ? fmax(tally->maximum, value) : value;
    tally->sum += value;
}

double tally_mean(const struct tally *tally)
{
    return tally->count ? tally->sum / (double)tally->count : (double)NAN;
}

double tally_sum(const struct tally *tally)
{
    return tally->count ? tally->sum : (double)NAN;
}

double tally_maximum(const struct tally *tally)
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
