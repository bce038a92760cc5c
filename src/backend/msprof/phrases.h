/* What the profiler's log lines mean. It exits 0 after almost any failure, so they are the only account of a run. */
#pragma once

#include "profile/feature.h"

enum effect {
    EFFECT_REFUSES,  /* the run could not start, and no other would */
    EFFECT_MISSES,   /* the filter matched nothing */
    EFFECT_STOPS,    /* the program did not end well. Forgiven with --kill on */
    EFFECT_FAILS,    /* nothing from this run can be trusted */
    EFFECT_EMPTIES,  /* no kernel was captured */
    EFFECT_SPOILS,   /* its blocks have files, but with false figures */
    EFFECT_PREVENTS, /* this program cannot give its blocks */
    EFFECT_EXPLAINS, /* why its blocks are missing, if they are */
    EFFECT_LIMITS,   /* its blocks are incomplete */
    EFFECT_WARNS,
};

struct phrase {
    const char *text; /* at least PHRASE_MINIMUM_BYTES long */
    enum effect effect;
    block_set blocks;
    const char *cause;
    const char *remedy;
    const char *tag; /* NULL for any */
};

enum { PHRASE_MINIMUM_BYTES = 11, PHRASE_LIMIT = 64 };

/* Causes come before their consequences. The table ends with a zeroed row. */
extern const struct phrase phrases[];

#define REMEDY_TOOLKIT "source the CANN toolkit's set_env.sh"
#define REMEDY_DRIVER REMEDY_TOOLKIT ", mount the driver if this is a container, or use --simulator"
#define REMEDY_LINES "compile the kernel with -g (not -O0), or pass --debug-rebuild-command"
#define REMEDY_IDLE "run again on an idle device"
