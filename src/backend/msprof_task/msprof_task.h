/* msprof-task: the hooks that backend.c puts together, by the file that defines them. read/read.h has the rest. */
#pragma once

#include "backend/backend.h"
#include "backend/kit/symptoms.h"
#include "backend/msprof_task/read/read.h"

#define REMEDY_CANN "install the CANN toolkit and source its set_env.sh"
/* The metric of a pass that takes no counters. */
#define GROUP_NONE "TaskTime"

struct msprof_task_options {
    struct strvec groups;
};

/* findings.c: they are a `struct task_findings`. */
extern const struct findings_type msprof_task_findings_type;

/* build.c */
extern const struct build_rules msprof_task_build_rules;

/* plan.c */
/* The groups of counters, of which a run takes one. The list ends with NULL. */
extern const char *const msprof_task_groups[];
block_set msprof_task_more_blocks(const struct job *job);
bool msprof_task_plan(const struct job *job, block_set wanted, struct plan *out, struct error *err);

/* command.c */
bool msprof_task_locate(const struct job *job, const char *requested, char **path, struct strvec *companions,
                        struct error *err);
bool msprof_task_probe(const struct job *job, struct offer *out, struct error *err);
/* Refuses a program or an output folder that the profiler would not take. */
bool msprof_task_check_command(const struct job *job, struct error *err);
bool msprof_task_invoke(const struct job *job, const struct pass *pass, const char *run_folder,
                        const char *aside_folder, struct invocation *out, struct error *err);

/* symptoms.c: `scan` must be zeroed. The log's warnings and errors go to the verdict. */
void msprof_task_scan_log(const struct run *run, struct verdict *verdict, struct symptom_scan *scan);

/* judge.c */
void msprof_task_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                       struct profile *profile);

/* doctor.c */
void msprof_task_examine(const struct job *job, const char *requested, check_list *checks);
