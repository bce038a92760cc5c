/* What the discovery pass decided, and what a measuring pass ran on. */
#pragma once

#include "backend/findings.h"

struct selected_kernel {
    char *name;
    char *symbol;
    struct strvec functions; /* the compiler's clones of it */
    long calls;
    long first; /* the launches to keep, unless the selection is averaged */
    long count;
};

/* The functions to count. It has no kernel until discovery has chosen some. */
struct callgrind_selection {
    VECTOR(struct selected_kernel) kernels;
    struct strvec toggles; /* the patterns for --toggle-collect */
    struct strvec dumps;   /* and for --dump-after */
    bool averaged;         /* the kernel is called too often for a dump per launch */
    bool threaded;         /* the program has threads */
    bool repeatable;       /* no other thread affects the kernels' counts */
    char *undercount;      /* why the counts miss work, or NULL */
    struct strvec notes;   /* warnings for the reader */
};

struct callgrind_findings {
    struct callgrind_selection selection;
    json_t *conditions; /* of the machine, for the profile; NULL unless we measured */
    char *bad_end;      /* how the program ended, if not well */
};

extern const struct findings_type callgrind_findings_type;

#define AUTO_SELECTION AUTO(callgrind_selection_release) struct callgrind_selection

/* The kernel that `function`, which may be NULL, is a clone of; or NULL. */
const struct selected_kernel *callgrind_selection_find(const struct callgrind_selection *selection,
                                                       const char *function);
void callgrind_selection_copy(struct callgrind_selection *to, const struct callgrind_selection *from);
void callgrind_selection_release(struct callgrind_selection *selection);
