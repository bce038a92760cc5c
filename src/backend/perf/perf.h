/* The clock and Linux perf: the hooks that backend.c puts together, by the file that defines them. */
#pragma once

#include "backend/backend.h"
#include "backend/perf/read/read.h"

#define PERF_INSTALL_FIX "install it (apt-get install linux-perf or linux-tools-generic, or dnf install perf)"

struct perf_options {
    long seconds;
    long samples;
};

/* build.c */
extern const struct build_rules perf_build_rules;

/* plan.c */
bool perf_plan(const struct job *job, block_set wanted, struct plan *out, struct error *err);
/* Whether the pass has sampled runs after its timed ones. */
bool perf_pass_samples(const struct job *job, const struct pass *pass);

/* command.c. Where there is no perf, the profiler is this program, which has the stopwatch. */
bool perf_locate(const struct job *job, const char *requested, char **path, struct strvec *companions,
                 struct error *err);
bool perf_probe(const struct job *job, struct offer *out, struct error *err);
/* Why nothing can be sampled here, with the remedy; or NULL. Borrowed from the offer. */
const char *perf_sampling_obstacle(const struct offer *offer);
/* The machine's, for the profile. */
json_t *perf_conditions(void);
bool perf_invoke(const struct job *job, const struct pass *pass, const char *run_folder, const char *aside_folder,
                 struct invocation *out, struct error *err);

/* finish.c */
bool perf_finish(const struct job *job, const struct pass *pass, const char *run_folder, struct error *err);

/* symptoms.c: the cause and the remedy of the failure that perf has printed. The caller frees it. */
char *perf_explain_failure(const char *printed);

/* judge.c */
void perf_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                struct profile *profile);

/* doctor.c */
void perf_examine(const struct job *job, const char *requested, check_list *checks);
