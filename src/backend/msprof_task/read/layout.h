/* Where the files of a run lie, in the layouts of every release. */
#pragma once

#include "base/strvec.h"

/* Appends each separate run at `path`, as the `recognise` hook does. */
void msprof_task_recognise(const char *path, struct strvec *results);

/* The files of one run, by kind; each list is sorted. */
struct run_files {
    struct strvec tables;      /* op_summary or kernel_details: a row for each launch */
    struct strvec statistics;  /* op_statistic */
    struct strvec task_times;  /* task_time */
    struct strvec api_totals;  /* api_statistic */
    struct strvec timelines;   /* msprof_T.json or trace_view.json */
    struct strvec device_info; /* device_N/info.json.N */
    struct strvec torch_info;  /* profiler_info*.json */
    bool has_database;
};

#define AUTO_RUN_FILES AUTO(run_files_release) struct run_files

/* `location` is a result that was recognised, or a folder whose PROF_* folders are the processes of one run. */
void run_files_find(const char *location, struct run_files *out);
void run_files_release(struct run_files *files);

/* torch_npu names a run's folder HOST_PID_TIME_ascend_pt. For that folder or its output, returns the name from PID on,
 * which the caller frees; else NULL. */
char *run_label(const char *location);
/* The N of op_summary_slice_N_T.csv, or -1. */
long table_slice_number(const char *path);
/* The N of the device_N folder that holds the file, or -1. */
long table_device_number(const char *path);
