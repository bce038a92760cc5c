/* The supervisor: the one place that starts children.
 *
 * Each child leads its own process group under a keeper process that adopts all its descendants. When the child ends,
 * passes its deadline, or we are interrupted or killed, the keeper ends every one of them, whatever group or session
 * they moved to. Output goes straight to files, so none is held in memory and no open pipe can delay us. Input is
 * /dev/null. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"
#include "base/strvec.h"

#include <stdint.h>

/* As a path in `process_spec`: write to our own stream. */
extern const char PROCESS_INHERIT[];

struct process_spec {
    const struct strvec *argv;        /* a first word with no slash is looked up on the child's PATH */
    const struct strvec *environment; /* NULL: ours */
    const char *working_folder;       /* NULL: ours */
    const char *stdout_path;          /* NULL: discarded. Truncated first */
    const char *stderr_path;          /* may equal `stdout_path` */

    double timeout_seconds;      /* 0: none */
    int stop_signal;             /* sent to the group first; 0 means SIGTERM */
    bool repeats_stop;           /* and again a second later, for a child that swallows the first */
    double grace_seconds;        /* from then until SIGKILL; 0 means 3 */
    uint64_t memory_limit_bytes; /* address space; 0: none */
    uint64_t file_limit_bytes;   /* of each file written, output included; 0: none */

    /* Unless this is 0, `has_started` is asked once, after so long. If it says no, the child times out there. */
    double start_seconds;
    bool (*has_started)(const char *subject);
    const char *start_subject; /* borrowed until the child has ended */

    struct strbuf *printed; /* for process_run_logged: gets the log at `stdout_path` with its credentials still in */

    double heartbeat_seconds;  /* 0: none */
    const char *label;         /* names the child in heartbeats */
    const char *progress_path; /* heartbeats are appended here too */
};

struct process_result {
    int return_code; /* the exit status; -N for death by signal N; 124 after a timeout */
    int pid;         /* and process group */
    bool timed_out;
    bool never_started; /* it timed out at `start_seconds` */
    bool stop_sent;
    bool kill_sent;
    unsigned heartbeat_count;
    double started_epoch_seconds;
    double elapsed_seconds;
};

struct process;

/* These fail if the child cannot be started, or with ERROR_INTERRUPTED if SIGINT, SIGTERM or SIGHUP reaches us; the
 * children are then stopped and gone. A child that fails or times out is a result, not an error. */
bool process_run(const struct process_spec *spec, struct process_result *result, struct error *err);
/* The same for a child whose two output files are logs that we keep: credentials are then removed from them. */
bool process_run_logged(const struct process_spec *spec, struct process_result *result, struct error *err);
/* Appends up to 64 MiB of each stream to `out` and `errors`; a stream given NULL goes where the spec says. */
bool process_capture(const struct process_spec *spec, struct process_result *result, struct strbuf *out,
                     struct strbuf *errors, struct error *err);

/* For children that run side by side. `process_wait_any` waits for one of the non-NULL slots, frees it and clears the
 * slot; if it fails, it has done so for all. */
bool process_start(const struct process_spec *spec, struct process **out, struct error *err);
bool process_wait_any(struct process **slots, size_t slot_count, size_t *index, struct process_result *result,
                      struct error *err);
/* For a caller with a loop of its own: it becomes readable when `process_wait_any` would no longer wait. */
int process_end_descriptor(const struct process *process);
/* Asks the child to stop, and does not wait. Asked twice, it is killed. */
void process_ask_to_stop(const struct process *process);
/* Stops the child, waits until it is gone, and frees it. Accepts NULL. */
void process_free(struct process *process);

/* "exited with status 3", "was killed by signal 9 (Killed)", "timed out after 60 s". The caller frees it. */
char *process_describe_end(const struct process_result *result);
/* The signal behind ERROR_INTERRUPTED, or 0. */
int process_interrupt_signal(void);
