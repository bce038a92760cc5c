/* What the three ways of reading a run share: from dumps to a launch, and from costs to a kernel. */
#pragma once

#include "backend/backend.h"
#include "backend/callgrind/findings.h"
#include "backend/callgrind/read/dump_set.h"
#include "backend/callgrind/read/scope.h"

#define COUNTER_BLOCKS (BLOCK_BIT(BLOCK_DETAILS) | BLOCK_BIT(BLOCK_MEMORY_DETAIL) | BLOCK_BIT(BLOCK_RAW_DATA))

struct read_report {
    bool cut;           /* a dump does not reach its end */
    bool has_own_lines; /* the user's own code has source lines, or none of it ran */
    const char *flaw;   /* the first doubt, in the profile's arena; or NULL */
};

/* How a launch's dumps were made and read. */
struct launch_origin {
    const char *creator;
    const char *caches;
    struct scope scope;
    long calls; /* above 1 where they were counted together */
};

struct dump_reading {
    const struct native *native;
    const struct callgrind_findings *findings;
    const dump_set *dumps;
    struct profile *profile;
    struct read_report *report;
};

/* The dumps of one launch. Set `scope`, and leave the rest zero. */
struct dump_sum {
    struct scope scope;
    struct counts total;
    struct counts startup;
    uint64_t entries;                 /* of the scope's roots */
    const struct dump_header *header; /* of the first */
    struct strbuf file_names;         /* with a slash between them */
    struct strvec cut_names;
};

#define AUTO_SUM AUTO(dump_sum_release) struct dump_sum

bool dump_sum_add(struct dump_sum *sum, const struct dump_file *dump, struct costs *costs, struct error *err);
void dump_sum_release(struct dump_sum *sum);

bool reading_wants_lines(const struct dump_reading *reading);
/* The blocks become partial. A run that gives only lines leaves the figures of other runs undoubted. */
void reading_doubt(const struct dump_reading *reading, const char *format, ...) PRINTF_LIKE(2);
void reading_note_cuts(const struct dump_reading *reading, const struct dump_sum *sum);
/* `calls` is how many launches the sum holds; the measures are their mean. */
struct launch *reading_add_launch(const struct dump_reading *reading, struct kernel *kernel, long index,
                                  const struct dump_sum *sum, unsigned events, long calls);
/* Gives the kernel the functions, lines and advice of all its launches. */
void reading_add_costs(const struct dump_reading *reading, struct kernel *kernel, const struct costs *costs);

/* chosen.c: the kernels that discovery chose. */
bool read_chosen(const struct dump_reading *reading, struct error *err);
/* labelled.c: a user's own dumps of functions and regions. */
bool has_labelled_launches(const dump_set *dumps);
bool read_all_labelled(const struct dump_reading *reading, struct error *err);
/* program.c: the whole program as one kernel. */
bool read_program(const struct dump_reading *reading, struct error *err);

/* advice.c: sets the kernel's verdict and leads from the costs of its launches. */
void callgrind_advise(struct profile *profile, struct kernel *kernel, const struct costs *costs);

/* detail.c. `path` is the run's folder, `key` the names of the launch's dumps with a slash between them, `data` the
 * `launch_origin`, and `number` whether the source lines are to be read. */
bool callgrind_load_detail(const struct detail_source *source, struct detail *out, struct error *err);
