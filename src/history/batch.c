#include "history/batch.h"

#include "base/clock.h"
#include "base/json.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum { SUBJECT_LIMIT_BYTES = 300 };

bool batch_takes(const struct profile *profile)
{
    return profile_is_sound(profile) && isfinite(metric_spread(profile_total(profile)).median);
}

bool batch_add(struct batch *batch, const char *name, const char *conditions, const struct profile *profile,
               const char *summary, struct error *err)
{
    if (!batch->points)
        batch->points = json_array();
    return history_add_point(batch->folder, name, conditions, profile, summary, batch->points, err);
}

static bool is_kept(const char *path)
{
    AUTO_HISTORY kept = {0};
    struct error absent;
    return history_read_file(path, NULL, &kept, &absent);
}

bool batch_commit(struct batch *batch, bool *is_new, struct error *err)
{
    struct history_origin origin = {.commit = batch->commit, .uncommitted = batch->uncommitted};
    json_auto_t *points = STEAL(&batch->points);
    AUTO_FREE char *path = json_array_size(points) ? history_points_path(batch->folder, &origin, points) : NULL;
    if (!path || is_kept(path))
        return true;
    const char *top = batch->repository->top;
    AUTO_FREE char *depth = git_ask(top, GIT_WORDS("rev-list", "--count", batch->commit, "--"), err);
    AUTO_FREE char *about = depth ? git_ask(top,
                                            GIT_WORDS("-c", "log.showSignature=false", "log", "-1", "--encoding=UTF-8",
                                                      "--format=%ct %s", batch->commit, "--"),
                                            err)
                                  : NULL;
    if (!about)
        return false;
    char *rest = about;
    text_to_long(strsep(&rest, " "), &origin.committed);
    text_to_long(depth, &origin.depth);
    AUTO_FREE char *subject = xstrndup(rest ? rest : "", strnlen(rest ? rest : "", SUBJECT_LIMIT_BYTES));
    origin.subject = subject;
    origin.recorded = clock_epoch_seconds();
    *is_new = true;
    return history_write_points(path, &origin, points, err);
}

void batch_release(struct batch *batch)
{
    json_decref(STEAL(&batch->points));
}
