/* The process between the supervisor and one child. Private to process.c. */
#pragma once

#include "base/process.h"

#include <signal.h>
#include <sys/types.h>

/* Asks a keeper to stop its child in the polite way. */
#define KEEPER_STOP_SIGNAL SIGTERM

struct keeper_task {
    const struct process_spec *spec;
    const char *program;
    char *const *environment;
    int streams[3];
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
