#include "history/timeline.h"

#include "base/text.h"
#include "history/steps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

/* A detached HEAD is usually a visit to the past of some branch, all of which is wanted. */
static bool list_commits(const struct repository *repository, struct commit_list *out, struct error *err)
{
    struct error why = {0};
    bool is_on_branch = git_run(repository->top, GIT_WORDS("symbolic-ref", "--quiet", "HEAD"), NULL, &why);
    AUTO_FREE char *branch = is_on_branch
                                 ? NULL
                                 : git_ask(repository->top,
                                           GIT_WORDS("for-each-ref", "--contains=HEAD", "--count=1",
                                                     "--sort=-committerdate", "--format=%(objectname)", "refs/heads"),
                                           &why);
    if (why.kind != ERROR_INTERRUPTED)
        repository_list(repository, NULL, branch && *branch ? branch : "HEAD", out, &why);
    if (why.kind == ERROR_INTERRUPTED)
        *err = why;
    return why.kind != ERROR_INTERRUPTED;
}

/* The chain of first parents from the newest commit. The caller frees it. */
static bool *mark_main_line(const struct commit_list *list)
{
    bool *marks = xcalloc(list->commits.count, sizeof(*marks));
    const struct commit *commit = list->commits.count ? &list->commits.items[list->commits.count - 1] : NULL;
    for (; commit; commit = commit->parents.count ? commit_list_find(list, commit->parents.items[0]) : NULL)
        marks[commit - list->commits.items] = true;
    return marks;
}

/* What git does not list lies before all that it does, beyond the edge of a shallow clone. */
static int compare_commits(const struct timeline_point *a, const struct timeline_point *b)
{
    const struct history_origin *left = a->point->origin;
    const struct history_origin *right = b->point->origin;
    if (a->commit || b->commit)
        return a->commit && b->commit ? COMPARE(a->commit, b->commit) : a->commit ? 1 : -1;
    if (left->committed != right->committed)
        return COMPARE(left->committed, right->committed);
    return text_equal(left->commit, right->commit) ? 0
           : left->depth != right->depth           ? COMPARE(left->depth, right->depth)
                                                   : strcmp(left->commit, right->commit);
}

static int compare_points(const void *left, const void *right)
{
    const struct timeline_point *a = left;
    const struct timeline_point *b = right;
    int by_commit = compare_commits(a, b);
    if (by_commit)
        return by_commit;
    if (a->point->origin->uncommitted != b->point->origin->uncommitted)
        return a->point->origin->uncommitted ? 1 : -1;
    return COMPARE(a->point->origin->recorded, b->point->origin->recorded);
}

static int compare_cases(const void *left, const void *right)
{
    return strcmp(((const struct case_timeline *)left)->name, ((const struct case_timeline *)right)->name);
}

static bool share_segment(const struct history_point *a, const struct history_point *b)
{
    return a->conditions == b->conditions && a->metric == b->metric && a->unit == b->unit;
}

/* The kept point that says the same of the same commit, or NULL. */
static struct timeline_point *find_twin(const struct case_timeline *line, size_t kept,
                                        const struct timeline_point *next)
{
    bool uncommitted = next->point->origin->uncommitted;
    for (struct timeline_point *at = line->points.items + kept;
         at-- > line->points.items && !compare_commits(at, next);)
        if (share_segment(at->point, next->point) && at->point->origin->uncommitted == uncommitted &&
            (!uncommitted || text_equal(at->point->summary, next->point->summary)))
            return at;
    return NULL;
}

static size_t join_segment(struct case_timeline *line, const struct history_point *point)
{
    size_t index = line->segments.count;
    while (index && !share_segment(line->segments.items[index - 1].first, point))
        index--;
    if (!index) {
        VECTOR_PUSH(&line->segments)->first = point;
        index = line->segments.count;
    }
    line->segments.items[index - 1].count++;
    return index - 1;
}

static void order_points(struct case_timeline *line)
{
    VECTOR_SORT(&line->points, compare_points);
    size_t kept = 0;
    VECTOR_EACH (next, &line->points) {
        struct timeline_point *twin = find_twin(line, kept, next);
        if (twin && history_point_outranks(next->point, twin->point))
            twin->point = next->point;
        if (twin)
            continue;
        next->segment = join_segment(line, next->point);
        line->points.items[kept++] = *next;
    }
    line->points.count = kept;
}

bool timeline_point_is_on_line(const struct timeline_point *point)
{
    return !point->is_merged && !point->point->origin->uncommitted && point->point->spread.median > 0;
}

/* The error of its median, from the range that so many normal values usually span. */
static double noise_of(const struct history_point *point)
{
    double count = (double)point->repeats;
    double sigma = (point->spread.maximum - point->spread.minimum) / (1.2 * log(count) + 0.35);
    return 1.25 * sigma / sqrt(count) / point->spread.median;
}

static void find_steps(struct case_timeline *line, size_t segment)
{
    size_t room = line->segments.items[segment].count;
    AUTO_FREE const struct timeline_point **members = xcalloc(room, sizeof(const struct timeline_point *));
    AUTO_FREE const struct timeline_point **ends = xcalloc(room, sizeof(const struct timeline_point *));
    AUTO_FREE double *values = xcalloc(room, sizeof(*values));
    struct figure_series series = {values, .exact = true};
    double noise_sum = 0;
    size_t repeated_count = 0;
    VECTOR_EACH (at, &line->points) {
        if (at->segment != segment || !timeline_point_is_on_line(at))
            continue;
        /* A reused result is no new evidence: counted again, it would make the noise look like none. */
        if (series.count && text_equal(members[series.count - 1]->point->summary, at->point->summary)) {
            ends[series.count - 1] = at;
            continue;
        }
        members[series.count] = ends[series.count] = at;
        values[series.count++] = at->point->spread.median;
        series.exact &= at->point->exact;
        noise_sum += at->point->repeats > 1 ? noise_of(at->point) : 0;
        repeated_count += at->point->repeats > 1;
    }
    /* Repeats that all agree are the best of evidence, and not the lack of any. */
    series.noise = repeated_count ? fmax(noise_sum / (double)repeated_count, 1e-9) : 0;
    level_change_list changes = {0};
    steps_find(series, &changes);
    VECTOR_EACH (change, &changes)
        *VECTOR_PUSH(&line->steps) =
            (struct timeline_step){ends[change->index - 1], members[change->index], change->before, change->after,
                                   100 * (change->after / change->before - 1)};
    free(changes.items);
}

static int compare_steps(const void *left, const void *right)
{
    return COMPARE(((const struct timeline_step *)left)->first_after,
                   ((const struct timeline_step *)right)->first_after);
}

static bool knows_any(const struct commit_timeline *timeline)
{
    VECTOR_EACH (point, &timeline->history->points)
        if (commit_list_find(&timeline->commits, point->origin->commit))
            return true;
    return false;
}

static void deal_points(struct commit_timeline *timeline, bool keeps_unknown)
{
    AUTO_FREE bool *on_main_line = mark_main_line(&timeline->commits);
    AUTO_INTERN names = {0};
    const struct history_origin *origin = NULL;
    const struct commit *commit = NULL;
    VECTOR_EACH (point, &timeline->history->points) {
        if (point->origin != origin)
            commit = commit_list_find(&timeline->commits, point->origin->commit);
        origin = point->origin;
        if (!commit && !keeps_unknown) {
            timeline->elsewhere_count++;
            continue;
        }
        size_t index = intern_add_text(&names, point->name);
        if (index == timeline->cases.count)
            VECTOR_PUSH(&timeline->cases)->name = point->name;
        *VECTOR_PUSH(&timeline->cases.items[index].points) = (struct timeline_point){
            point, commit, .is_merged = commit && !on_main_line[commit - timeline->commits.commits.items]};
    }
}

bool timeline_make(const struct history *history, const struct repository *repository, struct commit_timeline *out,
                   struct error *err)
{
    out->history = history;
    if (repository && history->points.count && !list_commits(repository, &out->commits, err))
        return false;
    deal_points(out, !repository || repository->is_shallow || !knows_any(out));
    VECTOR_SORT(&out->cases, compare_cases);
    VECTOR_EACH (line, &out->cases) {
        order_points(line);
        for (size_t segment = 0; segment < line->segments.count; segment++)
            find_steps(line, segment);
        VECTOR_SORT(&line->steps, compare_steps);
    }
    return true;
}

void timeline_release(struct commit_timeline *timeline)
{
    VECTOR_EACH (line, &timeline->cases) {
        free(line->points.items);
        free(line->segments.items);
        free(line->steps.items);
    }
    free(timeline->cases.items);
    commit_list_release(&timeline->commits);
    *timeline = (struct commit_timeline){0};
}
