/* What limits a kernel. Private to this folder. */
#pragma once

#include "diagnosis/figures.h"

struct limit {
    enum bound bound;
    const char *words;     /* "scalar bound"; NULL when nothing is known */
    struct unit_load unit; /* its row is NULL unless a unit is the limit */
    bool is_full;          /* the hardware could do this same work very little faster */
    bool lacks_rate;       /* a transfer unit is full, but it may be slow */
    const char *reason;    /* why it is latency; may be NULL */
};

struct limit bound_find(const struct kernel_figures *figures);
