#include "suite/progress.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/strbuf.h"

#include <math.h>

void progress_add_time_left(struct strbuf *out, double seconds)
{
    strbuf_add(out, "; about ");
    if (seconds < 90)
        strbuf_format(out, "%.0f s", ceil(seconds));
    else if (seconds < 90 * 60)
        strbuf_format(out, "%.0f min", seconds / 60);
    else
        strbuf_format(out, "%.1f h", seconds / 3600);
    strbuf_add(out, " left");
}

void progress_case_ended(struct suite_progress *progress, const char *name, const char *status, const char *detail,
                         bool worked)
{
    progress->ended_count++;
    size_t left_count = progress->total - progress->ended_count;
    AUTO_STRBUF line = {0};
    strbuf_format(&line, "%zu of %zu: %s: %s", progress->ended_count, progress->total, name, status);
    if (*detail)
        strbuf_format(&line, ". %s", detail);
    if (worked && left_count) {
        /* The cases to come are taken to need work as often as those so far. */
        double elapsed_seconds = clock_seconds() - progress->started_seconds;
        progress_add_time_left(&line, elapsed_seconds / (double)progress->ended_count * (double)left_count);
    }
    message_note("%s", line.data);
}
