/* Every task of one run, in the order of its start. It takes 40 bytes a task, and keeps the counters of a sample. */
#pragma once

#include "backend/kit/launch_filter.h"
#include "backend/msprof_task/read/columns.h"
#include "backend/msprof_task/read/layout.h"

enum {
    TASK_LIMIT = 20 * 1000 * 1000,
    TASK_KERNEL_LIMIT = 50000,
    TASK_SHAPE_LIMIT = 20000, /* a kernel's further shapes share one group */
    TASK_DEVICE_LIMIT = 1024,
    TASK_LISTED_LIMIT = 10000, /* this many keep their counters, and are listed one by one */
};

#define NO_SAMPLE UINT32_MAX
#define TASK_LONGEST_US 1e12

/* A kernel, or a kind of communication. */
struct task_kernel {
    const char *name;          /* as the table has it */
    const char *operator_type; /* "" if unknown */
    const char *core;          /* "vector", "cube", "mix", "ai_cpu"...; NULL if unknown */
    bool is_communication;
    bool is_on_ai_cores;
    bool has_vector_blocks; /* its block dim counts vector cores, and not cube cores */
    bool is_taken;          /* by the kernel filter */
    long row_count;
    long untimed_count;
    long impossible_count;
};

/* A kernel's launches of one shape. */
struct task_group {
    size_t kernel;
    const char *shape; /* NULL if the table tells nothing */
    long block_dim;    /* -1 likewise */
    long row_count;
};

struct task {
    int64_t start_ns; /* may be TIME_UNKNOWN */
    double duration_us;
    double wait_us; /* since the task before it on its device; NAN if unknown */
    uint32_t group;
    uint32_t sample;
    int32_t stream; /* these two are -1 if unknown */
    int16_t device;
    uint16_t table;
};

struct counter_sample {
    measure_list measures;
    double weight; /* how many launches it stands for */
};

struct task_list {
    struct arena arena; /* of the texts and measures */
    VECTOR(struct task) tasks;
    VECTOR(struct task_kernel) kernels;
    VECTOR(struct task_group) groups;
    VECTOR(struct counter_sample) samples;
    struct strvec problems; /* why launches may be missing */
    bool has_times;         /* every task's start is known; else they are in the order of the tables */
    bool has_other_shapes;  /* TASK_SHAPE_LIMIT was met */
    bool is_sampled;
    long nameless_count;
};

#define AUTO_TASK_LIST AUTO(task_list_release) struct task_list

/* A table that is cut or damaged gives the rows before the fault, and a problem. With no task at all, it is an error.
 * A launch that several tables hold is kept once. */
bool task_list_read(struct task_list *list, const struct strvec *tables, const struct launch_filter *filter,
                    struct error *err);
/* Its last step: sorts the tasks, drops repeats, and sets the waits and each kernel's count. */
void task_list_put_in_order(struct task_list *list);
void task_list_release(struct task_list *list);

static inline struct task_kernel *task_kernel_of(const struct task_list *list, const struct task *task)
{
    return &list->kernels.items[list->groups.items[task->group].kernel];
}

static inline int64_t task_end_ns(const struct task *task)
{
    return task->start_ns + (int64_t)(task->duration_us * 1e3 + 0.5);
}
