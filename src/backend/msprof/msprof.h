/* Huawei's operator profiler: `msprof op`, or `msopprof` itself. The hooks are as `struct backend` describes them. */
#pragma once

#include "backend/backend.h"
#include "backend/msprof/symptoms.h"

/* It captures so many launches on each device, and analyses so many of each kernel's. */
enum { MSPROF_LAUNCH_COUNT_LIMIT = 5000, MSPROF_ANALYSED_LIMIT = 1000 };

struct msprof_options {
    char *msprof;
    bool simulator;
    char *soc_version;
    char *simt;
    char *kernel_scale;
    char *memory_info;
    bool independent_default;
    char *config;
    long simulator_timeout_minutes;

    /* Passed on to the profiler. */
    char *kill;
    char *mstx;
    char *mstx_include;
    char *dump;
    char *core_id;
    char *instr_timeline_pipe;
};

extern const struct backend msprof_backend;
extern const struct build_rules msprof_build_rules;

bool msprof_locate(const struct job *job, const char *requested, char **path, struct strvec *companions,
                   struct error *err);
bool msprof_probe(const struct job *job, struct offer *out, struct error *err);
bool msprof_wants_file(const struct job *job, const char *name);
bool msprof_list_bare_kernel(const struct job *job, const char *working_folder, struct strvec *files,
                             struct error *err);
bool msprof_survey(const struct job *job, struct error *err);
bool msprof_plan(const struct job *job, block_set wanted, struct plan *out, struct error *err);
block_set msprof_more_blocks(const struct job *job);
bool msprof_still_serves(const struct job *job, const struct pass *earlier, const struct strvec *argv);
bool msprof_shows_launch(const char *run_folder);
void msprof_plan_census(const struct job *job, struct plan *out);
void msprof_settle(const struct job *job, struct pass *pass, struct plan *plan);
bool msprof_invoke(const struct job *job, const struct pass *pass, const char *run_folder, const char *aside_folder,
                   struct invocation *out, struct error *err);
bool msprof_finish(const struct job *job, const struct pass *pass, const char *run_folder, struct error *err);
bool msprof_derive(const char *run_folder, struct error *err);
void msprof_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                  struct profile *profile);
void msprof_follow_up(const struct job *job, const struct pass *pass, const struct verdict *verdict, struct plan *out);
void msprof_diagnose(const struct job *job, const char *folder, json_t *record);
void msprof_recognise(const char *path, struct strvec *results);
bool msprof_read(const struct native *native, struct profile *profile, struct error *err);
enum file_class msprof_classify(const char *path, const char *relative);
void msprof_examine(const struct job *job, const char *requested, check_list *checks);

/* plan.c. Whether instrumenting a kernel may change its duration on this chip. */
bool msprof_instrumentation_skews(const struct job *job);

/* conflicts.c. `metrics` are one pass's, and may be NULL. */
bool msprof_check_request(const struct job *job, struct error *err);
bool msprof_check_metrics(const struct job *job, const char *metrics, struct error *err);

/* command.c. Whether the profiler is `msprof`, which hands the work to `msopprof`. */
bool msprof_is_front_end(const char *profiler);
/* Appends the words that start every command: `msprof op` or `msopprof`, then `simulator` if asked. */
void msprof_start_command(const char *profiler, bool simulator, struct strvec *argv);
bool msprof_check_filter(const char *filter, struct error *err);
/* Whether the profiler, given the --kernel-name `filter`, takes this raw symbol. NULL takes all. */
bool msprof_filter_takes(const char *filter, const char *symbol);
/* How many launches the pass may capture on each device. */
long msprof_launch_count(const struct job *job, const struct pass *pass);
/* One metric as the help spells it, or NULL if it is not offered. */
const char *offer_spelling(const struct offer *offer, const char *name);
/* Whether each metric of a comma-separated list is offered. */
bool offer_has_metrics(const struct offer *offer, const char *metrics);
/* `name` is without its dashes. */
bool offer_has_option(const struct offer *offer, const char *name);
bool offer_lacks_driver(const struct offer *offer);
/* Whether a comma-separated list, which may be NULL, holds the metric in any case. */
bool metrics_hold(const char *metrics, const char *name);
