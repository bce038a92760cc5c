#include "sweep/explore.h"

#include "sweep/progress.h"
#include "sweep/search.h"
#include "sweep/trial.h"

#include <math.h>
#include <stdlib.h>

enum {
    QUEUED_LIMIT = 512,
    /* A search chooses this many points before it hears of the first, so that they can be compiled meanwhile. It is
     * not the number of cores, since the points must not depend on the machine. */
    COMPILED_AT_ONCE = 4,
    HINTS_OF_NEAREST = 3,
};

struct exploration {
    struct runner *runner;
    struct space *space;
    shape_points_list *shapes;
    struct records extra;
    struct sweep_progress progress;
    size_t searched_shape;
};

struct ranked_attempt {
    const struct attempt *attempt;
    size_t order;
};

static int by_value(const void *left_item, const void *right_item)
{
    const struct ranked_attempt *left = left_item;
    const struct ranked_attempt *right = right_item;
    double gap = left->attempt->measurement->value - right->attempt->measurement->value;
    return gap != 0 ? (gap > 0) - (gap < 0) : (left->order > right->order) - (left->order < right->order);
}

void shape_points_rank(const struct shape_points *points, struct shape_points *out)
{
    AUTO_FREE struct ranked_attempt *ranked = xcalloc(points->attempts.count, sizeof(*ranked));
    AUTO_INTERN seen = {0};
    size_t count = 0;
    VECTOR_EACH (attempt, &points->attempts) {
        const struct measurement *measurement = (*attempt)->measurement;
        if (!measurement->reason && intern_add_text(&seen, measurement->name.hex) == count) {
            ranked[count] = (struct ranked_attempt){*attempt, count};
            count++;
        }
    }
    sort_array(ranked, count, sizeof(*ranked), by_value);
    out->shape = points->shape;
    out->attempts.count = 0;
    for (size_t i = 0; i < count; i++)
        *VECTOR_PUSH(&out->attempts) = ranked[i].attempt;
}

void shape_points_release(shape_points_list *list)
{
    VECTOR_EACH (points, list)
        free(points->attempts.items);
    free(list->items);
}

static void add_point(struct exploration *run, struct shape_points *points, uint64_t code)
{
    const struct attempt_spec spec = {{points->shape, code}, ANY_SLOT, &run->extra, false};
    *VECTOR_PUSH(&points->attempts) = runner_add(run->runner, &spec);
}

static bool await(struct exploration *run, const struct attempt *attempt, struct error *err)
{
    if (!runner_wait(run->runner, attempt, err))
        return false;
    progress_point_ended(&run->progress, attempt);
    return true;
}

/* The queue runs across shapes, so that no device waits at the end of one. Where nothing can run ahead there is none,
 * since its memory would make every fork dearer. */
static bool measure_all(struct exploration *run, struct error *err)
{
    const struct attempt *queue[QUEUED_LIMIT];
    size_t limit = run->runner->slot_count > 1 || run->runner->plan->building.for_each_point ? QUEUED_LIMIT : 1;
    size_t added = 0;
    size_t ended = 0;
    uint64_t size = grid_size(&run->space->tuned);
    VECTOR_EACH (points, run->shapes) {
        for (uint64_t code = 0; code < size; code++) {
            if (!space_allows(run->space, (struct point){points->shape, code}))
                continue;
            if (added - ended == limit && !await(run, queue[ended++ % QUEUED_LIMIT], err))
                return false;
            add_point(run, points, code);
            queue[added++ % QUEUED_LIMIT] = points->attempts.items[points->attempts.count - 1];
        }
    }
    while (ended < added)
        if (!await(run, queue[ended++ % QUEUED_LIMIT], err))
            return false;
    return true;
}

/* Among the shapes before `own`, but for `other`; NULL if there is none. */
static const struct shape_points *find_nearest(const struct exploration *run, const struct shape_points *own,
                                               const struct shape_points *other)
{
    const struct shape_points *nearest = NULL;
    double least = INFINITY;
    for (const struct shape_points *earlier = run->shapes->items; earlier < own; earlier++) {
        double distance = earlier == other ? (double)INFINITY : space_distance(run->space, own->shape, earlier->shape);
        nearest = distance < least ? earlier : nearest;
        least = fmin(least, distance);
    }
    return nearest;
}

static size_t add_hints(const struct shape_points *neighbour, size_t most, uint64_t *hints)
{
    struct shape_points ranked = {0};
    size_t count = 0;
    if (neighbour)
        shape_points_rank(neighbour, &ranked);
    for (; count < most && count < ranked.attempts.count; count++)
        hints[count] = ranked.attempts.items[count]->point.code;
    free(ranked.attempts.items);
    return count;
}

static bool allows(uint64_t code, void *context)
{
    struct exploration *run = context;
    return space_allows(run->space, (struct point){run->searched_shape, code});
}

/* Results are told in the order of the choices, and only when one more is needed, so timing changes no choice. */
static bool search_shape(struct exploration *run, struct shape_points *points, struct error *err)
{
    const struct sweep_plan *plan = run->runner->plan;
    const struct shape_points *nearest = find_nearest(run, points, NULL);
    uint64_t hints[HINTS_OF_NEAREST + 1];
    size_t hint_count = add_hints(nearest, HINTS_OF_NEAREST, hints);
    hint_count += add_hints(find_nearest(run, points, nearest), 1, hints + hint_count);
    run->searched_shape = points->shape;
    AUTO_SEARCH search = search_new(&(struct search_problem){&run->space->tuned, allows, run,
                                                             plan->seed + (points->shape << 32), hints, hint_count});
    size_t at_once = run->runner->slot_count + (plan->building.for_each_point ? COMPILED_AT_ONCE - 1 : 0);
    size_t budget = (size_t)run->space->spec->budget;
    size_t limit = budget;
    for (size_t told = 0; told < limit;) {
        size_t asked = points->attempts.count;
        uint64_t code = 0;
        if (asked < limit && (asked - told < at_once || search_is_exploring(search))) {
            if (search_next(search, &code))
                add_point(run, points, code);
            else
                run->progress.total -= budget - (limit = asked);
            continue;
        }
        const struct attempt *oldest = points->attempts.items[told++];
        if (!await(run, oldest, err))
            return false;
        search_tell(search, oldest->measurement->reason ? (double)NAN : oldest->measurement->value);
    }
    if (run->space->failure.kind)
        *err = run->space->failure;
    return !run->space->failure.kind;
}

static size_t count_points(struct space *space, size_t shape)
{
    uint64_t size = grid_size(&space->tuned);
    size_t count = (size_t)space->spec->budget;
    for (uint64_t code = 0; !space->spec->budget && code < size; code++)
        count += space_allows(space, (struct point){shape, code});
    return count;
}

static void exploration_release(struct exploration *run)
{
    records_release(&run->extra);
}

bool explore(struct runner *runner, struct space *space, shape_points_list *out, struct error *err)
{
    const struct sweep_plan *plan = runner->plan;
    AUTO(exploration_release) struct exploration run = {runner, space, out, .progress = progress_start(space)};
    records_add(&run.extra, "--preset", "timing");
    if (plan->is_compared && !space->tuned.axis_count)
        records_add(&run.extra, TASK_JUDGED, "1");
    for (size_t shape = (size_t)plan->settings->shard_number - 1; shape < space->shapes.count;
         shape += (size_t)plan->settings->shard_count) {
        VECTOR_PUSH(out)->shape = shape;
        run.progress.total += count_points(space, shape);
    }
    if (!space->spec->budget && !measure_all(&run, err))
        return false;
    VECTOR_EACH (points, out)
        if (space->spec->budget && !search_shape(&run, points, err))
            return false;
    progress_conclude(&run.progress);
    return true;
}
