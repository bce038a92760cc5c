/* Valgrind's callgrind: the hooks that backend.c puts together, by the file that defines them. */
#pragma once

#include "backend/backend.h"
#include "backend/callgrind/findings.h"
#include "backend/callgrind/read/read.h"

#define CALLGRIND_INSTALL_FIX "install it (apt-get install valgrind, or dnf install valgrind)"
#define CALLGRIND_LOG_PREFIX "valgrind.log."
#define SANITIZER_CAUSE "the program is built with a sanitizer, which cannot run under Valgrind"
#define SANITIZER_FIX "profile a build without -fsanitize"

struct callgrind_options {
    char *children;
    char *instruction_cache;
    char *data_cache;
    char *last_cache;
};

/* build.c */
extern const struct build_rules callgrind_build_rules;

/* plan.c. The survey refuses a program that Valgrind is known not to run. */
bool callgrind_survey(const struct job *job, struct error *err);
bool callgrind_plan(const struct job *job, block_set wanted, struct plan *out, struct error *err);

/* command.c */
bool callgrind_locate(const struct job *job, const char *requested, char **path, struct strvec *companions,
                      struct error *err);
/* Runs the tool, not only the launcher, with `words`, which end with NULL. The caller frees what it printed. */
char *callgrind_ask(const struct job *job, const char *const *words, struct error *err);
bool callgrind_probe(const struct job *job, struct offer *out, struct error *err);
bool callgrind_follows_children(const struct job *job);
/* Whether Valgrind loses track of returns in this program: see read/addresses.h. */
bool callgrind_needs_addresses(const struct job *job);
bool callgrind_invoke(const struct job *job, const struct pass *pass, const char *run_folder, const char *aside_folder,
                      struct invocation *out, struct error *err);

/* finish.c */
bool callgrind_finish(const struct job *job, const struct pass *pass, const char *run_folder, struct error *err);

/* discovery.c. `dumps` are those of an unfiltered run with one file per thread; `by_address` is as in `struct scope`.
 */
bool discovery_select(const dump_set *dumps, const struct capture *capture, bool by_address,
                      struct callgrind_selection *out, struct error *err);
/* Adds a kernel, with its launch count, for each function that the filter means; with no filter, for each candidate. */
bool discovery_list(const dump_set *dumps, const char *filter, bool by_address, struct profile *profile,
                    struct error *err);

/* symptoms.c: the cause and the remedy of a failure that the logs show, or NULL. The caller frees it. Their warnings go
 * to the verdict. */
char *callgrind_explain_log(const struct run *run, struct verdict *verdict);

/* judge.c */
void callgrind_judge(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                     struct profile *profile);

/* doctor.c */
void callgrind_examine(const struct job *job, const char *requested, check_list *checks);
