/* The profiler's log, which is mixed with the program's output and may be of any size. */
#pragma once

#include "backend/msprof/symptoms.h"
#include "base/intern.h"

/* A zeroed one has seen nothing. */
struct msprof_log {
    struct symptom_scan scan;
    char *first_error;
    struct strvec last_errors;
    char *analysed_symbol; /* of the first launch */
    size_t run_count;      /* a script's log may hold several */
    bool program_succeeded;
    bool finished; /* the profiler lived to say goodbye */
    struct intern skipped_symbols;
    VECTOR(long) skipped_counts; /* of each */
    bool skipped_more;           /* there are too many symbols to keep */
    struct strvec warnings;      /* the first tagged lines, whole */
};

#define AUTO_MSPROF_LOG AUTO(msprof_log_release) struct msprof_log

/* The names under which people save it. Ends with NULL. */
extern const char *const msprof_log_globs[];

/* Adds a file's lines. A missing file adds nothing. */
void msprof_log_read(struct msprof_log *log, const char *path);
void msprof_log_read_text(struct msprof_log *log, const char *text);
void msprof_log_release(struct msprof_log *log);

/* As `symptoms_find`, once something was read. */
const struct symptom *msprof_log_find(const struct msprof_log *log, unsigned effects, block_set blocks);
/* The symptom with this phrase, if the log showed it. */
const struct symptom *msprof_log_shows(const struct msprof_log *log, const char *phrase);
/* The cause, what the log said, and the remedy. The caller frees it. */
char *msprof_log_explain(const struct msprof_log *log, const struct symptom *symptom);
/* The last few lines tagged as errors, in quotes; NULL if there was none. The caller frees it. */
char *msprof_log_quote_errors(const struct msprof_log *log);
/* Why a filter captured nothing, with the symbols seen. `filter` may be NULL. The caller frees it. */
char *msprof_log_explain_miss(const struct msprof_log *log, const char *filter);
/* Whether the file starts as the profiler's console output. */
bool msprof_log_recognise(const char *path);
