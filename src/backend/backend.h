/* A back end describes and reads; the driver in src/collect runs, reuses and publishes.
 *
 * To add one, create the folder src/backend/NAME; the build finds it, and its name has `-` for each `_`.
 * kit/ has what several back ends need.
 *
 *     backend.c   defines `NAME_backend`, with its options; NAME.h declares the hooks
 *     plan.c      which passes a request needs
 *     command.c   finds the profiler, asks what it offers, and writes each pass's command
 *     judge.c     gives each block its status
 *     symptoms.c  what the profiler's log means
 *     doctor.c    the checks of `doctor`
 *     build.c     how the CMake package's builds are treated
 *     read/       everything that reads native output
 *
 * Hooks marked optional may be NULL. A collection calls them in this order:
 *
 *     locate, probe, more_blocks, wants_file, survey, plan, plan_census,
 *     then for each pass: settle, invoke, finish, judge, follow_up */
#pragma once

#include "backend/job.h"
#include "backend/kit/check.h"
#include "backend/plan.h"
#include "base/option.h"
#include "base/text.h"
#include "diagnosis/platform.h"
#include "profile/profile.h"

/* Native output to read. */
struct native {
    const char *path;     /* a pass's `location`, or one result that `recognise` returned */
    block_set blocks;     /* the usable blocks that it serves; BLOCK_ALL for output that we did not collect */
    const void *findings; /* its own verdict's; NULL for output that we did not collect */
    const char *profiler; /* what --profiler named, or NULL: for formats that only the vendor's program can read */
    const char *found_in; /* for output that we did not collect: the path that `recognise` was given */
};

enum file_class {
    FILE_PLAIN,
    FILE_DUMP,   /* raw dumps and device binaries: packed only on request */
    FILE_SOURCE, /* holds source text */
};

/* How the CMake package's builds are treated. `settings` are the project's variables as NAME=VALUE, `flags` the words
 * of one command that compiles kernel code. Every hook is optional. */
struct build_rules {
    const char *const *languages; /* CMake languages that choose this back end; NULL if it takes any code */
    /* Globs of the host ELF sections that embed device images; NULL for host code. */
    const char *const *device_sections;

    /* Whether a program with none of the languages is this back end's even so. `libraries` are those it links. */
    bool (*claims)(const struct strvec *settings, const struct strvec *libraries);
    /* Appends the flags of `collect` that the build calls for, or refuses it. `chip` is SOC_VERSION or NULL. */
    bool (*add_options)(const struct strvec *settings, const char *chip, struct strvec *options, struct error *err);
    /* Refuses code that cannot be measured as it is compiled. `subject` names it. */
    bool (*check_flags)(const struct strvec *flags, const char *subject, struct error *err);
    /* NULL, or why the code's figures would mislead, as a sentence that lacks its subject. */
    const char *(*flags_warning)(const struct strvec *flags);
    /* Whether the code gets line tables that the profiler can use. Without this hook, nothing is ever rebuilt. */
    bool (*gives_lines)(const struct strvec *flags, const char *compiler_id);
};

struct backend {
    const char *name;
    const char *title;          /* for people */
    const char *ranking_caveat; /* optional: a sentence for under a table that ranks its cases */
    bool is_default;            /* on the command line */
    bool is_host_default;       /* for a CMake target with no device code */
    const struct build_rules *build;
    const struct platform *platform;    /* the hardware that it profiles, for the diagnosis */
    const char *const *absent_features; /* optional: those that it can never give, ending with NULL */
    /* Optional: why a result like this one cannot have the feature, with the way out; NULL if it could. */
    const char *(*explain_absence)(const struct profile *profile, const char *feature);
    bool offer_is_stable; /* `probe` does not look at the device, so a collection may remember its answer */
    bool times_host;      /* nothing else of ours may run on the machine during its passes: see store/host_lock.h */

    const struct option_row *option_rows; /* optional. Names must be unique among all back ends */
    size_t options_size_bytes;
    /* Optional: the options, spelt with _, that affect only some passes. `still_serves` must say which. */
    const char *const *pass_options;
    const struct findings_type *findings; /* optional */

    const char *device_variable; /* what --device sets; NULL if there is no device, and so no device lock */
    const char *device_family;   /* optional: the back end that drives the same devices, and whose locks it takes */
    const char *const *inner_device_variables; /* optional: masks that count within that one, strongest first */
    const char *device_node_prefix;            /* optional: with a device's number after it, the path of its node */
    const char *const *reuse_variables;        /* globs of the variables that change what is measured */
    const char *const *saved_variables;        /* globs of the toolkit's variables, which environment profiles keep */
    int stop_signal;                           /* see process_spec */
    bool repeats_stop;
    double grace_seconds;
    block_set spoilt_by_spaces; /* a pass that serves one of these is given a run folder with no space in its path */
    /* Optional: per block, the metrics that could serve it, best first, ending with NULL. For the catalog. */
    const char *const *metric_candidates[BLOCK_COUNT];

    /* Finds the profiler; `requested` is --profiler or NULL. The error names the fix. `companions` gets other files
     * whose content is part of its identity, such as the real program behind a front end. */
    bool (*locate)(const struct job *job, const char *requested, char **path, struct strvec *companions,
                   struct error *err);
    bool (*probe)(const struct job *job, struct offer *out, struct error *err);
    /* Optional: false if this job occupies no device after all, as in a simulator. */
    bool (*uses_device)(const struct job *job);
    /* Optional: fails with ERROR_ABORTED if it is certain that no pass could run here, for want of a driver. It may be
     * slow, and is asked only before a build that would be wasted. */
    bool (*check_driver)(const struct job *job, struct error *err);
    /* Optional: blocks to request beside job->requested, when the request needs more passes than those could hold. */
    block_set (*more_blocks)(const struct job *job);
    /* Optional: asked with a NULL name whether the operator tree must be searched at all, then about each file name. */
    bool (*wants_file)(const struct job *job, const char *name);
    /* Optional, for options that have the profiler launch a kernel with no host program: appends the kernel's object
     * file, which then stands for the program, and every other file that the launch reads. */
    bool (*list_bare_kernel)(const struct job *job, const char *working_folder, struct strvec *files,
                             struct error *err);
    /* Optional: adds to job->findings what can be learnt without running anything. */
    bool (*survey)(const struct job *job, struct error *err);

    /* A pure function of the job. Each block of `wanted` gets a pass or a reason; when BLOCK_DISCOVERY gets neither,
     * the back end has no need of it. Every conflict of options is an error here, before anything is written. It is
     * called for the whole request, then again for the blocks that cannot be reused. */
    bool (*plan)(const struct job *job, block_set wanted, struct plan *out, struct error *err);
    /* Optional, for a profiler that captures only some launches: adds a PASS_CENSUS, or refuses BLOCK_DISCOVERY. The
     * pass is run only if no pass with samples has filled the profile's census. */
    void (*plan_census)(const struct job *job, struct plan *out);
    /* Optional: whether an earlier pass with the same fingerprint may be reused. `argv` was its command. */
    bool (*still_serves)(const struct job *job, const struct pass *earlier, const struct strvec *argv);
    /* Optional: narrows a conditional pass now that job->findings are in, giving `plan_refuse` the blocks it drops. A
     * pass left with no block is not run. It must leave the pass alone while the finding it needs is still unknown. */
    void (*settle)(const struct job *job, struct pass *pass, struct plan *plan);
    /* The command that writes into `run_folder`: absolute, empty, mode 0700. Files that the command needs may be put in
     * `aside_folder`, but not in a dry run, when neither folder exists. */
    bool (*invoke)(const struct job *job, const struct pass *pass, const char *run_folder, const char *aside_folder,
                   struct invocation *out, struct error *err);
    /* Optional: what this program does as a part of that command, when it is run as `assist NAME WORD...`. */
    bool (*assist)(const struct strvec *words, struct error *err);
    /* Needed with a PASS_CANARY: whether the folder of a pass that is still running shows that a kernel was launched.
     */
    bool (*shows_launch)(const char *run_folder);
    /* Optional: adds files to the run folder once the profiler has ended, such as source snapshots and extracts. Native
     * files are never changed. An error fails the pass's blocks with its message, or ends the run if it is the disk's.
     */
    bool (*finish)(const struct job *job, const struct pass *pass, const char *run_folder, struct error *err);
    /* Optional: the same for a copy of imported output. `profiler` is as in `struct native`. */
    bool (*finish_import)(const char *run_folder, const char *profiler, struct error *err);
    /* Optional, in its place where the judge needs none of the files: adds them to an import that has been accepted. */
    bool (*derive)(const char *run_folder, struct error *err);
    /* Gives each of the pass's blocks a status, from parsed content and the log, and fills `profile` as `read` would,
     * so that nothing is parsed twice. The driver takes the verdict's gaps, doubts and census from the profile, and its
     * launches too unless the judge lists them. Bad output is a verdict, not an error. `job` is NULL for imported
     * output. */
    void (*judge)(const struct job *job, const struct pass *pass, const struct run *run, struct verdict *verdict,
                  struct profile *profile);
    /* Optional: passes to try for the blocks that `pass` did not give: the same apart, or a fallback metric. It must
     * come to an end. */
    void (*follow_up)(const struct job *job, const struct pass *pass, const struct verdict *verdict, struct plan *out);
    /* Optional: after a timeout or a failed canary, writes what helps to find a stuck device into `folder`, and adds
     * keys to `record`, which becomes device_diagnostics.json. */
    void (*diagnose)(const struct job *job, const char *folder, json_t *record);

    /* Appends each separate result of this profiler's at `path`, which is a file or folder as a user has it: none if it
     * is something else, several for a folder of runs. It looks at names and first bytes only. */
    void (*recognise)(const char *path, struct strvec *results);
    /* Cut or partly unreadable output gives what is sound, and a warning. Output with nothing usable is an error. */
    bool (*read)(const struct native *native, struct profile *profile, struct error *err);
    /* Optional: what one of its files holds. `relative` is its path in the collection. */
    enum file_class (*classify)(const char *path, const char *relative);
    /* For `doctor`. `job->profiler` and `job->offer` are NULL; `requested` is as for `locate`. */
    void (*examine)(const struct job *job, const char *requested, check_list *checks);
};

/* Ends with NULL. */
extern const struct backend *const backends[];

/* NULL asks for the default. The error lists the names. */
const struct backend *backend_find(const char *name, struct error *err);
