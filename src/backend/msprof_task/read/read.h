/* From the files of a run to the profile. */
#pragma once

#include "backend/backend.h"
#include "backend/msprof_task/read/tasks.h"

/* What one run can serve. */
#define MSPROF_TASK_BLOCKS                                                                                             \
    (BLOCK_BIT(BLOCK_DETAILS) | BLOCK_BIT(BLOCK_TIMELINE) | BLOCK_BIT(BLOCK_MEMORY_DETAIL) | BLOCK_BIT(BLOCK_RAW_DATA))
#define MSPROF_TASK_LOOKS_OUTSIDE "msprof-task does not look inside a kernel; the msprof back end does"

/* What the request said, which the files do not. */
struct task_findings {
    struct launch_choice choice;
    char *program_line; /* as in `struct profile`; NULL for imported output */
};

/* Fill in the first two fields, and leave the rest zero. */
struct task_run {
    const char *location;
    const struct task_findings *findings; /* may be NULL */

    struct launch_filter filter;
    struct run_files files;
    struct task_list list;
    VECTOR(uint32_t) chosen; /* the tasks that count, by their place in the list */
};

#define AUTO_TASK_RUN AUTO(task_run_release) struct task_run

/* profile.c */
bool msprof_task_read(const struct native *native, struct profile *profile, struct error *err);
/* Fails, saying what the run holds instead, unless some launch is chosen. */
bool task_run_read(struct task_run *run, struct error *err);
/* The profile takes over the texts of the run's list. */
void task_run_fill_profile(struct task_run *run, block_set blocks, struct profile *profile);
void task_run_release(struct task_run *run);

/* kernels.c */

/* The launch of a kernel that is most worth a closer look: the first of its costliest shape. */
struct typical_launch {
    struct kernel *kernel;
    size_t task;
};

typedef VECTOR(struct typical_launch) typical_launch_list;

/* Adds the chosen launches, costliest kernel first. The caller frees the items of the result. */
typical_launch_list task_run_add_kernels(const struct task_run *run, struct profile *profile);
/* A sum of times that shows no rounding: add `time_us` in these units, and divide at the end. */
static inline double task_picoseconds(double time_us)
{
    return (double)(int64_t)(time_us * 1e6 + 0.5);
}

/* deeper.c: gives each kernel that `msprof op` can replay the command that does so. */
void task_run_suggest_commands(const struct task_run *run, const typical_launch_list *launches,
                               struct profile *profile);

/* side_files.c: these files only add to the table, so a bad one is passed over. */
void task_run_add_conditions(const struct run_files *files, struct profile *profile);
/* Adds a problem for each sign that the tables are not all there. */
void task_run_check_whole(const struct run_files *files, struct task_list *list);

/* detail.c: of the whole program; `source->path` is the location. */
bool msprof_task_load_detail(const struct detail_source *source, struct detail *out, struct error *err);

/* host_calls.c: emits the host's spans from a timeline file. */
bool host_calls_draw(const char *path, int64_t origin_ns, struct detail *out, struct error *err);
