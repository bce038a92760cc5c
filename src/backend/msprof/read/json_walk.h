/* Walking the profiler's JSON. A value of an unexpected type is passed over, since releases differ. */
#pragma once

#include "base/arena.h"
#include "format/json_scan.h"

/* Enters the next value if it is of this kind, JSON_TOKEN_OBJECT or JSON_TOKEN_ARRAY. */
bool scan_enter(struct json_scan *scan, enum json_token kind);
/* Inside an object: enters its next member that has this key and kind. False at the object's end. */
bool scan_enter_member(struct json_scan *scan, const char *key, enum json_token kind);
/* Inside an array: enters its next object. False at the array's end. */
bool scan_next_object(struct json_scan *scan);
/* The next value as a number, or the sum of an array. NAN for no value, which the profiler also writes as -1. */
double scan_figure(struct json_scan *scan);
/* The next string or number as text, valid until the next token; "" for anything else. */
const char *scan_text(struct json_scan *scan);

/* Inside an object: moves to its next key, whose value the caller must then read or skip. */
static inline bool scan_next_key(struct json_scan *scan)
{
    return json_scan_next(scan) == JSON_TOKEN_KEY;
}

/* A small document, held whole. Every function accepts NULL for a node. */
struct json_node {
    const char *key;  /* NULL in an array */
    const char *text; /* of a string or number; else NULL */
    bool is_number;
    struct json_node *first;
    struct json_node *next;
};

/* Declares `child`, each member of an object or array in turn. */
#define NODE_EACH(child, parent)                                                                                       \
    for (const struct json_node *(child) = node_first(parent); (child); (child) = (child)->next)

/* Reads the next value. The scan says whether it was valid. */
const struct json_node *node_read(struct json_scan *scan, struct arena *arena);
const struct json_node *node_first(const struct json_node *parent);
const struct json_node *node_at(const struct json_node *parent, size_t index);
const struct json_node *node_get(const struct json_node *object, const char *key);
size_t node_count(const struct json_node *parent);
/* NULL if it is absent or empty. */
const char *node_text(const struct json_node *node);
/* As `scan_figure`, for a scalar. */
double node_figure(const struct json_node *node);
