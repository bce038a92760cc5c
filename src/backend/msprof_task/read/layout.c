#include "backend/msprof_task/read/layout.h"

#include "backend/msprof_task/read/columns.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* How far below a user's folder runs are looked for. */
enum { RUN_DEPTH = 4 };

#define OWN_OUTPUT "mindstudio_profiler_output"
#define TORCH_OUTPUT "ASCEND_PROFILER_OUTPUT"
#define TORCH_TABLE "kernel_details*.csv"
#define OWN_TABLE "op_summary*.csv"
#define SLICE_MARK "op_summary_slice_"

static const struct {
    const char *glob;
    size_t list;
} kinds[] = {
    {OWN_TABLE, offsetof(struct run_files, tables)},
    {TORCH_TABLE, offsetof(struct run_files, tables)},
    {"op_statistic*.csv", offsetof(struct run_files, statistics)},
    {"task_time*.csv", offsetof(struct run_files, task_times)},
    {"api_statistic*.csv", offsetof(struct run_files, api_totals)},
    {"msprof_[0-9]*.json", offsetof(struct run_files, timelines)},
    {"trace_view.json", offsetof(struct run_files, timelines)},
    {"info.json.[0-9]*", offsetof(struct run_files, device_info)},
    {"profiler_info*.json", offsetof(struct run_files, torch_info)},
};

static const char *const databases[] = {"msprof_[0-9]*.db", "ascend_pytorch_profiler*.db", NULL};

static struct strvec *list_of(struct run_files *files, size_t kind)
{
    return (struct strvec *)((char *)files + kinds[kind].list);
}

static long number_after(const char *text, const char *mark)
{
    const char *digits = text_starts_with(text, mark) ? text + strlen(mark) : "";
    return isdigit((unsigned char)*digits) ? strtol(digits, NULL, 10) : -1;
}

char *run_label(const char *location)
{
    AUTO_FREE char *folder = path_resolve(NULL, location);
    char *inner = strstr(folder, "/" TORCH_OUTPUT);
    if (inner)
        *inner = '\0';
    const char *name = path_name(folder);
    if (!text_matches(name, "?*_[0-9]*_20[0-9][0-9][0-9][0-9][0-9][0-9]*_ascend_pt"))
        return NULL;
    const char *at = name + strlen(name);
    for (int words = 0; words < 4; words++)
        at = memrchr(name, '_', (size_t)(at - name));
    return xstrdup(at + 1);
}

long table_slice_number(const char *path)
{
    return number_after(path_name(path), SLICE_MARK);
}

long table_device_number(const char *path)
{
    AUTO_FREE char *folder = path_parent(path);
    AUTO_FREE char *above = path_parent(folder);
    return number_after(path_name(above), "device_");
}

static bool is_table_name(const char *name)
{
    return text_matches(name, OWN_TABLE) || text_matches(name, TORCH_TABLE);
}

static bool holds(const char *folder, const char *name)
{
    AUTO_FREE char *path = path_join(folder, name);
    return path_exists(path);
}

static enum tree_step find_device_folder(const struct tree_entry *entry, void *found)
{
    AUTO_FREE char *info = xasprintf("info.json.%ld", number_after(entry->name, "device_"));
    if (entry->kind != TREE_FOLDER || number_after(entry->name, "device_") < 0 ||
        !(holds(entry->path, "summary") || holds(entry->path, info)))
        return TREE_SKIP;
    *(bool *)found = true;
    return TREE_STOP;
}

/* People rename the folder, so its content counts as well as its name. */
static bool is_run_folder(const char *folder)
{
    static const char *const names[] = {"PROF_[0-9]*_*", OWN_OUTPUT, TORCH_OUTPUT, NULL};
    AUTO_FREE char *whole = path_resolve(NULL, folder);
    bool found = text_matches_any(path_name(whole), names) || holds(folder, OWN_OUTPUT) || holds(folder, TORCH_OUTPUT);
    struct error ignored;
    if (!found)
        tree_walk(folder, find_device_folder, &found, &ignored);
    return found;
}

/* Looking for a header in any file at all could mean reading much of a huge one. */
static bool may_be_table(const char *path)
{
    static const char mark[] = "Duration(us)";
    if (text_matches(path, "*.[CcTt][Ss][Vv]"))
        return true;
    struct error ignored;
    AUTO_CLOSE int descriptor = file_open(path, &ignored);
    char start[4096];
    ssize_t count = descriptor < 0 ? 0 : read(descriptor, start, sizeof(start));
    return count > 0 && memmem(start, (size_t)count, mark, strlen(mark));
}

static bool is_table(const char *path)
{
    return is_table_name(path_name(path)) || (may_be_table(path) && task_table_has_header(path));
}

/* The slices of a table stand for their folder, if it has no other. A table that starts with the same launch as an
 * earlier one is another export of that run. */
static void add_loose_tables(const struct strvec *tables, struct strvec *runs)
{
    AUTO_STRVEC first_launches = {0};
    VECTOR_EACH (table, tables) {
        AUTO_FREE char *folder = path_parent(*table);
        AUTO_STRVEC slices = {0};
        bool is_one_table = table_slice_number(*table) >= 0;
        for (size_t i = 0; is_one_table && i < tables->count; i++) {
            AUTO_FREE char *number = xasprintf("%ld", table_slice_number(tables->items[i]));
            if (!path_below(folder, tables->items[i]))
                continue;
            is_one_table = *number != '-' && !strvec_contains(&slices, number);
            strvec_push(&slices, number);
        }
        AUTO_FREE char *first = is_one_table ? NULL : task_table_fingerprint(*table);
        if (!first || !strvec_contains(&first_launches, first))
            strvec_push_unique(runs, is_one_table ? folder : *table);
        if (first)
            strvec_push(&first_launches, first);
    }
}

/* Unrelated tables in one output folder were exported apart or copied there, and must not be added up. In the layout
 * of 2022, each device and iteration has its own. */
static void add_run_folder(const char *folder, struct strvec *runs)
{
    AUTO_RUN_FILES files = {0};
    AUTO_STRVEC apart = {0};
    run_files_find(folder, &files);
    if (files.tables.count > 1 && table_device_number(files.tables.items[0]) < 0)
        add_loose_tables(&files.tables, &apart);
    if (apart.count > 1)
        strvec_extend(runs, &apart);
    else
        strvec_push(runs, folder);
}

struct run_search {
    struct strvec *runs;
    struct strvec tables; /* those outside any run's folder */
};

static enum tree_step visit_for_runs(const struct tree_entry *entry, void *context)
{
    struct run_search *search = context;
    if (entry->name[0] == '.')
        return TREE_SKIP;
    if (entry->kind == TREE_FILE && text_ends_with(entry->name, ".csv") && is_table(entry->path))
        strvec_push(&search->tables, entry->path);
    if (entry->kind != TREE_FOLDER)
        return TREE_SKIP;
    if (!is_run_folder(entry->path))
        return entry->depth < RUN_DEPTH ? TREE_CONTINUE : TREE_SKIP;
    add_run_folder(entry->path, search->runs);
    return TREE_SKIP;
}

/* These name no launch, but reading one says which file does. */
static bool is_side_file(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
        if (text_matches(name, kinds[i].glob))
            return true;
    return text_matches_any(name, databases);
}

void msprof_task_recognise(const char *path, struct strvec *results)
{
    AUTO_STRVEC runs = {0};
    struct run_search search = {.runs = &runs};
    struct error ignored;
    if (!path_is_folder(path)) {
        if (is_side_file(path_name(path)) || is_table(path))
            strvec_push(&runs, path);
    } else if (is_run_folder(path)) {
        add_run_folder(path, &runs);
    } else {
        tree_walk(path, visit_for_runs, &search, &ignored);
    }
    strvec_sort(&search.tables);
    add_loose_tables(&search.tables, &runs);
    strvec_release(&search.tables);
    strvec_sort(&runs);
    strvec_extend(results, &runs);
}

static enum tree_step visit_for_files(const struct tree_entry *entry, void *context)
{
    static const char *const parts[] = {OWN_OUTPUT, TORCH_OUTPUT, "device_[0-9]*", "summary", "timeline", NULL};
    struct run_files *files = context;
    bool is_process = entry->depth == 1 && text_starts_with(entry->name, "PROF_");
    if (entry->kind == TREE_FOLDER)
        return is_process || text_matches_any(entry->name, parts) ? TREE_CONTINUE : TREE_SKIP;
    files->has_database |= text_matches_any(entry->name, databases);
    for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
        if (text_matches(entry->name, kinds[i].glob) && !text_ends_with(entry->name, ".done") &&
            path_is_file(entry->path))
            strvec_push(list_of(files, i), entry->path);
    return TREE_CONTINUE;
}

/* torch_npu makes its files of those in the PROF_* folder beside them, so they hold the same again. */
static void prefer_torch(struct strvec *paths)
{
    AUTO_STRVEC own = {0};
    VECTOR_EACH (path, paths) {
        AUTO_FREE char *folder = path_parent(*path);
        if (text_equal(path_name(folder), TORCH_OUTPUT))
            strvec_push(&own, *path);
    }
    if (!own.count)
        return;
    strvec_release(paths);
    strvec_extend(paths, &own);
}

void run_files_find(const char *location, struct run_files *out)
{
    struct error ignored;
    if (path_is_folder(location))
        tree_walk(location, visit_for_files, out, &ignored);
    else if (is_table_name(path_name(location)) || !is_side_file(path_name(location)))
        strvec_push(&out->tables, location);
    else
        out->has_database = text_matches_any(path_name(location), databases);
    for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
        strvec_sort(list_of(out, i));
        prefer_torch(list_of(out, i));
    }
}

void run_files_release(struct run_files *files)
{
    for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
        strvec_release(list_of(files, i));
}
