/* The rules, as rows. Private to this folder. docs/diagnosis.md describes each. */
#pragma once

#include "diagnosis/bound.h"

/* What a rule saw. */
struct sighting {
    const char *evidence; /* NULL if the rule does not apply */
    double gain;          /* NAN where the counters cannot bound it */
    double share;         /* of the cost; only needed without a gain */
    const char *variant;  /* chooses other words of the platform's; may be NULL */
    const char *title;    /* replaces the platform's; may be NULL */
    bool is_out_of_reach; /* whatever the bound, real code would not get closer to it */
};

struct kernel_rule {
    const char *name;
    struct sighting (*look)(const struct kernel_figures *figures, const struct limit *limit);
    const char *needs;    /* a glob of the metrics without which it is blind; may be NULL */
    double least_gain;    /* below this it is no finding; 0 for the usual threshold */
    bool keeps_work;      /* the change leaves traffic and arithmetic as they are, so the chip's peaks cap its gain */
    bool has_line;        /* the hottest line is the place to look */
    bool fits_any_length; /* it also applies to a kernel that its launch bounds */
    bool is_last_resort;  /* only for a kernel with no other finding that is not at its limit */
};

struct program_rule {
    const char *name;
    struct sighting (*look)(struct profile *profile, const struct platform *platform);
};

/* Both end with a zero row. */
extern const struct kernel_rule kernel_rules[];
extern const struct program_rule program_rules[];

/* From the device's first task to its last; NAN if that is not known. */
double program_span_us(const struct profile *profile);
