#include "base/figure.h"
#include "base/message.h"
#include "base/text.h"
#include "sweep/space.h"

#include <math.h>

/* How many combinations are looked at before a sweep starts. A search can do with a sample. */
enum { LISTED_LIMIT = 20000000, SAMPLED_COUNT = 200000, SAMPLED_FOR_ONE = 2000000 };

char *values_label(char *const *names, const char *const *texts, size_t first, size_t end)
{
    AUTO_STRBUF label = {0};
    for (size_t i = first; i < end; i++)
        strbuf_format(&label, "%s%s=%s", i > first ? " " : "", names[i], texts[i]);
    return strbuf_detach(&label);
}

static void fill_values(const struct space *space, struct point point, struct point_values *out)
{
    struct levels swept = grid_levels(&space->swept, space->shapes.items[point.shape]);
    struct levels tuned = grid_levels(&space->tuned, point.code);
    for (size_t i = 0; i < space->names.count; i++) {
        uint32_t level = i < space->column_count  ? swept.of[0]
                         : i < space->swept_count ? swept.of[i - space->column_count + 1]
                                                  : tuned.of[i - space->swept_count];
        out->texts[i] = space->parameters[i].texts.items[level];
        out->values[i] = space->parameters[i].values[level];
    }
}

struct point_values space_values(const struct space *space, struct point point)
{
    struct point_values values = {0};
    fill_values(space, point, &values);
    return values;
}

static bool fail_at_point(const struct space *space, const char *keyword, const struct point_values *values,
                          struct error *err)
{
    AUTO_FREE char *label = values_label(space->names.items, values->texts, 0, space->names.count);
    return fail_within(err, "%s, at %.500s", space_place(space, keyword), label);
}

bool space_allows(struct space *space, struct point point)
{
    if (!space->where || space->failure.kind)
        return !space->failure.kind;
    struct point_values values;
    double holds = 0;
    fill_values(space, point, &values);
    if (!expression_evaluate(space->where, values.values, &holds, &space->failure))
        return fail_at_point(space, "WHERE", &values, &space->failure);
    return holds != 0;
}

bool space_work(const struct space *space, const struct expression *work, struct point point, long launch_count,
                double *out, struct error *err)
{
    *out = NAN;
    if (!work)
        return true;
    struct point_values values;
    fill_values(space, point, &values);
    values.values[space->names.count] = expression_whole(launch_count);
    return (expression_evaluate(work, values.values, out, err) &&
            (*out > 0 || fail(err, ERROR_INPUT,
                              "it is %.15g, and the work must be above 0; whole numbers divide as in C", *out))) ||
           fail_at_point(space, work == space->flops ? "FLOPS" : "BYTES", &values, err);
}

double space_distance(const struct space *space, size_t shape, size_t other)
{
    struct point_values left = space_values(space, (struct point){.shape = shape});
    struct point_values right = space_values(space, (struct point){.shape = other});
    double distance = 0;
    for (size_t i = 0; i < space->swept_count; i++) {
        double ratio = left.values[i].real / right.values[i].real;
        distance += ratio > 0 && isfinite(ratio) ? fabs(log2(ratio)) : 2 * !text_equal(left.texts[i], right.texts[i]);
    }
    return distance;
}

static bool refuse_size(const struct space *space, struct error *err)
{
    double count = 1;
    for (size_t i = 0; i < space->swept.axis_count; i++)
        count *= (double)space->swept.axes[i].count;
    bool has_many_shapes = count > SPACE_POINT_LIMIT;
    for (size_t i = 0; i < space->tuned.axis_count; i++)
        count *= (double)space->tuned.axes[i].count;
    if (has_many_shapes || space->spec->budget)
        return fail(err, ERROR_INPUT, "%s combinations are too many; give fewer values",
                    figure_rounded(count, NULL).text);
    return fail(err, ERROR_INPUT,
                "%s combinations are too many to measure, where the limit is %s points; add %s to search them, or give "
                "fewer values",
                figure_rounded(count, NULL).text, figure_exact(SPACE_POINT_LIMIT, NULL).text,
                space_place(space, "BUDGET"));
}

/* Counts the allowed points of the last shape: among all, or among a sample that goes on until it has one. */
static bool count_points(struct space *space, uint64_t shape_count, size_t *count, struct error *err)
{
    uint64_t size = grid_size(&space->tuned);
    uint64_t enough = space->spec->budget ? SAMPLED_COUNT / shape_count : size;
    uint64_t most = space->spec->budget ? SAMPLED_FOR_ONE : size;
    uint64_t random = 0;
    double work = 0;
    for (uint64_t i = 0; i < size && i < most && (i < enough || !*count); i++) {
        struct point point = {space->shapes.count - 1, size <= most ? i : random_below(&random, size)};
        if (!space_allows(space, point))
            continue;
        if (!space_work(space, space->flops, point, 2, &work, err) ||
            !space_work(space, space->bytes, point, 2, &work, err))
            return false;
        if (++*count + space->point_count > SPACE_POINT_LIMIT && !space->spec->budget)
            return refuse_size(space, err);
    }
    if (space->failure.kind)
        *err = space->failure;
    return !space->failure.kind;
}

static bool where_names_tuned(const struct space *space)
{
    bool found = false;
    for (size_t i = space->swept_count; i < space->names.count; i++)
        found |= expression_uses(space->where, i);
    return found;
}

bool space_find_shapes(struct space *space, struct error *err)
{
    uint64_t shape_count = grid_size(&space->swept);
    uint64_t size = grid_size(&space->tuned);
    if (!shape_count || !size || shape_count > LISTED_LIMIT ||
        (!space->spec->budget && size > LISTED_LIMIT / shape_count))
        return refuse_size(space, err);
    AUTO_FREE char *first_dropped = NULL;
    for (uint64_t code = 0; code < shape_count; code++) {
        size_t count = 0;
        *VECTOR_PUSH(&space->shapes) = code;
        if (!count_points(space, shape_count, &count, err))
            return false;
        if (!count && !first_dropped)
            first_dropped = values_label(space->names.items,
                                         space_values(space, (struct point){.shape = space->shapes.count - 1}).texts, 0,
                                         space->swept_count);
        space->shapes.count -= !count;
        space->point_count += space->spec->budget ? 0 : count;
        if (space->shapes.count > SPACE_POINT_LIMIT)
            return refuse_size(space, err);
    }
    if (!space->shapes.count)
        return fail(err, ERROR_INPUT, "%s: \"%.500s\" leaves no point%s; loosen it, or add values",
                    space_place(space, "WHERE"), space->spec->where,
                    space->spec->budget && size > SAMPLED_FOR_ONE ? " in a large sample" : "");
    if (first_dropped && where_names_tuned(space))
        message_warning("%s leaves no point for %s, such as %s", space_place(space, "WHERE"),
                        figure_count((double)(shape_count - space->shapes.count), "shape", "shapes").text,
                        first_dropped);
    return true;
}
