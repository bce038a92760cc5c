/* The process between the supervisor and one child. Private to process.c. */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Asks a keeper to stop its child in the polite way. */
#define KEEPER_STOP_SIGNAL SIGTERM

struct keeper_task {
    const char *program;
    char *const *argv;
    char *const *environment;
    const char *working_folder; /* NULL: ours */
    int streams[3];
    double timeout_seconds; /* 0: none, as for the two limits */
    uint64_t memory_limit_bytes;
    uint64_t file_limit_bytes;
    int stop_signal;
    bool repeats_stop;
    double grace_seconds;
    int report_descriptor;
    pid_t supervisor;
};

/* Sent twice: once the child has started or failed to, and once it and all its descendants are gone. */
struct keeper_report {
    pid_t pid;
    int start_errno;
    int wait_status;
    bool timed_out;
    bool stop_sent;
    bool kill_sent;
};

/* Call it straight after fork, with all signals blocked. It makes only async-signal-safe calls. */
_Noreturn void keeper_main(const struct keeper_task *task);
