#include "backend/msprof_task/read/tasks.h"

#include "backend/msprof_task/read/counters.h"
#include "backend/msprof_task/read/shape.h"
#include "base/path.h"
#include "base/text.h"
#include "profile/kernel_name.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Past the listed launches, the sample grows by this many each time that the run grows e-fold. */
enum { SAMPLE_RATE = 2000, SAMPLE_FLOOR_PER_SHAPE = 4, SPELLING_LIMIT = 4 * TASK_KERNEL_LIMIT };

static const struct {
    const char *glob;
    const char *core;
    bool is_on_ai_cores;
} core_kinds[] = {
    {"AI_VECTOR_CORE", "vector", true}, {"AI_CORE", "cube", true}, {"MIX_AI[CV]", "mix", true},
    {"AI_CPU", "ai_cpu", false},        {"DSA*", "dsa", false},    {"", NULL, true},
};

struct table_reader {
    struct task_list *list;
    const struct launch_filter *filter;
    struct intern kernel_names;
    struct intern group_keys;
    struct intern spellings; /* of a row's name, kind and shape, which spare the work of finding its group */
    VECTOR(uint32_t) spelled_groups;
    struct strbuf key;
    size_t taken_count;
    uint64_t random;

    struct task_table table;
    struct counter_columns counters;
    uint16_t table_number;
    long device; /* of a table that has no such column */
};

static void table_reader_release(struct table_reader *reader)
{
    intern_release(&reader->kernel_names);
    intern_release(&reader->group_keys);
    intern_release(&reader->spellings);
    free(reader->spelled_groups.items);
    strbuf_release(&reader->key);
    task_table_close(&reader->table);
}

static bool filter_takes(const struct launch_filter *filter, const struct task_kernel *kernel)
{
    if (launch_filter_takes_kernel(filter, kernel->name))
        return true;
    AUTO_FREE char *signature = kernel_name_demangle(kernel->name);
    return (signature && launch_filter_takes_kernel(filter, signature)) ||
           (*kernel->operator_type && launch_filter_takes_kernel(filter, kernel->operator_type));
}

static void name_core(struct table_reader *reader, struct task_kernel *kernel)
{
    const char *core = task_table_text(&reader->table, TASK_CORE);
    AUTO_FREE char *folded = text_fold_name(core, '_');
    kernel->core = arena_copy(&reader->list->arena, folded);
    kernel->has_vector_blocks = text_equal(core, "AI_VECTOR_CORE") || text_equal(core, "MIX_AIV");
    for (size_t i = 0; i < ARRAY_SIZE(core_kinds); i++) {
        if (!text_matches(core, core_kinds[i].glob))
            continue;
        if (reader->table.has_two_core_kinds || !text_equal(core, "AI_CORE"))
            kernel->core = core_kinds[i].core;
        kernel->is_on_ai_cores = core_kinds[i].is_on_ai_cores;
    }
}

static size_t find_kernel(struct table_reader *reader, const char *name, bool is_communication)
{
    struct task_list *list = reader->list;
    AUTO_FREE char *key = xasprintf("%d%s", is_communication, name);
    size_t index = intern_add_text(&reader->kernel_names, key);
    if (index < list->kernels.count)
        return index;
    struct task_kernel *kernel = VECTOR_PUSH(&list->kernels);
    kernel->name = arena_copy(&list->arena, name);
    kernel->operator_type = arena_copy(&list->arena, task_table_text(&reader->table, TASK_OPERATOR));
    kernel->is_communication = is_communication;
    kernel->is_taken = !is_communication && filter_takes(reader->filter, kernel);
    name_core(reader, kernel);
    return index;
}

static uint32_t add_group(struct table_reader *reader, size_t kernel)
{
    struct task_list *list = reader->list;
    double blocks = csv_number(reader->table.csv, reader->table.columns[TASK_BLOCKS]);
    long block_dim = blocks >= 1 && blocks <= INT32_MAX ? (long)blocks : -1;
    AUTO_FREE char *shape = shape_describe(task_table_text(&reader->table, TASK_SHAPES),
                                           task_table_text(&reader->table, TASK_DATA_TYPES), block_dim);
    AUTO_FREE char *key = xasprintf("%zu %s", kernel, shape ? shape : "");
    if (list->groups.count >= list->kernels.count + TASK_SHAPE_LIMIT &&
        intern_find_text(&reader->group_keys, key) == INTERN_ABSENT) {
        list->has_other_shapes = true;
        block_dim = -1;
        string_replace(&shape, "other shapes");
        free(key);
        key = xasprintf("%zu", kernel);
    }
    size_t index = intern_add_text(&reader->group_keys, key);
    if (index == list->groups.count)
        *VECTOR_PUSH(&list->groups) = (struct task_group){kernel, arena_copy(&list->arena, shape), block_dim, 0};
    return (uint32_t)index;
}

static bool is_communication(const char *name, const char *core)
{
    return *core
               ? (*core == 'H' && text_starts_with(core, "HCCL")) || (*core == 'C' && text_equal(core, "COMMUNICATION"))
               : text_starts_with(name, "hcom_");
}

static uint32_t find_group(struct table_reader *reader, const char *name)
{
    const struct task_table *table = &reader->table;
    bool communicates = is_communication(name, task_table_text(table, TASK_CORE));
    /* Each communication has a name of its own, such as hcom_allReduce__868_0_1. */
    size_t name_length = csv_cell_length(table->csv, table->columns[TASK_NAME]);
    while (communicates && name_length > 1 && strchr("0123456789_", name[name_length - 1]))
        name_length--;
    struct strbuf *key = &reader->key;
    key->length = 0;
    strbuf_add_bytes(key, name, name_length);
    for (enum task_column column = TASK_CORE; column <= (communicates ? TASK_CORE : TASK_BLOCKS); column++) {
        size_t place = table->columns[column];
        key->length++;
        strbuf_add_bytes(key, csv_cell(table->csv, place), csv_cell_length(table->csv, place));
    }
    size_t known = intern_find(&reader->spellings, key->data, key->length);
    if (known != INTERN_ABSENT)
        return reader->spelled_groups.items[known];
    uint32_t group = add_group(reader, find_kernel(reader, key->data, communicates));
    if (reader->spelled_groups.count < SPELLING_LIMIT) {
        intern_add(&reader->spellings, key->data, key->length);
        *VECTOR_PUSH(&reader->spelled_groups) = group;
    }
    return group;
}

/* Returns how many launches this one's counters stand for, or 0 to pass them over. The seed is fixed, so one table
 * always gives one result. */
static double draw_sample(struct table_reader *reader, const struct task_group *group)
{
    if (++reader->taken_count <= TASK_LISTED_LIMIT || group->row_count <= SAMPLE_FLOOR_PER_SHAPE)
        return 1;
    reader->list->is_sampled = true;
    reader->random = reader->random * 6364136223846793005U + 1442695040888963407U;
    uint32_t stride = (uint32_t)(reader->taken_count / SAMPLE_RATE);
    return (uint32_t)(reader->random >> 33) % stride ? 0 : stride;
}

static void read_counters(struct table_reader *reader, struct task *task)
{
    struct task_list *list = reader->list;
    struct task_kernel *kernel = task_kernel_of(list, task);
    if (!kernel->is_taken)
        return;
    struct counter_sample sample = {.weight = draw_sample(reader, &list->groups.items[task->group])};
    if (counters_outlast(&reader->counters, reader->table.csv, task->duration_us) ||
        (sample.weight > 0 && !counters_read_row(&reader->counters, reader->table.csv, &list->arena, &sample.measures)))
        kernel->impossible_count++;
    if (!sample.measures.count)
        return;
    task->sample = (uint32_t)list->samples.count;
    *VECTOR_PUSH(&list->samples) = sample;
}

static long read_index(struct table_reader *reader, enum task_column column, long limit)
{
    double value = csv_number(reader->table.csv, reader->table.columns[column]);
    return value >= 0 && value < (double)limit ? (long)value : -1;
}

/* Rows that people add: units under the header, a total at the end. */
static bool is_remark(const struct task_table *table, const char *name)
{
    static const char *const totals[] = {"[Tt][Oo][Tt][Aa][Ll]*", "[Ss][Uu][Mm]", "合计", "总计", NULL};
    return !*csv_cell(table->csv, table->columns[TASK_CORE]) && !*csv_cell(table->csv, table->columns[TASK_OPERATOR]) &&
           (!*name || text_matches_any(name, totals));
}

static void read_task(struct table_reader *reader)
{
    struct task_list *list = reader->list;
    struct csv *csv = reader->table.csv;
    const size_t *columns = reader->table.columns;
    const char *name = task_table_text(&reader->table, TASK_NAME);
    if (is_remark(&reader->table, name))
        return;
    if (!*name) {
        list->nameless_count++;
        return;
    }
    struct task task = {.duration_us = csv_number(csv, columns[TASK_DURATION]),
                        .start_ns = task_table_time_ns(csv, columns[TASK_START]),
                        .wait_us = csv_number(csv, columns[TASK_WAIT]),
                        .sample = NO_SAMPLE,
                        .stream = (int32_t)read_index(reader, TASK_STREAM, INT32_MAX),
                        .device = (int16_t)read_index(reader, TASK_DEVICE, TASK_DEVICE_LIMIT),
                        .table = reader->table_number};
    if (task.device < 0 && reader->device < TASK_DEVICE_LIMIT)
        task.device = (int16_t)reader->device;
    task.group = find_group(reader, name);
    list->groups.items[task.group].row_count++;
    if (!(task.duration_us > 0 && task.duration_us < TASK_LONGEST_US)) {
        task_kernel_of(list, &task)->untimed_count++;
        return;
    }
    read_counters(reader, &task);
    *VECTOR_PUSH(&list->tasks) = task;
}

/* A row may lack cells at its end, unless the file ends there or the duration itself may be cut. */
static bool row_is_whole(const struct task_table *table)
{
    size_t count = csv_cell_count(table->csv);
    if (count >= csv_column_count(table->csv) ||
        (!csv_row_is_unterminated(table->csv) && (count > table->columns[TASK_DURATION] + 1 || count == 1)))
        return true;
    csv_reject_row(table->csv, "the file is cut short after %zu of this row's %zu cells; copy or export it again",
                   count, csv_column_count(table->csv));
    return false;
}

/* Problems reach summaries and reports, and a folder's name may hold the host's. */
static void add_problem(struct task_list *list, const char *path, const char *message)
{
    const char *found = strstr(message, path);
    if (found)
        strvec_format(&list->problems, "%.*s%s", (int)(found - message), message, found + (path_name(path) - path));
    else
        strvec_push(&list->problems, message);
}

/* Fails only at a limit: a fault in the file is one of the list's problems. */
static bool read_table(struct table_reader *reader, const char *path, struct error *err)
{
    struct task_list *list = reader->list;
    struct error why = {0};
    task_table_close(&reader->table);
    reader->table = (struct task_table){0};
    if (!task_table_open(path, &reader->table, &why)) {
        add_problem(list, path, why.message);
        return true;
    }
    counter_columns_find(reader->table.csv, &list->arena, &reader->counters);
    reader->device = table_device_number(path);
    while (csv_next_row(reader->table.csv) && row_is_whole(&reader->table)) {
        read_task(reader);
        if (list->tasks.count > TASK_LIMIT || list->kernels.count > TASK_KERNEL_LIMIT)
            return fail(err, ERROR_INPUT, "%s has more than %s, which is the limit; profile a shorter run", path,
                        list->tasks.count > TASK_LIMIT ? "20,000,000 launches" : "50,000 distinct kernels");
    }
    if (!csv_finish(reader->table.csv, &why))
        add_problem(list, path, why.message);
    return true;
}

bool task_list_read(struct task_list *list, const struct strvec *tables, const struct launch_filter *filter,
                    struct error *err)
{
    AUTO(table_reader_release) struct table_reader reader = {.list = list, .filter = filter};
    VECTOR_EACH (path, tables) {
        if (!read_table(&reader, *path, err))
            return false;
        reader.table_number++;
    }
    if (!list->tasks.count && list->problems.count)
        return fail(err, ERROR_INPUT, "%s", list->problems.items[0]);
    if (!list->tasks.count)
        return fail(err, ERROR_INPUT,
                    "no kernels: %s holds %s; check that the program launches a kernel and calls aclFinalize",
                    tables->items[0],
                    list->kernels.count    ? "no launch with a duration"
                    : list->nameless_count ? "only nameless tasks"
                                           : "no launch");
    task_list_put_in_order(list);
    return true;
}

void task_list_release(struct task_list *list)
{
    free(list->tasks.items);
    free(list->kernels.items);
    free(list->groups.items);
    free(list->samples.items);
    strvec_release(&list->problems);
    arena_release(&list->arena);
}
