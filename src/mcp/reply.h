/* What a tool answers once its command has ended: a few kilobytes of text, with paths for the rest. */
#pragma once

#include "base/process.h"

enum { REPLY_LIMIT_BYTES = 6000 };

/* A command that has ended, and the files that hold its two streams. */
struct ended_command {
    struct process_result result;
    const char *output_path;
    const char *log_path;
    bool printed_run_document;
};

struct reply {
    struct strbuf text;
    bool is_error;    /* the command could not do its work. A gate that failed is an answer, and no error */
    bool names_files; /* so they must be kept */
};

/* `out` must be zeroed. Release its text. */
void reply_compose(const struct ended_command *command, struct reply *out);
/* Shortens a text to at most `limit_bytes`, at the end of a line or else of a character. Returns whether it did. */
bool reply_cut(struct strbuf *text, size_t limit_bytes);
