/* What is kept of each measurement, in a journal of one line each, so that a sweep that is killed or widened measures
 * only what it lacks. */
#pragma once

#include "base/hash.h"
#include "base/intern.h"
#include "base/strvec.h"
#include "profile/profile.h"

enum measurement_state { MEASUREMENT_EARLIER, MEASUREMENT_UNDER_WAY, MEASUREMENT_CURRENT };

struct measurement {
    struct digest name;     /* of all that was asked for */
    struct digest identity; /* of all that it depended on; "" if there is no earlier one */
    char *device;           /* from the pool, or NULL */
    double value;           /* the total of the main metric; NAN if there is none */
    char *reason;           /* why it cannot be used, with the end of a log; NULL if it can */
    char *warnings;         /* a line each, or NULL */
    char *summary;          /* as a baseline has it, in JSON; NULL with no value */
    bool is_provisional;    /* not all that it depends on is known, so it holds only until its sweep ends */
    struct strvec created;  /* named files: see identity_update */
    struct strvec changed;
    enum measurement_state state;
};

#define AUTO_MEASUREMENT AUTO(measurement_release) struct measurement

json_t *measurement_to_json(const struct measurement *measurement);
/* Replaces all but the state. */
void measurement_from_json(const json_t *record, struct measurement *out);
bool measurement_profile(const struct measurement *measurement, struct profile **out, struct error *err);
void measurement_release(struct measurement *measurement);

/* A zeroed one is closed. */
struct measurements {
    char *path;
    FILE *stream;
    struct intern names;
    VECTOR(struct measurement *) all;
    struct strvec outputs; /* the named files that runs are known to write */
};

/* A line that was cut short is passed over. */
bool measurements_open(struct measurements *journal, const char *path, struct error *err);
/* Adds an empty one if there is none. The journal owns it. */
struct measurement *measurements_find(struct measurements *journal, const struct digest *name);
bool measurements_append(struct measurements *journal, const struct measurement *measurement, struct error *err);
/* Writes it anew at a sweep's end, without those that are provisional, replaced, or have lost their identity. */
bool measurements_finish(struct measurements *journal, struct error *err);
void measurements_release(struct measurements *journal);
