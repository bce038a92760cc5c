/* What the discovery pass decided, and what a measuring pass ran on. */
#pragma once

#include "backend/findings.h"

#include <stdint.h>

/* Ends the remedy for what cannot be counted, but can be timed. */
#define OR_TIME_IT "; or time it with BACKEND perf (--backend perf)"

struct call_tally {
    long calls;
    uint64_t instructions;
};

struct selected_kernel {
    char *name;
    char *symbol;
    struct strvec functions; /* the compiler's clones of it */
    long calls;
    uint64_t instructions; /* of those calls in the discovery pass; 0 if unknown */
    /* Calls from outside the other kernels, of functions that those call too. Only discovery can count them. */
    struct call_tally unwatched;
    long first; /* the launches to keep, unless the selection is averaged */
    long count;
};

/* The functions to count. It has no kernel until discovery has chosen some. */
struct callgrind_selection {
    VECTOR(struct selected_kernel) kernels;
    struct strvec toggles; /* the patterns for --toggle-collect */
    struct strvec dumps;   /* and for --dump-after */
    bool averaged;         /* there can be no dump per launch */
    bool sifted;           /* ...and the one dump holds more than one kernel's work */
    bool reads_clock;
    bool threaded;       /* the program has threads */
    bool repeatable;     /* no other thread affects the kernels' counts */
    char *doubt;         /* why the counts cannot be trusted, or NULL */
    struct strvec notes; /* warnings for the reader */
};

struct callgrind_findings {
    struct callgrind_selection selection;
    json_t *conditions; /* of the machine, for the profile; NULL unless we measured */
    char *bad_end;      /* how the program ended, if not well */
    bool by_address;    /* these two are as in `struct scope` */
    bool without_startup;
    bool skips_children; /* programs that the program started ran without Valgrind */
};

extern const struct findings_type callgrind_findings_type;

#define AUTO_SELECTION AUTO(callgrind_selection_release) struct callgrind_selection

json_t *tally_save(struct call_tally tally);
/* `saved` may be NULL. */
struct call_tally tally_restore(const json_t *saved);

/* The kernel that `function`, which may be NULL, is a clone of; or NULL. */
const struct selected_kernel *callgrind_selection_find(const struct callgrind_selection *selection,
                                                       const char *function);
/* Keeps the first. NULL is no doubt. */
void callgrind_selection_doubt(struct callgrind_selection *selection, const char *reason);
void callgrind_selection_copy(struct callgrind_selection *to, const struct callgrind_selection *from);
void callgrind_selection_release(struct callgrind_selection *selection);
