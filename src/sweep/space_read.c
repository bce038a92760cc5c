#include "base/figure.h"
#include "base/path.h"
#include "base/text.h"
#include "format/csv.h"
#include "format/spreadsheet.h"
#include "sweep/space.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { VALUE_LIMIT = 10000 };

const char *space_place(const struct space *space, const char *keyword)
{
    static char flag[32];
    AUTO_FREE char *folded = text_fold_name(keyword, '-');
    snprintf(flag, sizeof(flag), "--%s", folded);
    return space->spec->from_cmake ? keyword : flag;
}

static bool add_name(struct space *space, const char *name, struct error *err)
{
    if (!*name || name[expression_name_length(name)])
        return fail(err, ERROR_INPUT,
                    "\"%.100s\" cannot name a parameter; use letters, digits and _, with no digit first", name);
    if (strvec_contains(&space->names, name))
        return fail(err, ERROR_INPUT, "%s is a parameter already; give all its values in one place", name);
    if (space->names.count == GRID_AXIS_LIMIT - 1)
        return fail(err, ERROR_INPUT, "a sweep can have at most %d parameters", GRID_AXIS_LIMIT - 1);
    strvec_push(&space->names, name);
    return true;
}

static bool check_value(const char *name, const char *text, struct error *err)
{
    if (!*text)
        return fail(err, ERROR_INPUT, "a value of %s is empty", name);
    return !strpbrk(text, "\n\r\x1e") || fail(err, ERROR_INPUT, "a value of %s holds a line break; remove it", name);
}

static void read_values(struct parameter_values *parameter)
{
    parameter->values = xcalloc(parameter->texts.count, sizeof(*parameter->values));
    for (size_t i = 0; i < parameter->texts.count; i++)
        parameter->values[i] = expression_value_of(parameter->texts.items[i]);
}

static bool add_parameter(struct space *space, const struct strvec *words, struct grid *grid, struct error *err)
{
    struct parameter_values *parameter = &space->parameters[space->names.count];
    const char *name = words->count ? words->items[0] : "";
    AUTO_INTERN seen = {0};
    if (!add_name(space, name, err))
        return false;
    if (words->count < 2 || words->count > VALUE_LIMIT + 1)
        return fail(err, ERROR_INPUT, "%s needs from 1 to %d values", name, VALUE_LIMIT);
    for (size_t i = 1; i < words->count; i++) {
        if (!check_value(name, words->items[i], err))
            return false;
        if (intern_add_text(&seen, words->items[i]) != i - 1)
            return fail(err, ERROR_INPUT, "%s has the value %.100s twice; keep one", name, words->items[i]);
        strvec_push(&parameter->texts, words->items[i]);
    }
    read_values(parameter);
    grid->axes[grid->axis_count++] = (struct axis){parameter->texts.count, parameter->values};
    return true;
}

static bool add_parameters(struct space *space, const command_list *lists, const char *keyword, struct grid *grid,
                           struct error *err)
{
    VECTOR_EACH (words, lists)
        if (!add_parameter(space, words, grid, err))
            return fail_within(err, "%s", space_place(space, keyword));
    return true;
}

/* A spreadsheet writes 4096 as 4,096 or 4 096 or 4096.00, and 0.5 as 0,5. A program would read none of them so. */
static char *clean_cell(struct csv *csv, size_t column)
{
    const char *cell = csv_cell(csv, column);
    struct spreadsheet_number number = spreadsheet_read_number(cell);
    bool is_number = !isnan(number.with_point) || !isnan(number.with_comma);
    if (!is_number || expression_value_of(cell).kind == EXPRESSION_WHOLE)
        return xstrdup(cell);
    double value = csv_number(csv, column);
    return value == floor(value) && fabs(value) < 0x1p53 ? xasprintf("%.0f", value) : xstrdup(figure_plain(value).text);
}

/* A shape that is listed again is measured once. */
static void read_row(struct space *space, struct csv *csv, struct intern *seen)
{
    AUTO_STRVEC cells = {0};
    struct error why;
    for (size_t i = space->column_count; i < csv_cell_count(csv); i++)
        if (*csv_cell(csv, i))
            csv_reject_row(csv, "the row has more cells than the header; quote a value that holds a comma");
    for (size_t i = 0; i < space->column_count; i++) {
        if (!check_value(space->names.items[i], csv_cell(csv, i), &why))
            csv_reject_row(csv, "%s", why.message);
        strvec_take(&cells, clean_cell(csv, i));
    }
    AUTO_FREE char *whole = strvec_join(&cells, "\n");
    size_t count = seen->keys.count;
    for (size_t i = intern_add_text(seen, whole) < count ? cells.count : 0; i < cells.count; i++)
        strvec_push(&space->parameters[i].texts, cells.items[i]);
}

static bool read_shapes_file(struct space *space, const char *path, struct error *err)
{
    AUTO_CSV csv = NULL;
    AUTO_INTERN seen = {0};
    const struct strvec *used = &space->spec->used_names;
    struct error ignored;
    if (!(used->count && csv_open(path, (const char *const *)used->items, &csv, &ignored)) &&
        !csv_open(path, NULL, &csv, err))
        return false;
    for (; space->column_count < csv_column_count(csv); space->column_count++)
        if (!add_name(space, csv_column_name(csv, space->column_count), err))
            return fail_within(err, "the header of %s", path);
    while (csv_next_row(csv))
        read_row(space, csv, &seen);
    if (!csv_finish(csv, err))
        return false;
    for (size_t i = 0; i < space->column_count; i++)
        read_values(&space->parameters[i]);
    space->swept.axes[0].count = seen.keys.count;
    return seen.keys.count || fail(err, ERROR_INPUT, "%s has no shape; write the names, and then a row for each", path);
}

static bool parse(const struct space *space, const char *text, const char *keyword, struct expression **out,
                  struct error *err)
{
    AUTO_STRVEC names = {0};
    strvec_extend(&names, &space->names);
    if (out != &space->where)
        strvec_push(&names, "launches");
    return !text || expression_parse(text, (const char *const *)names.items, out, err) ||
           fail_within(err, "%s", space_place(space, keyword));
}

bool space_read(const struct space_spec *spec, struct space *out, struct error *err)
{
    out->spec = spec;
    out->swept.axes[out->swept.axis_count++].count = 1;
    if (spec->shapes_file && !read_shapes_file(out, spec->shapes_file, err))
        return fail_within(err, "%s", space_place(out, "PARAMETERS_FROM"));
    if (!add_parameters(out, &spec->parameters, "PARAMETER", &out->swept, err))
        return false;
    out->swept_count = out->names.count;
    if (!add_parameters(out, &spec->tuned, "TUNE", &out->tuned, err))
        return false;
    if (!out->names.count)
        return fail(err, ERROR_INPUT, "there is nothing to sweep; add %s",
                    spec->from_cmake ? "PARAMETER, PARAMETERS_FROM or TUNE"
                                     : "--parameter, --parameters-from or --tune");
    if (spec->budget && !spec->tuned.count)
        return fail(err, ERROR_INPUT, "%s limits the search among tuned parameters, and none is tuned; remove it",
                    space_place(out, "BUDGET"));
    return parse(out, spec->where, "WHERE", &out->where, err) && parse(out, spec->flops, "FLOPS", &out->flops, err) &&
           parse(out, spec->bytes, "BYTES", &out->bytes, err);
}

void space_release(struct space *space)
{
    for (size_t i = 0; i < GRID_AXIS_LIMIT; i++) {
        strvec_release(&space->parameters[i].texts);
        free(space->parameters[i].values);
    }
    strvec_release(&space->names);
    free(space->shapes.items);
    expression_auto_free(&space->where);
    expression_auto_free(&space->flops);
    expression_auto_free(&space->bytes);
}
