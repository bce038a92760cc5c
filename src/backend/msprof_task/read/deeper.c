/* The `msprof op` command that replays one kernel. That tool matches the start of the kernel's symbol, which for an
 * operator is not the name in the table: aclnnAddmm_MatMulCommon_MatMulV2 runs MatMulV2_ND_ND_..._66177. */
#include "backend/msprof_task/read/read.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { SYMBOL_SEARCH_ROWS = 50000, SKIP_LIMIT = 1000, FILTER_LIMIT_BYTES = 1000 };

/* task_time has the symbols, and the same start times. */
static void find_symbols(const char *path, const struct intern *starts, char **symbols)
{
    struct error ignored;
    AUTO_CSV csv = NULL;
    if (!csv_open(path, TEXT_LIST("kernel_name"), &csv, &ignored))
        return;
    size_t names = csv_find_column(csv, "kernel_name");
    size_t times = csv_find_column(csv, "task_start(us)");
    for (size_t row = 0; row < SYMBOL_SEARCH_ROWS && csv_next_row(csv); row++) {
        int64_t start_ns = task_table_time_ns(csv, times);
        size_t index = intern_find(starts, &start_ns, sizeof(start_ns));
        const char *name = csv_cell(csv, names);
        if (index != INTERN_ABSENT && start_ns != TIME_UNKNOWN && *name && !text_equal(name, "N/A"))
            string_replace(&symbols[index], name);
    }
}

/* An operator's symbols start with its type and `_`. With no type in the table, an aclnn name ends in it. */
static char *guess_symbol(const struct task_kernel *kernel)
{
    const char *type = kernel->operator_type;
    if (!*type && text_matches(kernel->name, "aclnn*_*_?*"))
        type = strrchr(kernel->name, '_') + 1;
    return *type && !text_equal(type, kernel->name) ? xasprintf("%s_", type) : xstrdup(kernel->name);
}

/* The filter takes only these characters, so it stops before any other. */
static int filter_length(const char *symbol)
{
    int length = 0;
    while (length < FILTER_LIMIT_BYTES && (isalnum((unsigned char)symbol[length]) || symbol[length] == '_'))
        length++;
    return length;
}

/* How many kernels the device ran before this one; 0 if the command cannot skip so many, or need not skip any. */
static long count_earlier(const struct task_list *list, size_t place)
{
    const struct task *task = &list->tasks.items[place];
    long count = 0;
    bool has_other_shape = false;
    for (const struct task *other = list->tasks.items; other < task && count <= SKIP_LIMIT; other++) {
        if (other->device != task->device || !task_kernel_of(list, other)->is_on_ai_cores)
            continue;
        count++;
        has_other_shape |= task_kernel_of(list, other) == task_kernel_of(list, task) && other->group != task->group;
    }
    return has_other_shape && count <= SKIP_LIMIT ? count : 0;
}

void task_run_suggest_commands(const struct task_run *run, const typical_launch_list *launches, struct profile *profile)
{
    const struct task_list *list = &run->list;
    AUTO_INTERN starts = {0};
    VECTOR_EACH (launch, launches)
        intern_add(&starts, &list->tasks.items[launch->task].start_ns, sizeof(int64_t));
    AUTO_FREE char **symbols = xcalloc(starts.keys.count, sizeof(*symbols));
    VECTOR_EACH (path, &run->files.task_times)
        find_symbols(*path, &starts, symbols);
    VECTOR_EACH (launch, launches) {
        const struct task *task = &list->tasks.items[launch->task];
        const char *known = symbols[intern_find(&starts, &task->start_ns, sizeof(int64_t))];
        AUTO_FREE char *symbol = known ? xstrdup(known) : guess_symbol(task_kernel_of(list, task));
        if (!task_kernel_of(list, task)->is_on_ai_cores || !filter_length(symbol))
            continue;
        /* Only our own captures are sure to start with the program's first launch. */
        long skip = run->filter.choice.is_recorded ? count_earlier(list, launch->task) : 0;
        AUTO_FREE char *skipping = skip ? xasprintf(" --launch-skip-before-match=%ld", skip) : xstrdup("");
        launch->kernel->deeper_command =
            arena_format(&profile->arena, "msprof op --kernel-name=%.*s%s", filter_length(symbol), symbol, skipping);
    }
    for (size_t i = 0; i < starts.keys.count; i++)
        free(symbols[i]);
}
