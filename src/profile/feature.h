/* What a user can ask to see (features), where it is kept (blocks), and the presets. */
#pragma once

#include "base/error.h"

/* In the order of the collection's folders. */
enum block {
    BLOCK_DISCOVERY,
    BLOCK_DETAILS,
    BLOCK_ROOFLINE,
    BLOCK_TIMELINE,
    BLOCK_SOURCE,
    BLOCK_WARP_STALL,
    BLOCK_INSTRUCTION_TIMELINE,
    BLOCK_MEMORY_DETAIL,
    BLOCK_RAW_DATA,
    BLOCK_TIMELINE_DETAIL,
    BLOCK_KERNEL_SCALE,
    BLOCK_ONCHIP_MEMORY,
    BLOCK_COUNT
};

typedef unsigned block_set;
#define BLOCK_BIT(block) (1U << (block))
#define BLOCK_ALL (BLOCK_BIT(BLOCK_COUNT) - 1)
/* Declares `member`, each block of the set in turn. */
#define BLOCK_EACH(member, set)                                                                                        \
    for (enum block member = block_next((set), 0); (member) < BLOCK_COUNT; (member) = block_next((set), (member) + 1))

enum block_status {
    STATUS_NONE,
    STATUS_OK,
    STATUS_PARTIAL,     /* some of its data is there and sound */
    STATUS_EMPTY,       /* the pass ended well but gave nothing for it */
    STATUS_FAILED,      /* the pass failed, or what it wrote cannot be trusted */
    STATUS_UNAVAILABLE, /* this back end, chip or program cannot give it */
    STATUS_REUSED,
    STATUS_ALIASED,
    STATUS_PLANNED,
};

struct block_row {
    const char *id;
    const char *folder;
    const char *display_name;
    const char *cost; /* low, medium or high */
    long timeout_floor_seconds;
    long timeout_factor; /* times the canary's duration */
    const char *purpose;
};

struct feature_row {
    const char *name; /* NULL ends the table */
    enum block primary;
    block_set blocks;
};

struct preset_row {
    const char *name;     /* NULL ends the table */
    const char *features; /* separated by spaces */
};

extern const struct block_row block_rows[BLOCK_COUNT];
extern const struct feature_row feature_rows[];
extern const struct preset_row preset_rows[];

/* The first member from `from` on, or BLOCK_COUNT. */
enum block block_next(block_set set, unsigned from);
/* BLOCK_COUNT if there is none. */
enum block block_find(const char *id);
/* "details, roofline". The caller frees it. */
char *block_set_names(block_set set);
/* Accepts any letter case and `_` for `-`. The error lists the features. */
const struct feature_row *feature_find(const char *name, struct error *err);
const struct preset_row *preset_find(const char *name, struct error *err);

const char *status_name(enum block_status status);
/* STATUS_NONE for NULL or an unknown name. */
enum block_status status_find(const char *name);
bool status_is_usable(enum block_status status);
