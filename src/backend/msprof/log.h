/* The profiler's log, which is mixed with the program's output and may be of any size. */
#pragma once

#include "backend/msprof/phrases.h"
#include "base/intern.h"
#include "base/strvec.h"

/* A zeroed one has seen nothing. */
struct log {
    char *lines[PHRASE_LIMIT]; /* for each phrase that occurred, the message that first held it */
    char *first_error;
    char *analysed_symbol; /* of the first launch */
    size_t run_count;      /* a script's log may hold several */
    bool program_succeeded;
    bool finished; /* the profiler lived to say goodbye */
    struct intern skipped_symbols;
    struct strvec warnings; /* the first tagged lines, whole */
};

#define AUTO_LOG AUTO(log_release) struct log
#define EFFECT_BIT(effect) (1U << (effect))

/* The names under which people save it. Ends with NULL. */
extern const char *const log_globs[];

/* Adds a file's lines. A missing file adds nothing. */
void log_read(struct log *log, const char *path);
/* `line` is NUL-terminated, with any prefix before its tag. */
void log_read_line(struct log *log, const char *line, size_t length);
void log_read_text(struct log *log, const char *text);
void log_release(struct log *log);

/* The first phrase in the table that occurred, has one of these effects and concerns one of these blocks; or NULL. */
const struct phrase *log_find(const struct log *log, unsigned effects, block_set blocks);
/* The cause, what the log said, and the remedy. The caller frees it. */
char *log_explain(const struct log *log, const struct phrase *phrase);
/* Why a filter captured nothing, with the symbols seen. `filter` may be NULL. The caller frees it. */
char *log_explain_miss(const struct log *log, const char *filter);
/* Whether the file starts as the profiler's console output. */
bool log_recognise(const char *path);
