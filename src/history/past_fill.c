/* history --measure. */
#include "history/past.h"

#include "base/message.h"
#include "base/text.h"
#include "history/conditions.h"

#include <stdlib.h>
#include <string.h>

struct filling {
    struct past *past;
    VECTOR(struct case_file) files;
    struct history history;
    size_t measured_count;
    size_t held_count;
    size_t failed_count;
};

static void filling_release(struct filling *filling)
{
    VECTOR_EACH (file, &filling->files)
        case_file_release(file);
    free(filling->files.items);
    history_release(&filling->history);
}

static bool list_range(const struct repository *repository, const char *range, struct commit_list *out,
                       struct error *err)
{
    const char *dots = strstr(range, "..");
    if (!dots || dots == range || dots[2] == '.')
        return fail(err, ERROR_USAGE, "--measure is \"%s\"; write OLD..NEW, as in HEAD~20..HEAD", range);
    AUTO_FREE char *first = xstrndup(range, (size_t)(dots - range));
    AUTO_FREE char *older = repository_resolve(repository, first, err);
    AUTO_FREE char *newer = older ? repository_resolve(repository, dots[2] ? dots + 2 : "HEAD", err) : NULL;
    if (!newer || (repository->is_shallow && !repository_check_order(repository, older, newer, err)) ||
        !repository_list(repository, older, newer, out, err))
        return false;
    return out->commits.count || fail(err, ERROR_INPUT, "%s holds no commit; write the older one first", range);
}

static bool read_cases(struct filling *filling, const char *glob, struct error *err)
{
    const struct build_tree *tree = &filling->past->project.tree;
    AUTO_STRVEC names = {0};
    build_tree_list_cases(tree, &names);
    VECTOR_EACH (name, &names)
        if ((!glob || text_matches(*name, glob)) && !case_file_read(tree, *name, VECTOR_PUSH(&filling->files), err))
            return false;
    AUTO_FREE char *known = strvec_join(&names, ", ");
    return filling->files.count ||
           fail(err, ERROR_INPUT, "no case matches %s; choose from %.600s", glob ? glob : "*", known);
}

static bool fill_one(struct filling *filling, const char *commit, const struct case_file *file, struct error *err)
{
    struct past *past = filling->past;
    AUTO_FREE char *conditions = past->settings.fresh ? NULL : conditions_recall(&past->project, file);
    if (conditions && history_find(&filling->history, commit, file->name, conditions)) {
        filling->held_count++;
        return true;
    }
    AUTO_PAST_RESULT result = {0};
    struct error why = {0};
    if (past_measure(past, &(struct past_request){commit, file, .fresh = past->settings.fresh}, &result, &why)) {
        filling->measured_count++;
        return true;
    }
    if (why.kind != ERROR_ABORTED) {
        *err = why;
        return false;
    }
    /* The first failure is told whole, since the others usually have the same cause. */
    int length = filling->failed_count++ ? (int)strcspn(why.message, "\n") : (int)strlen(why.message);
    message_warning("passing over %.10s for %s: %.*s", commit, file->name, length, why.message);
    return true;
}

bool past_fill(struct past *past, const char *range, const char *glob, struct error *err)
{
    AUTO(filling_release) struct filling filling = {.past = past};
    AUTO_COMMITS list = {0};
    if (!list_range(&past->repository, range, &list, err) || !read_cases(&filling, glob, err))
        return false;
    history_read(past->folder, glob, &filling.history);
    VECTOR_EACH (commit, &list.commits) {
        message_note("%td of %zu: %.10s %s", commit - list.commits.items + 1, list.commits.count, commit->hash,
                     commit->subject);
        VECTOR_EACH (file, &filling.files)
            if (!fill_one(&filling, commit->hash, file, err))
                return false;
        if (!past_keep(past, err))
            return false;
    }
    message_note("%zu measured, %zu already in the history, %zu passed over", filling.measured_count,
                 filling.held_count, filling.failed_count);
    return filling.measured_count || filling.held_count ||
           fail(err, ERROR_ABORTED, "no commit of %s could be measured", range);
}
