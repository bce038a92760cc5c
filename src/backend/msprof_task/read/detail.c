/* The whole program's timeline and tables. */
#include "backend/msprof_task/read/read.h"

#include "base/text.h"
#include "profile/detail.h"
#include "profile/kernel_name.h"

#include <stdlib.h>

static void draw_tasks(const struct task_list *list, struct detail *out)
{
    AUTO_STRVEC names = {0};
    VECTOR_EACH (kernel, &list->kernels)
        strvec_take(&names, kernel_name_readable(kernel->name));
    if (!names.count)
        return;
    char group[32];
    char stream[32];
    const struct task *labelled = NULL;
    VECTOR_EACH (task, &list->tasks) {
        if (!labelled || labelled->device != task->device || labelled->stream != task->stream) {
            snprintf(group, sizeof(group), task->device < 0 ? "NPU" : "NPU %d", task->device);
            snprintf(stream, sizeof(stream), task->stream < 0 ? "kernels" : "stream %d", task->stream);
            labelled = task;
        }
        const struct task_group *shape = &list->groups.items[task->group];
        const struct span span = {.part = DETAIL_TIMELINE,
                                  .group = group,
                                  .lane = task_kernel_of(list, task)->is_communication ? "communication" : stream,
                                  .name = names.items[shape->kernel],
                                  .note = shape->shape,
                                  .start_us = (double)(task->start_ns - list->tasks.items[0].start_ns) / 1e3,
                                  .duration_us = task->duration_us};
        detail_emit_span(out, &span);
    }
}

static void draw_timeline(const struct task_list *list, const struct run_files *files, struct detail *out)
{
    draw_tasks(list, out);
    VECTOR_EACH (path, &files->timelines) {
        struct error why = {0};
        if (!host_calls_draw(*path, list->tasks.items[0].start_ns, out, &why))
            detail_note(out, "the host's calls are not drawn: %s", why.message);
    }
}

static void add_communication(const struct task_list *list, struct detail *out)
{
    AUTO_FREE double *totals_ps = xcalloc(list->kernels.count, sizeof(*totals_ps));
    VECTOR_EACH (task, &list->tasks)
        totals_ps[list->groups.items[task->group].kernel] += task_picoseconds(task->duration_us);
    struct table *table = NULL;
    for (size_t i = 0; i < list->kernels.count; i++) {
        const struct task_kernel *kernel = &list->kernels.items[i];
        if (!kernel->is_communication)
            continue;
        table = table ? table : detail_add_table(out, "Communication", "Name", "Count", "Total (us)", NULL);
        if (++table->total_rows > DETAIL_TABLE_ROW_LIMIT)
            continue;
        detail_add_cell(out, table, kernel->name);
        detail_add_cell(out, table, arena_format(&out->arena, "%ld", kernel->row_count));
        detail_add_cell(out, table, arena_format(&out->arena, "%.3f", totals_ps[i] / 1e6));
    }
}

/* `row_count` spares reading on to the end, if it is known; else it is 0. */
static void copy_table(const struct strvec *paths, const char *title, const char *const *known_columns,
                       size_t row_count, struct detail *out)
{
    struct error ignored;
    AUTO_CSV csv = NULL;
    if (!paths->count || !csv_open(paths->items[0], known_columns, &csv, &ignored))
        return;
    struct table *table = detail_add_table(out, title, NULL);
    for (size_t i = 0; i < csv_column_count(csv); i++)
        *ARENA_PUSH(&out->arena, &table->columns) = arena_copy(&out->arena, csv_column_name(csv, i));
    while ((!row_count || table->total_rows < DETAIL_TABLE_ROW_LIMIT) && csv_next_row(csv))
        if (++table->total_rows <= DETAIL_TABLE_ROW_LIMIT)
            for (size_t i = 0; i < table->columns.count; i++)
                detail_add_cell(out, table, csv_cell(csv, i));
    table->total_rows = row_count > table->total_rows ? row_count : table->total_rows;
}

bool msprof_task_load_detail(const struct detail_source *source, struct detail *out, struct error *err)
{
    if (!(out->wanted & (DETAIL_TIMELINE | DETAIL_TABLES)))
        return true;
    AUTO_RUN_FILES files = {0};
    AUTO_TASK_LIST list = {0};
    run_files_find(source->path, &files);
    if (!files.tables.count)
        return fail(err, ERROR_INPUT, "the table of launches in %s is gone", source->path);
    if (!task_list_read(&list, &files.tables, &(struct launch_filter){0}, err))
        return false;
    if (out->wanted & DETAIL_TIMELINE && list.has_times)
        draw_timeline(&list, &files, out);
    if (out->wanted & DETAIL_TABLES) {
        copy_table(&files.tables, "Launches", TEXT_LIST("Task Duration(us)", "Duration(us)"), list.tasks.count, out);
        add_communication(&list, out);
        copy_table(&files.api_totals, "API calls", TEXT_LIST("API Name"), 0, out);
    }
    return true;
}
