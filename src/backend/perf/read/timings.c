#include "backend/perf/read/timings.h"

#include "base/json.h"
#include "base/text.h"
#include "profile/profile.h"

#include <math.h>
#include <stdlib.h>

#define TIMINGS_SCHEMA "msopprof-times/v1"

/* With five runs, the median lies between the extremes 15 times in 16. */
enum { FEWEST_RUNS = 5, FEWEST_STEADY_RUNS = 9, MOST_RUNS = 5000 };
/* Runs that follow each other share the machine's passing moods, so a moment's agreement proves little. */
static const double SHORTEST_STEADY_SECONDS = 0.5;

const char *const counter_metrics[COUNTER_COUNT] = {"hardware_cycles", "hardware_instructions", "hardware_branches",
                                                    "hardware_branch_misses", "hardware_cache_misses"};

static const struct {
    const char *key;
    size_t offset;
} fields[TIMING_FIELD_COUNT] = {{"wall_us", offsetof(struct timing, wall_us)},
                                {"cpu_us", offsetof(struct timing, cpu_us)},
                                {"queued_us", offsetof(struct timing, queued_us)},
                                {"peak_bytes", offsetof(struct timing, peak_bytes)},
                                {"asleep_us", offsetof(struct timing, asleep_us)}};

static double *field_of(struct timing *run, enum timing_field field)
{
    return (double *)((char *)run + fields[field].offset);
}

struct timings timings_empty(void)
{
    struct timings timings = {.first_wall_us = NAN, .period_us = NAN};
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        timings.counts[i] = NAN;
    return timings;
}

static int compare_values(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* A machine that drifts gives runs that agree with their neighbours more than with the rest, which ranks cannot see.
 * The two halves of the runs then have different medians. */
static double drift_of(const double *values, size_t count)
{
    size_t half = count / 2;
    return fabs(spread_of(values, half).median - spread_of(values + half, count - half).median) / 2;
}

struct estimate timings_median(const struct timings *timings, enum timing_field field)
{
    size_t count = timings->runs.count;
    if (!count || isnan(timings_sum(timings, field)))
        return (struct estimate){NAN, NAN};
    AUTO_FREE double *values = xcalloc(count, sizeof(*values));
    for (size_t i = 0; i < count; i++)
        values[i] = *field_of(&timings->runs.items[i], field);
    double median = spread_of(values, count).median;
    if (count == 1)
        return (struct estimate){median, NAN};
    double drift = drift_of(values, count);
    sort_array(values, count, sizeof(*values), compare_values);
    /* How many runs lie below the true median is binomial. */
    size_t outside = (size_t)fmax(0, floor(((double)count - 1 - 1.96 * sqrt((double)count)) / 2));
    double error = fmax(drift, fmax(median - values[outside], values[count - 1 - outside] - median));
    return (struct estimate){median, error > 0 ? 100 * error / median : 0};
}

double timings_sum(const struct timings *timings, enum timing_field field)
{
    double sum = 0;
    VECTOR_EACH (run, &timings->runs)
        sum += *field_of(run, field);
    return sum;
}

double timings_least(const struct timings *timings, enum timing_field field)
{
    double least = NAN;
    VECTOR_EACH (run, &timings->runs)
        least = fmin(least, *field_of(run, field));
    return least;
}

bool timings_need_more(const struct timings *timings, double elapsed_seconds, double budget_seconds)
{
    size_t count = timings->runs.count;
    if (count < FEWEST_RUNS)
        return true;
    if (elapsed_seconds >= budget_seconds || count >= MOST_RUNS)
        return false;
    /* Each look is a chance to stop on luck, and with many runs it takes longer than one of them. */
    bool is_time_to_look = count >= FEWEST_STEADY_RUNS && count % (count / 8) == 0;
    return elapsed_seconds < SHORTEST_STEADY_SECONDS || !is_time_to_look ||
           timings_median(timings, TIMING_WALL).error_pct > STEADY_ERROR_PCT;
}

bool timings_write(const struct timings *timings, const char *path, struct error *err)
{
    json_auto_t *file = json_pack("{ss si sb so so}", "schema", TIMINGS_SCHEMA, "return_code", timings->return_code,
                                  "failed_later", timings->failed_later, "first_wall_us",
                                  json_finite(timings->first_wall_us), "period_us", json_finite(timings->period_us));
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        if (!isnan(timings->counts[i]))
            json_put(file, counter_metrics[i], json_quantity(timings->counts[i]));
    for (enum timing_field field = 0; field < TIMING_FIELD_COUNT; field++) {
        json_t *values = json_array();
        VECTOR_EACH (run, &timings->runs)
            json_array_append_new(values, json_quantity(*field_of(run, field)));
        json_put(file, fields[field].key, values);
    }
    return json_write_file(path, file, err);
}

bool timings_read(const char *path, struct timings *out, struct error *err)
{
    *out = timings_empty();
    json_auto_t *file = NULL;
    if (!json_read_file(path, &file, err))
        return false;
    bool sound = text_equal(json_get_text(file, "schema"), TIMINGS_SCHEMA) &&
                 json_is_integer(json_object_get(file, "return_code"));
    out->return_code = (int)json_get_long(file, "return_code", 0);
    out->failed_later = json_get_bool(file, "failed_later");
    out->first_wall_us = json_get_double(file, "first_wall_us");
    out->period_us = json_get_double(file, "period_us");
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        out->counts[i] = json_get_double(file, counter_metrics[i]);
    size_t count = json_array_size(json_object_get(file, fields[TIMING_WALL].key));
    for (size_t i = 0; sound && i < count; i++) {
        struct timing *run = VECTOR_PUSH(&out->runs);
        for (enum timing_field field = 0; field < TIMING_FIELD_COUNT; field++) {
            const json_t *value = json_array_get(json_object_get(file, fields[field].key), i);
            *field_of(run, field) = json_is_number(value) ? json_number_value(value) : (double)NAN;
        }
        sound = run->wall_us > 0 && run->cpu_us >= 0 && run->peak_bytes >= 0;
    }
    return (sound && (count || out->return_code)) ||
           fail(err, ERROR_INPUT, "%s does not hold the times of a program's runs; profile again", path);
}

void timings_release(struct timings *timings)
{
    free(timings->runs.items);
    *timings = timings_empty();
}
