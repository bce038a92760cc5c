#include "output/html/timeline.h"

#include "output/html/blobs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LANE_LIMIT = 2000,
    TEXT_LIMIT_BYTES = 600 * 1000, /* of the distinct names, and again of the notes */
    NAME_TOTAL_LIMIT = 500,
    LONGEST_LIMIT = 100,
    BIN_LIMIT = 32768,
    BIN_MINIMUM = 128,
    CELL_LIMIT = 1500 * 1000, /* lanes times bins */
};

/* A bin is one of these characters: the first is idle, the last is always busy. */
static const char busy_levels[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

struct span_total {
    size_t index; /* in its intern table */
    size_t count;
    double duration_us;
};

/* How long at least one span was open. It is exact while spans come by rising start. */
struct lane_cover {
    double busy_us;
    double last_start_us;
    double end_us;
    bool is_unordered;
};

struct kept_span {
    double start_us;
    double duration_us;
    int lane;
    int name; /* -1 when absent or cut, like `note` */
    int note;
};

struct text_table {
    struct intern texts;
    size_t size_bytes;
    bool cut;
};

struct bin {
    float partly;    /* what the spans that start or end here cover of it */
    int depth_delta; /* the change, from the bin before, in the number of spans that cover it whole */
};

struct timeline {
    struct intern lane_keys; /* group, NUL, lane */
    struct strbuf scratch_key;
    VECTOR(struct span_total) lanes;
    VECTOR(struct lane_cover) covers; /* one for each lane */
    struct text_table names;
    struct text_table notes;
    VECTOR(struct span_total) name_totals;
    VECTOR(struct kept_span) spans;
    VECTOR(struct kept_span) longest; /* by falling duration */
    size_t span_count;
    size_t laneless_count; /* spans of the lanes past LANE_LIMIT */
    double first_us;
    double last_us;
    struct bin *bins; /* lane by lane; NULL until binning starts */
    size_t bin_count;
};

struct timeline *timeline_new(void)
{
    struct timeline *timeline = xcalloc(1, sizeof(*timeline));
    timeline->first_us = INFINITY;
    timeline->last_us = -INFINITY;
    return timeline;
}

void timeline_auto_free(struct timeline **slot)
{
    struct timeline *timeline = *slot;
    intern_release(&timeline->lane_keys);
    strbuf_release(&timeline->scratch_key);
    intern_release(&timeline->names.texts);
    intern_release(&timeline->notes.texts);
    free(timeline->lanes.items);
    free(timeline->name_totals.items);
    free(timeline->spans.items);
    free(timeline->covers.items);
    free(timeline->longest.items);
    free(timeline->bins);
    free(timeline);
}

static int text_number(struct text_table *table, const char *text)
{
    if (!text)
        return -1;
    size_t length = strlen(text);
    size_t known = intern_find(&table->texts, text, length);
    if (known != INTERN_ABSENT)
        return (int)known;
    size_t quoted_bytes = length + 3;
    if (table->size_bytes + quoted_bytes > TEXT_LIMIT_BYTES) {
        table->cut = true;
        return -1;
    }
    table->size_bytes += quoted_bytes;
    return (int)intern_add(&table->texts, text, length);
}

static size_t lane_number(struct timeline *timeline, const struct span *span)
{
    struct strbuf *key = &timeline->scratch_key;
    strbuf_truncate(key, 0);
    strbuf_add(key, span->group ? span->group : "");
    strbuf_add_char(key, '\0');
    strbuf_add(key, span->lane ? span->lane : "");
    size_t lane = intern_find(&timeline->lane_keys, key->data, key->length);
    if (lane != INTERN_ABSENT || timeline->bins || timeline->lanes.count == LANE_LIMIT)
        return lane;
    lane = intern_add(&timeline->lane_keys, key->data, key->length);
    VECTOR_PUSH(&timeline->lanes)->index = lane;
    *VECTOR_PUSH(&timeline->covers) = (struct lane_cover){.last_start_us = -INFINITY, .end_us = -INFINITY};
    return lane;
}

static void add_to_total(struct span_total *total, double duration_us)
{
    total->count++;
    total->duration_us += duration_us;
}

static void add_to_cover(struct lane_cover *cover, double start_us, double end_us)
{
    cover->is_unordered |= start_us < cover->last_start_us;
    cover->last_start_us = start_us;
    cover->busy_us += fmax(0, end_us - fmax(start_us, cover->end_us));
    cover->end_us = fmax(cover->end_us, end_us);
}

static void keep_if_long(struct timeline *timeline, struct kept_span span)
{
    if (timeline->longest.count < LONGEST_LIMIT)
        VECTOR_PUSH(&timeline->longest)->duration_us = -1;
    struct kept_span *longest = timeline->longest.items;
    size_t place = timeline->longest.count - 1;
    if (span.duration_us <= longest[place].duration_us)
        return;
    for (; place && longest[place - 1].duration_us < span.duration_us; place--)
        longest[place] = longest[place - 1];
    longest[place] = span;
}

static void record_span(struct timeline *timeline, const struct span *span, size_t lane, double duration_us)
{
    timeline->first_us = fmin(timeline->first_us, span->start_us);
    timeline->last_us = fmax(timeline->last_us, span->start_us + duration_us);
    add_to_total(&timeline->lanes.items[lane], duration_us);
    int name = text_number(&timeline->names, span->name);
    if (name >= 0) {
        if ((size_t)name == timeline->name_totals.count)
            VECTOR_PUSH(&timeline->name_totals)->index = (size_t)name;
        add_to_total(&timeline->name_totals.items[name], duration_us);
    }
    add_to_cover(&timeline->covers.items[lane], span->start_us, span->start_us + duration_us);
    keep_if_long(timeline, (struct kept_span){span->start_us, duration_us, (int)lane, name, -1});
    if (timeline->spans.count < TIMELINE_SPAN_LIMIT)
        *VECTOR_PUSH(&timeline->spans) =
            (struct kept_span){span->start_us, duration_us, (int)lane, name, text_number(&timeline->notes, span->note)};
}

/* In bins from the first, and always inside the last. */
static double bin_position(const struct timeline *timeline, double time_us)
{
    double share = (time_us - timeline->first_us) / (timeline->last_us - timeline->first_us);
    return fmin(fmax(share, 0), 1 - 1e-12) * (double)timeline->bin_count;
}

static void bin_span(struct timeline *timeline, size_t lane, double start_us, double duration_us)
{
    struct bin *row = timeline->bins + lane * timeline->bin_count;
    double from = bin_position(timeline, start_us);
    double to = bin_position(timeline, start_us + duration_us);
    size_t first = (size_t)from;
    size_t last = (size_t)to;
    if (first == last) {
        /* An instant must still leave a mark. */
        row[first].partly += (float)fmax(to - from, 1e-6);
        return;
    }
    row[first].partly += (float)((double)first + 1 - from);
    row[last].partly += (float)(to - (double)last);
    row[first + 1].depth_delta++;
    row[last].depth_delta--;
}

void timeline_add(struct timeline *timeline, const struct span *span)
{
    double duration_us = span->duration_us > 0 ? span->duration_us : 0;
    if (!isfinite(span->start_us + duration_us))
        return;
    size_t lane = lane_number(timeline, span);
    if (timeline->bins) {
        if (lane != INTERN_ABSENT)
            bin_span(timeline, lane, span->start_us, duration_us);
        return;
    }
    timeline->span_count++;
    if (lane == INTERN_ABSENT)
        timeline->laneless_count++;
    else
        record_span(timeline, span, lane, duration_us);
}

size_t timeline_span_count(const struct timeline *timeline)
{
    return timeline->span_count;
}

void timeline_start_binning(struct timeline *timeline, size_t room_bytes)
{
    size_t cells = room_bytes / 2 < CELL_LIMIT ? room_bytes / 2 : CELL_LIMIT;
    size_t count = BIN_LIMIT;
    while (count > BIN_MINIMUM && count * timeline->lanes.count > cells)
        count /= 2;
    timeline->bin_count = count;
    timeline->bins = xcalloc(count * timeline->lanes.count, sizeof(*timeline->bins));
}

/* Rounded to a picosecond, which drops the noise that would double the page's size. */
static json_t *time_value(double time_us)
{
    return json_quantity(round(time_us * 1e6) / 1e6);
}

/* Adds to `busy_bins` how many bins' worth of time the lane was busy. */
static json_t *busy_row(const struct bin *row, size_t count, double *busy_bins)
{
    AUTO_FREE char *levels = xcalloc(count + 1, 1);
    int depth = 0;
    for (size_t i = 0; i < count; i++) {
        depth += row[i].depth_delta;
        double busy = depth > 0 ? 1 : fmin(row[i].partly, 1);
        *busy_bins += busy;
        long level = lround(busy * (double)(sizeof(busy_levels) - 2));
        levels[i] = busy_levels[level == 0 && busy > 0 ? 1 : level];
    }
    return json_string(levels);
}

static json_t *lane_entry(const struct timeline *timeline, const struct span_total *lane)
{
    const char *group = timeline->lane_keys.keys.items[lane->index].bytes;
    const struct lane_cover *cover = &timeline->covers.items[lane->index];
    json_t *entry = json_pack("{sososososo}", "group", blob_label(group), "name", blob_label(group + strlen(group) + 1),
                              "count", json_integer((json_int_t)lane->count), "busyUs",
                              time_value(cover->is_unordered ? (double)NAN : cover->busy_us), "endUs",
                              time_value(cover->end_us - timeline->first_us));
    if (!timeline->bins) {
        json_put(entry, "spans", json_array());
        return entry;
    }
    double busy_bins = 0;
    json_put(entry, "bins",
             busy_row(timeline->bins + lane->index * timeline->bin_count, timeline->bin_count, &busy_bins));
    if (cover->is_unordered) {
        json_put(entry, "busyUs",
                 time_value(busy_bins / (double)timeline->bin_count * (timeline->last_us - timeline->first_us)));
        json_put(entry, "isEstimated", json_true());
    }
    return entry;
}

static void put_texts(json_t *document, const char *key, const struct text_table *table)
{
    json_t *list = json_array();
    VECTOR_EACH (text, &table->texts.keys)
        json_array_append_new(list, blob_label(text->bytes));
    json_put(document, key, list);
}

static void put_spans(json_t *document, const struct timeline *timeline)
{
    VECTOR_EACH (span, &timeline->spans) {
        json_t *list = json_object_get(json_array_get(json_object_get(document, "lanes"), (size_t)span->lane), "spans");
        json_array_append_new(list, time_value(span->start_us - timeline->first_us));
        json_array_append_new(list, time_value(span->duration_us));
        json_array_append_new(list, json_integer(span->name));
        json_array_append_new(list, json_integer(span->note));
    }
    put_texts(document, "names", &timeline->names);
    put_texts(document, "notes", &timeline->notes);
}

static json_t *longest_spans(const struct timeline *timeline)
{
    json_t *list = json_array();
    VECTOR_EACH (span, &timeline->longest)
        json_array_append_new(
            list, json_pack("[iooo]", span->lane, time_value(span->start_us - timeline->first_us),
                            time_value(span->duration_us),
                            blob_label(span->name < 0 ? NULL : timeline->names.texts.keys.items[span->name].bytes)));
    return list;
}

static int by_falling_duration(const void *left, const void *right)
{
    const struct span_total *a = left;
    const struct span_total *b = right;
    if (a->duration_us != b->duration_us)
        return a->duration_us < b->duration_us ? 1 : -1;
    return (a->index > b->index) - (a->index < b->index);
}

static json_t *name_totals(struct timeline *timeline)
{
    json_t *list = json_array();
    VECTOR_SORT(&timeline->name_totals, by_falling_duration);
    for (size_t i = 0; i < timeline->name_totals.count && i < NAME_TOTAL_LIMIT; i++) {
        const struct span_total *total = &timeline->name_totals.items[i];
        json_array_append_new(list, json_pack("[oIo]", blob_label(timeline->names.texts.keys.items[total->index].bytes),
                                              (json_int_t)total->count, time_value(total->duration_us)));
    }
    return list;
}

json_t *timeline_document(struct timeline *timeline)
{
    json_t *lanes = json_array();
    VECTOR_EACH (lane, &timeline->lanes)
        json_array_append_new(lanes, lane_entry(timeline, lane));
    bool texts_cut = timeline->names.cut || (!timeline->bins && timeline->notes.cut);
    json_t *document =
        json_pack("{sosIsIsIsbsIsoso}", "extentUs", time_value(timeline->last_us - timeline->first_us), "spanCount",
                  (json_int_t)timeline->span_count, "lanelessCount", (json_int_t)timeline->laneless_count, "binCount",
                  (json_int_t)timeline->bin_count, "textsCut", texts_cut, "nameCount",
                  (json_int_t)timeline->name_totals.count, "nameTotals", name_totals(timeline), "lanes", lanes);
    json_put(document, "originUs", json_quantity(timeline->first_us));
    if (timeline->bins)
        json_put(document, "longest", longest_spans(timeline));
    else
        put_spans(document, timeline);
    return document;
}
