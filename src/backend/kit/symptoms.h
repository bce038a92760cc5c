/* What a profiler's log says about a run. A back end lists the phrases that it knows; the scanner finds them in a log
 * of any size, which is usually mixed with the program's own output. */
#pragma once

#include "backend/plan.h"

/* Bits, so that a search can name several. */
enum symptom_effect {
    SYMPTOM_HOPELESS = 1 << 0, /* the run failed, and any other would: see `verdict.hopeless` */
    SYMPTOM_FAILS = 1 << 1,    /* nothing from this run can be trusted */
    SYMPTOM_STOPS = 1 << 2,    /* the program did not end well */
    SYMPTOM_MISSES = 1 << 3,   /* the filter matched nothing */
    SYMPTOM_EMPTIES = 1 << 4,  /* no kernel was captured */
    SYMPTOM_SPOILS = 1 << 5,   /* its blocks have files, but with false figures */
    SYMPTOM_PREVENTS = 1 << 6, /* this program cannot give its blocks */
    SYMPTOM_EXPLAINS = 1 << 7, /* why its blocks are missing, if they are */
    SYMPTOM_LIMITS = 1 << 8,   /* its blocks are incomplete */
    SYMPTOM_WARNS = 1 << 9,    /* its explanation is added to the warnings of the scan's verdict */
    SYMPTOM_ANY = (1 << 10) - 1,
};

enum { SYMPTOM_PHRASE_MINIMUM_BYTES = 11, SYMPTOM_ROW_LIMIT = 64, SYMPTOM_MESSAGE_LIMIT_BYTES = 1100 };

/* A table lists causes before their consequences, and ends with a zeroed row. */
struct symptom {
    const char *phrase;
    const char *cause;
    const char *remedy; /* may be NULL */
    enum symptom_effect effect;
    block_set blocks;   /* those that it concerns; 0 for all */
    const char *status; /* optional: one word for programs */
    const char *prefix; /* optional: the phrase counts only in a message that starts so */
    const char *unless; /* optional: and not in one that holds this */
};

/* Fill in the first group of fields, of which only `symptoms` is required, and leave the rest zero. */
struct symptom_scan {
    const struct symptom *symptoms;
    char mark;            /* a byte that every line of interest holds; the other lines are passed over quickly */
    uint64_t limit_bytes; /* how much of each file is read; 0 for all */
    /* Notes a line's facts and warnings, and gives `symptoms_match` the parts that are the profiler's own. The line is
     * NUL-terminated and writable. Without this hook, every line is matched whole. */
    void (*read_line)(struct symptom_scan *scan, char *line, size_t length);
    void *context;
    struct verdict *verdict;

    char *messages[SYMPTOM_ROW_LIMIT];
    bool *known_grams;
};

#define AUTO_SYMPTOM_SCAN AUTO(symptoms_release) struct symptom_scan

/* Each adds to what the scan has seen. A file that is NULL or cannot be read adds nothing. */
void symptoms_scan_file(struct symptom_scan *scan, const char *path);
void symptoms_scan_text(struct symptom_scan *scan, const char *text);
/* Looks for the phrases in the first `length` bytes of a NUL-terminated message, with no call of the hook. */
void symptoms_match(struct symptom_scan *scan, const char *message, size_t length);
/* As if no message so far had held this phrase of the table. */
void symptoms_forget(struct symptom_scan *scan, const char *phrase);
void symptoms_release(struct symptom_scan *scan);

/* The first row that was seen, has one of `effects` and concerns one of `blocks`; or NULL. */
const struct symptom *symptoms_find(const struct symptom_scan *scan, unsigned effects, block_set blocks);
/* The first message that showed the symptom, or NULL. */
const char *symptoms_message(const struct symptom_scan *scan, const struct symptom *symptom);
/* The first row whose phrase is in a short text, such as an error's message; or NULL. */
const struct symptom *symptoms_find_in(const struct symptom *symptoms, const char *text);
/* "CAUSE (EVIDENCE); REMEDY". `evidence` may be NULL. The caller frees it. */
char *symptom_explain(const struct symptom *symptom, const char *evidence);
