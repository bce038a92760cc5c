/* Nsight Compute: the hooks that backend.c puts together, by the file that defines them. read/read.h has the rest. */
#pragma once

#include "backend/backend.h"

struct ncu_options {
    char *set;
    struct strvec sections;
    char *cache_control;
    char *clock_control;
    bool compress;
};

/* Its `metric_candidates` are the sections that serve each block, which cannot do without the first. */
extern const struct backend ncu_backend;

/* build.c */
extern const struct build_rules ncu_build_rules;

/* plan.c. In the offer, `metrics` holds the sections and `options` each set as "--set=NAME". */
#define NCU_SET_PREFIX "--set="
bool ncu_replays_ranges(const struct capture *capture);
bool ncu_check_driver(const struct job *job, struct error *err);
bool ncu_plan(const struct job *job, block_set wanted, struct plan *out, struct error *err);
void ncu_plan_census(const struct job *job, struct plan *out);

/* command.c */
long ncu_launch_count(const struct capture *capture);
bool ncu_locate(const struct job *job, const char *requested, char **path, struct strvec *companions,
                struct error *err);
bool ncu_probe(const struct job *job, struct offer *out, struct error *err);
bool ncu_invoke(const struct job *job, const struct pass *pass, const char *run_folder, const char *aside_folder,
                struct invocation *out, struct error *err);
bool ncu_finish(const struct job *job, const struct pass *pass, const char *run_folder, struct error *err);
bool ncu_finish_import(const char *run_folder, const char *profiler, struct error *err);
enum file_class ncu_classify(const char *path, const char *relative);

/* judge.c */
void ncu_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
               struct profile *profile);

/* doctor.c */
void ncu_examine(const struct job *job, const char *requested, check_list *checks);
/* Takes the texts of the driver's `params` file and of /proc/self/status. */
bool ncu_policy_denies_counters(const char *driver_parameters, const char *process_status, bool is_root);
