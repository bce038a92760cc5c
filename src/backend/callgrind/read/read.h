/* From a run's dumps to the profile. */
#pragma once

#include "backend/backend.h"
#include "backend/callgrind/read/dump.h"
#include "backend/callgrind/read/dump_set.h"

#define COUNTER_BLOCKS (BLOCK_BIT(BLOCK_DETAILS) | BLOCK_BIT(BLOCK_MEMORY_DETAIL) | BLOCK_BIT(BLOCK_RAW_DATA))

/* Why a feature is missing. */
#define GAP_NO_DEVICE "callgrind counts a host program's instructions; it measures no time and no device"
#define GAP_NO_CACHES "no caches were simulated; run callgrind with --cache-sim=yes"
#define GAP_NO_LINES "the code that ran has no line tables; build it with -g"

extern const char *const callgrind_absent_features[];

struct read_report {
    bool cut;           /* a dump does not reach its end */
    bool has_own_lines; /* the user's own code has source lines, or none of it ran */
    bool lost_launches; /* a kernel that was chosen has no launch */
};

/* profile.c. `dumps` are those at `native->path`. */
bool callgrind_read_dumps(const struct native *native, const dump_set *dumps, struct profile *profile,
                          struct read_report *report, struct error *err);
bool callgrind_read(const struct native *native, struct profile *profile, struct error *err);

/* advice.c: sets the kernel's verdict and advice from the costs of its launches. */
void callgrind_advise(struct profile *profile, struct kernel *kernel, const struct costs *costs);

/* detail.c. `path` is the run's folder, `key` the names of the launch's dumps with a slash between them, `data` the
 * `dump_header` of the first, and `number` whether the source lines are to be read. */
bool callgrind_load_detail(const struct detail_source *source, struct detail *out, struct error *err);
