/* The rules, as rows. Private to this folder. docs/diagnosis.md describes each. */
#pragma once

#include "diagnosis/looks.h"

struct kernel_rule {
    const char *name;
    rule_look *look;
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
