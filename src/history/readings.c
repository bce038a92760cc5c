#include "history/readings.h"

#include "base/message.h"
#include "base/text.h"
#include "history/conditions.h"

#include <stdlib.h>

void readings_open(struct readings *readings)
{
    readings->reuses_nothing = readings->past->settings.fresh;
    if (readings->reuses_nothing)
        return;
    history_read(readings->past->folder, readings->file->name, &readings->history);
    readings->conditions = conditions_recall(&readings->past->project, readings->file);
}

static const struct history_point *find_point(const struct readings *readings, const char *commit)
{
    return readings->conditions && !readings->reuses_nothing
               ? history_find(&readings->history, commit, readings->file->name, readings->conditions)
               : NULL;
}

bool readings_are_free(const struct readings *readings, const char *commit)
{
    return find_point(readings, commit);
}

struct commit_reading *readings_find(struct readings *readings, const char *commit)
{
    size_t index = intern_add_text(&readings->commits, commit);
    if (index == readings->list.count)
        *VECTOR_PUSH(&readings->list) = xcalloc(1, sizeof(struct commit_reading));
    return readings->list.items[index];
}

long reading_repeats(const struct commit_reading *reading)
{
    const struct metric *total = reading->profile ? profile_total(reading->profile) : NULL;
    return total ? (long)total->samples.count : 0;
}

void readings_forget(struct readings *readings)
{
    VECTOR_EACH (reading, &readings->list)
        profile_free(STEAL(&(*reading)->profile));
    readings->reuses_nothing = true;
}

static void adopt_conditions(struct readings *readings, const char *conditions)
{
    VECTOR_EACH (reading, &readings->list) {
        readings->conditions_changed |= (*reading)->profile != NULL;
        profile_free(STEAL(&(*reading)->profile));
    }
    string_replace(&readings->conditions, conditions);
}

bool readings_measure(struct readings *readings, const char *commit, long repeats, bool fresh, struct error *err)
{
    struct commit_reading *reading = readings_find(readings, commit);
    struct past *past = readings->past;
    const struct past_request request = {commit, readings->file, repeats,
                                         fresh || (readings->reuses_nothing && !reading->profile), readings->rules};
    AUTO_PAST_RESULT result = {0};
    struct error why = {0};
    if (!past_measure(past, &request, &result, &why) && why.kind != ERROR_ABORTED) {
        *err = why;
        return false;
    }
    if (result.profile && !readings->measured_count && !text_equal(readings->conditions, result.conditions))
        adopt_conditions(readings, result.conditions);
    profile_free(STEAL(&reading->profile));
    if (!result.profile) {
        string_replace(&reading->failure, why.message);
        return true;
    }
    readings->measured_count += !reading->was_measured;
    reading->was_measured = true;
    if (text_equal(readings->conditions, result.conditions)) {
        reading->profile = STEAL(&result.profile);
    } else {
        AUTO_FREE char *change = conditions_describe_change(result.conditions, readings->conditions);
        reading->failure = xasprintf("it could not be measured as the others are: %s", change);
    }
    return past_keep(past, err);
}

bool readings_take(struct readings *readings, const char *commit, long repeats, struct error *err)
{
    struct commit_reading *reading = readings_find(readings, commit);
    const struct history_point *point = reading->profile || reading->failure ? NULL : find_point(readings, commit);
    struct error why = {0};
    if (point && !history_open_summary(readings->history.folder, point, &reading->profile, &why))
        message_warning("passing over a file of the history: %s", why.message);
    return reading->failure || reading_repeats(reading) >= repeats ||
           readings_measure(readings, commit, repeats, false, err);
}

void readings_release(struct readings *readings)
{
    VECTOR_EACH (reading, &readings->list) {
        profile_free((*reading)->profile);
        free((*reading)->failure);
        free(*reading);
    }
    free(readings->list.items);
    free(readings->conditions);
    intern_release(&readings->commits);
    history_release(&readings->history);
}
