#include "sweep/progress.h"

#include "base/clock.h"
#include "base/figure.h"
#include "base/message.h"
#include "base/text.h"
#include "suite/progress.h"

#include <math.h>

/* A longer sweep prints a line now and then. */
enum { EACH_LINE_LIMIT = 200, QUIET_SECONDS = 2 };

struct sweep_progress progress_start(const struct space *space)
{
    return (struct sweep_progress){.space = space, .started_seconds = clock_seconds()};
}

char *reason_in_short(const char *reason)
{
    AUTO_STRVEC lines = {0};
    strvec_split(&lines, reason, "\n");
    if (lines.count < 3 || !text_starts_with(lines.items[1], "The end of "))
        return xasprintf("%.400s", lines.count ? lines.items[0] : "");
    size_t at = 2;
    while (at + 1 < lines.count && !text_matches(lines.items[at], "*[Ee]rror[: ]*"))
        at++;
    return xasprintf("%.300s: %.300s", lines.items[0], text_trim(lines.items[at]));
}

static struct figure figure_of(struct sweep_progress *progress, const struct measurement *measurement)
{
    AUTO_PROFILE profile = NULL;
    struct error ignored;
    if (!*progress->unit && measurement_profile(measurement, &profile, &ignored))
        snprintf(progress->unit, sizeof(progress->unit), "%s",
                 figure_unit(metric_unit(profile->main_metric), profile->main_metric));
    return figure_rounded(measurement->value, progress->unit);
}

static void print_line(struct sweep_progress *progress, const struct attempt *attempt)
{
    const struct space *space = progress->space;
    const struct measurement *measurement = attempt->measurement;
    AUTO_FREE char *label =
        values_label(space->names.items, space_values(space, attempt->point).texts, 0, space->names.count);
    AUTO_FREE char *reason = measurement->reason ? reason_in_short(measurement->reason) : NULL;
    AUTO_STRBUF line = {0};
    strbuf_format(&line, "%zu of %zu: %s: %s", progress->ended_count, progress->total, label,
                  reason ? reason : figure_of(progress, measurement).text);
    if (progress->best == attempt && space->tuned.axis_count) {
        strbuf_add(&line, ", the best so far");
    } else if (progress->best && space->tuned.axis_count) {
        AUTO_FREE char *best = values_label(space->names.items, space_values(space, progress->best->point).texts,
                                            space->swept_count, space->names.count);
        strbuf_format(&line, "; best %s, %s", figure_of(progress, progress->best->measurement).text, best);
    }
    /* What is left is taken to be new, as it is after a kill. */
    progress->printed_seconds = clock_seconds();
    double each_seconds = (progress->printed_seconds - progress->started_seconds) / (double)progress->new_count;
    if (progress->ended_count < progress->total)
        progress_add_time_left(&line, each_seconds * (double)(progress->total - progress->ended_count));
    message_note("%s", line.data);
}

void progress_point_ended(struct sweep_progress *progress, const struct attempt *attempt)
{
    const struct measurement *measurement = attempt->measurement;
    bool is_new = attempt->is_new || !attempt->is_compiled;
    bool is_old = !is_new && !attempt->is_twin;
    progress->ended_count++;
    progress->new_count += is_new;
    progress->twin_count += attempt->is_twin && !is_new;
    progress->old_failure_count += is_old && measurement->reason;
    progress->provisional_count += is_old && measurement->is_provisional;
    if (progress->best && progress->best->point.shape != attempt->point.shape)
        progress->best = NULL;
    if (!measurement->reason && (!progress->best || measurement->value < progress->best->measurement->value))
        progress->best = attempt;
    if (is_new && (progress->total <= EACH_LINE_LIMIT || clock_seconds() - progress->printed_seconds >= QUIET_SECONDS))
        print_line(progress, attempt);
}

void progress_conclude(const struct sweep_progress *progress)
{
    size_t old_count = progress->ended_count - progress->new_count - progress->twin_count;
    if (old_count)
        message_note("%zu of %zu points were up to date", old_count, progress->ended_count);
    if (progress->twin_count)
        message_note("%zu of %zu points had the binaries and arguments of another, and were not measured again",
                     progress->twin_count, progress->ended_count);
    if (progress->old_failure_count)
        message_note("%zu that failed then were not tried again; MSOPPROF_FRESH=1 measures everything anew",
                     progress->old_failure_count);
    if (progress->provisional_count)
        message_warning(
            "%zu points come from a sweep that was cut short, and not all of their inputs are known. If you "
            "have changed any since, run it again; declare the inputs to have that checked",
            progress->provisional_count);
}
