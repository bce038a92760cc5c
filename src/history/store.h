/* A history on disk. Each file is named by its content and never changed, so two histories merge by copying.
 *
 *   points/3f/3fa2...-ID.json   the figures that one run gave for one commit; all that a chart needs
 *   summaries/9c/9c41....json   one result in the form of a baseline, for what moved at a step; shared while unchanged
 */
#pragma once

#include "cmake_tree/build_tree.h"
#include "profile/profile.h"

#define HISTORY_SCHEMA "msopprof-history/v1"
#define HISTORY_POINTS "points"

enum { HISTORY_ID_DIGITS = 24 };

/* What a file says of its commit, so that a history can be read where git does not know it. */
struct history_origin {
    const char *commit;
    const char *subject;
    long committed; /* seconds since 1970 */
    long depth;     /* how many commits it contains */
    double recorded;
    bool uncommitted; /* the work tree had changes on top of it */
};

/* One result of one case: the total of its main metric. */
struct history_point {
    const struct history_origin *origin;
    const char *name;
    const char *conditions; /* see conditions.h */
    const char *metric;
    const char *unit;
    const char *summary; /* its id */
    struct spread spread;
    long repeats;
    bool exact;
};

/* A zeroed one is empty. Equal names, conditions, metrics and units are the same pointer. */
struct history {
    char *folder;
    VECTOR(struct history_point) points; /* in no set order */
    struct intern texts;
    struct arena arena;
};

#define AUTO_HISTORY AUTO(history_release) struct history

/* MSOPPROF_HISTORY, from the top source folder, or else the default. The caller frees it. */
char *history_folder_of(const struct build_tree *tree);
/* Reads the points of the cases that match `glob`, which may be NULL. A missing folder is an empty history. A file that
 * is damaged, or of a newer version, is named in a warning and passed over. */
void history_read(const char *folder, const char *glob, struct history *out);
/* Appends one file's points, or none of them. */
bool history_read_file(const char *path, const char *glob, struct history *history, struct error *err);
/* The point that speaks for a commit, of those with no uncommitted work; or NULL. */
const struct history_point *history_find(const struct history *history, const char *commit, const char *name,
                                         const char *conditions);
/* Of two for one commit, whether `point` is the one to show: it has more repeats, or else is newer. */
bool history_point_outranks(const struct history_point *point, const struct history_point *other);
/* Fails if the point's summary is missing or damaged. With a NULL `out` it is only checked. */
bool history_open_summary(const char *folder, const struct history_point *point, struct profile **out,
                          struct error *err);
void history_release(struct history *history);

/* Keeps the summary, and appends to `points` what a file says of it. `profile` must be sound and have a total. */
bool history_add_point(const char *folder, const char *name, const char *conditions, const struct profile *profile,
                       const char *summary, json_t *points, struct error *err);
/* Where those points belong. If the file exists, they are there already. The caller frees it. */
char *history_points_path(const char *folder, const struct history_origin *origin, const json_t *points);
bool history_write_points(const char *path, const struct history_origin *origin, const json_t *points,
                          struct error *err);
