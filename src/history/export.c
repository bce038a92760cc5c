/* A history as JSON and CSV. Both are streamed, since a document of every point would take seconds to build. */
#include "history/view.h"

#include "base/clock.h"
#include "base/figure.h"
#include "base/json.h"
#include "history/conditions.h"
#include "output/escape.h"

#include <math.h>

static void print_json(FILE *stream, json_t *value)
{
    json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(value);
}

static void print_text(FILE *stream, const char *text)
{
    const char *at = text;
    while (*at >= ' ' && *at <= '~' && *at != '"' && *at != '\\')
        at++;
    if (*at)
        print_json(stream, json_text(text));
    else
        fprintf(stream, "\"%s\"", text);
}

/* printf takes longer over a real than we take to read a whole point, and most figures have few decimals. */
static struct figure spell(double value)
{
    const long scale = 1000000;
    struct figure out;
    long scaled = value < 1e9 ? lround(value * (double)scale) : -1;
    if (scaled < 0 || (double)scaled / (double)scale != value)
        return figure_plain(value);
    int length = snprintf(out.text, sizeof(out.text), "%ld.%06ld", scaled / scale, scaled % scale);
    while (out.text[--length] == '0') {
    }
    out.text[length + (out.text[length] != '.')] = '\0';
    return out;
}

static void print_point(FILE *stream, const struct timeline_point *at)
{
    const struct history_point *point = at->point;
    const struct history_origin *origin = point->origin;
    fprintf(stream,
            "{\"commit\": \"%s\", \"value\": %s, \"min\": %s, \"max\": %s, \"repeats\": %ld, \"segment\": %zu, "
            "\"uncommitted\": %s, \"merged\": %s, \"committed\": %ld, \"subject\": ",
            origin->commit, spell(point->spread.median).text, spell(point->spread.minimum).text,
            spell(point->spread.maximum).text, point->repeats, at->segment, origin->uncommitted ? "true" : "false",
            at->is_merged ? "true" : "false", origin->committed);
    print_text(stream, origin->subject);
    fputc('}', stream);
}

static json_t *describe_segment(const struct timeline_segment *segment)
{
    return json_pack("{so so so}", "metric", json_string(segment->first->metric), "unit",
                     json_string(segment->first->unit), "conditions", conditions_to_json(segment->first->conditions));
}

static json_t *describe_step(const struct timeline_step *step)
{
    return json_pack("{ss so ss so so sI}", "commit", step->first_after->point->origin->commit, "change_pct",
                     json_finite(step->change_pct), "after", step->last_before->point->origin->commit, "from",
                     json_quantity(step->before), "to", json_quantity(step->after), "segment",
                     (json_int_t)step->first_after->segment);
}

static void print_case(FILE *stream, const struct case_timeline *line)
{
    json_t *segments = json_array();
    json_t *steps = json_array();
    VECTOR_EACH (segment, &line->segments)
        json_array_append_new(segments, describe_segment(segment));
    VECTOR_EACH (step, &line->steps)
        json_array_append_new(steps, describe_step(step));
    fputs("  {\"name\": ", stream);
    print_text(stream, line->name);
    fputs(",\n   \"segments\": ", stream);
    print_json(stream, segments);
    fputs(",\n   \"steps\": ", stream);
    print_json(stream, steps);
    fputs(",\n   \"points\": [", stream);
    VECTOR_EACH (point, &line->points) {
        fputs(point == line->points.items ? "\n    " : ",\n    ", stream);
        print_point(stream, point);
    }
    fputs("]}", stream);
}

void export_history_json(FILE *stream, const struct commit_timeline *timeline)
{
    fputs("{\"schema\": \"msopprof-history-view/v1\", \"cases\": [", stream);
    VECTOR_EACH (line, &timeline->cases) {
        fputs(line == timeline->cases.items ? "\n" : ",\n", stream);
        print_case(stream, line);
    }
    fputs("]}\n", stream);
}

static void add_field(struct strbuf *row, const char *text, char end)
{
    escape_csv(row, text);
    strbuf_add_char(row, end);
}

static void print_rows(FILE *stream, const struct case_timeline *line)
{
    AUTO_STRBUF row = {0};
    size_t step = 0;
    VECTOR_EACH (at, &line->points) {
        const struct history_point *point = at->point;
        strbuf_truncate(&row, 0);
        add_field(&row, line->name, ',');
        strbuf_format(&row, "%s,%s,%d,%d,%zu,", point->origin->commit,
                      clock_timestamp((double)point->origin->committed).text, point->origin->uncommitted, at->is_merged,
                      at->segment);
        add_field(&row, point->metric, ',');
        add_field(&row, point->unit, ',');
        strbuf_format(&row, "%s,%s,%s,%ld,", spell(point->spread.median).text, spell(point->spread.minimum).text,
                      spell(point->spread.maximum).text, point->repeats);
        if (step < line->steps.count && line->steps.items[step].first_after == at)
            strbuf_format(&row, "%.6g", line->steps.items[step++].change_pct);
        strbuf_add_char(&row, ',');
        add_field(&row, point->origin->subject, '\n');
        fputs(row.data, stream);
    }
}

void export_history_csv(FILE *stream, const struct commit_timeline *timeline)
{
    fputs("case,commit,date,uncommitted,merged,segment,metric,unit,value,min,max,repeats,step_pct,subject\n", stream);
    VECTOR_EACH (line, &timeline->cases)
        print_rows(stream, line);
}
