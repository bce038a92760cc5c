/* Huawei's operator profiler: `msprof op`, or `msopprof` itself. The hooks are as `struct backend` describes them. */
#pragma once

#include "backend/backend.h"
#include "backend/kit/symptoms.h"

#define COUNTER_BLOCKS                                                                                                 \
    (BLOCK_BIT(BLOCK_DETAILS) | BLOCK_BIT(BLOCK_ROOFLINE) | BLOCK_BIT(BLOCK_MEMORY_DETAIL) | BLOCK_BIT(BLOCK_RAW_DATA))
/* Those that are worthless when a replay round is lost. */
#define REPLAYED_BLOCKS (COUNTER_BLOCKS | BLOCK_BIT(BLOCK_KERNEL_SCALE))
#define SOURCE_BLOCKS (BLOCK_BIT(BLOCK_SOURCE) | BLOCK_BIT(BLOCK_WARP_STALL))
#define SIMULATED_BLOCKS (BLOCK_BIT(BLOCK_INSTRUCTION_TIMELINE) | BLOCK_BIT(BLOCK_TIMELINE_DETAIL))
#define TRACE_BLOCKS (BLOCK_BIT(BLOCK_TIMELINE) | SIMULATED_BLOCKS)
#define PROFILED_BLOCKS (BLOCK_ALL & ~BLOCK_BIT(BLOCK_ONCHIP_MEMORY))

#define REMEDY_TOOLKIT "source the CANN toolkit's set_env.sh"
#define REMEDY_DRIVER REMEDY_TOOLKIT ", mount the driver if this is a container, or use --simulator"
#define REMEDY_LINES "compile the kernel with -g (not -O0), or pass --debug-rebuild-command"
#define REMEDY_IDLE "run again on an idle device"

enum { MSPROF_LAUNCH_COUNT_LIMIT = 5000 };

struct msprof_options {
    char *msprof;
    bool simulator;
    char *soc_version;
    char *simt;
    char *kernel_scale;
    char *memory_info;
    bool independent_default;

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
extern const struct symptom msprof_symptoms[];

bool msprof_locate(const struct job *job, const char *requested, char **path, struct strvec *companions,
                   struct error *err);
bool msprof_probe(const struct job *job, struct offer *out, struct error *err);
bool msprof_wants_file(const struct job *job, const char *name);
bool msprof_survey(const struct job *job, struct error *err);
bool msprof_plan(const struct job *job, block_set wanted, struct plan *out, struct error *err);
void msprof_settle(const struct job *job, struct pass *pass, struct plan *plan);
bool msprof_invoke(const struct job *job, const struct pass *pass, const char *run_folder, const char *aside_folder,
                   struct invocation *out, struct error *err);
void msprof_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                  struct profile *profile);
void msprof_follow_up(const struct job *job, const struct pass *pass, const struct verdict *verdict, struct plan *out);
void msprof_diagnose(const struct job *job, const char *folder, json_t *record);
void msprof_recognise(const char *path, struct strvec *results);
bool msprof_read(const struct native *native, struct profile *profile, struct error *err);
enum file_class msprof_classify(const char *path, const char *relative);
void msprof_examine(const struct job *job, const char *requested, check_list *checks);

/* conflicts.c. `metrics` are one pass's, and may be NULL. */
bool msprof_check_request(const struct job *job, struct error *err);
bool msprof_check_metrics(const struct job *job, const char *metrics, struct error *err);

/* command.c. Whether the profiler is `msprof`, which hands the work to `msopprof`. */
bool msprof_is_front_end(const char *profiler);
/* Appends the words that start every command: `msprof op` or `msopprof`, then `simulator` if asked. */
void msprof_start_command(const char *profiler, bool simulator, struct strvec *argv);
bool msprof_check_filter(const char *filter, struct error *err);
/* One metric as the help spells it, or NULL if it is not offered. */
const char *offer_spelling(const struct offer *offer, const char *name);
/* Whether each metric of a comma-separated list is offered. */
bool offer_has_metrics(const struct offer *offer, const char *metrics);
/* `name` is without its dashes. */
bool offer_has_option(const struct offer *offer, const char *name);
bool offer_lacks_driver(const struct offer *offer);
/* Whether a comma-separated list, which may be NULL, holds the metric in any case. */
bool metrics_hold(const char *metrics, const char *name);
