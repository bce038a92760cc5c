/* The tasks of all tables as one sequence, and the waits between them. */
#include "backend/msprof_task/read/tasks.h"

#include <math.h>

#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

static int compare_tasks(const void *left, const void *right)
{
    const struct task *a = left;
    const struct task *b = right;
    if (a->start_ns != b->start_ns)
        return COMPARE(a->start_ns, b->start_ns);
    if (a->device != b->device)
        return COMPARE(a->device, b->device);
    if (a->duration_us != b->duration_us)
        return COMPARE(a->duration_us, b->duration_us);
    return a->stream != b->stream ? COMPARE(a->stream, b->stream) : COMPARE(a->table, b->table);
}

/* Within one table, only a start to the nanosecond shows that two rows are one launch: a spreadsheet rounds. */
static bool is_same_launch(const struct task_list *list, const struct task *a, const struct task *b)
{
    return a->start_ns == b->start_ns && a->duration_us == b->duration_us && a->device == b->device &&
           a->stream == b->stream && task_kernel_of(list, a) == task_kernel_of(list, b) &&
           (a->table != b->table || a->start_ns % 1000);
}

static void sort_and_merge(struct task_list *list)
{
    struct task *tasks = list->tasks.items;
    bool is_sorted = true;
    list->has_times = true;
    for (size_t i = 0; i < list->tasks.count; i++) {
        list->has_times &= tasks[i].start_ns != TIME_UNKNOWN;
        is_sorted &= !i || tasks[i - 1].start_ns < tasks[i].start_ns || compare_tasks(&tasks[i - 1], &tasks[i]) <= 0;
    }
    if (!list->has_times)
        return;
    if (!is_sorted)
        VECTOR_SORT(&list->tasks, compare_tasks);
    size_t kept = 1;
    for (size_t i = 1; i < list->tasks.count; i++)
        if (!is_same_launch(list, &tasks[kept - 1], &tasks[i]))
            tasks[kept++] = tasks[i];
    list->tasks.count = kept;
}

/* A device's first task has waited for nothing, though the table says 0. A table without waits has them derived. */
static void settle_waits(struct task_list *list)
{
    struct {
        bool has_started;
        int64_t end_ns;
    } devices[TASK_DEVICE_LIMIT + 1] = {0};
    VECTOR_EACH (task, &list->tasks) {
        __auto_type device = &devices[task->device + 1];
        task_kernel_of(list, task)->row_count++;
        if (isnan(task->wait_us) && list->has_times)
            task->wait_us = fmax(0, (double)(task->start_ns - device->end_ns) / 1e3);
        if (!device->has_started || task->wait_us < 0 || task->wait_us >= TASK_LONGEST_US)
            task->wait_us = NAN;
        device->has_started = true;
        if (list->has_times && task_end_ns(task) > device->end_ns)
            device->end_ns = task_end_ns(task);
    }
}

void task_list_put_in_order(struct task_list *list)
{
    sort_and_merge(list);
    settle_waits(list);
}
