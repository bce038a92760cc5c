/* rocprofv3: the hooks that backend.c puts together, by the file that defines them. read/read.h has the rest. */
#pragma once

#include "backend/backend.h"
#include "backend/rocprofv3/read/read.h"

struct rocprofv3_options {
    struct strvec domains;
};

/* build.c */
extern const struct build_rules rocprofv3_build_rules;

/* plan.c. A pass's metric lists its domains, and perhaps this word. */
#define ROCPROFV3_COUNTERS "counters"

struct trace_domain {
    const char *name; /* asked for as --NAME-trace; NULL after the last */
    block_set blocks; /* those that want it when the user chooses none */
};

extern const struct trace_domain rocprofv3_domains[];
/* Whether the pass collects counters beside the domains of its metric. */
bool rocprofv3_counts(const struct pass *pass);
void rocprofv3_follow_up(const struct job *job, const struct pass *pass, const struct verdict *verdict,
                         struct plan *out);
bool rocprofv3_plan(const struct job *job, block_set wanted, struct plan *out, struct error *err);

/* command.c */
bool rocprofv3_locate(const struct job *job, const char *requested, char **path, struct strvec *companions,
                      struct error *err);
bool rocprofv3_probe(const struct job *job, struct offer *out, struct error *err);
bool rocprofv3_invoke(const struct job *job, const struct pass *pass, const char *run_folder, const char *aside_folder,
                      struct invocation *out, struct error *err);

/* symptoms.c: rocprofv3's own reason for not running the program, or NULL. The caller frees it. */
char *rocprofv3_find_refusal(const char *stderr_path);

/* judge.c */
void rocprofv3_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                     struct profile *profile);

/* doctor.c */
void rocprofv3_examine(const struct job *job, const char *requested, check_list *checks);
