/* Finding a vendor's program, and running it for anything but a capture. */
#pragma once

#include "base/process.h"

/* `requested`, which may be NULL, else `program` on the environment's PATH. `remedy` says how to get it. */
bool tool_locate(const struct strvec *environment, const char *requested, const char *program, const char *remedy,
                 char **path, struct error *err);

/* A zeroed one may be released. No text is NULL once the tool has run. */
struct tool_answer {
    bool succeeded;
    char *ending; /* "exited with status 3", "timed out after 60 s" */
    char *output;
    char *errors;
};

#define AUTO_TOOL_ANSWER AUTO(tool_answer_release) struct tool_answer

/* Runs `spec.argv` followed by `words`, which end with NULL; either may be NULL. With no timeout in `spec` the tool has
 * a minute. As for `process_run`, a tool that fails is an answer and not an error. */
bool tool_ask(struct process_spec spec, const char *const *words, struct tool_answer *out, struct error *err);
void tool_answer_release(struct tool_answer *answer);

/* The rest of the line in which `text` first has `mark`: "3.19.0" for "valgrind-". NULL if it has none, or is NULL.
 * The caller frees it. */
char *tool_version(const char *text, const char *mark);
/* A path for a tool that expands %p and the like: each percent sign doubled. The caller frees it. */
char *tool_escape_percent(const char *path);
