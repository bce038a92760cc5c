#include "suite/progress.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/strbuf.h"

#include <math.h>

static void add_duration(struct strbuf *out, double seconds)
{
    if (seconds < 90)
        strbuf_format(out, "%.0f s", ceil(seconds));
    else if (seconds < 90 * 60)
        strbuf_format(out, "%.0f min", seconds / 60);
    else
        strbuf_format(out, "%.1f h", seconds / 3600);
}

void progress_case_ended(struct suite_progress *progress, const char *name, const char *status, bool worked)
{
    progress->ended_count++;
    size_t left_count = progress->total - progress->ended_count;
    AUTO_STRBUF line = {0};
    strbuf_format(&line, "%zu of %zu: %s: %s", progress->ended_count, progress->total, name, status);
    if (worked && left_count) {
        /* The cases to come are taken to need work as often as those so far. */
        double elapsed_seconds = clock_seconds() - progress->started_seconds;
        strbuf_add(&line, "; about ");
        add_duration(&line, elapsed_seconds / (double)progress->ended_count * (double)left_count);
        strbuf_add(&line, " left");
    }
    message_note("%s", line.data);
}
