/* Nested build trees: the project configured again, with its parent's cache and one difference.
 *
 * Cases that ask for the same difference share a tree. It is configured when its parent was, and locked while it is
 * configured or built. cmake/NestedTree.cmake is the other half. */
#pragma once

#include "cmake_tree/build_tree.h"

struct nested_spec {
    const struct strvec *variables; /* NAME=VALUE */
    bool with_lines;
};

struct nested_tree {
    char *root;
    struct strvec options;  /* for cmake */
    bool configured;        /* checked by this process */
    struct strvec built;    /* by this process */
    struct error failure;   /* of the configuration: other cases need not wait for it again */
    struct build_tree tree; /* set by `nested_open` */
};

/* The trees that this process has asked for. Set `parent`; the rest starts zeroed. */
struct nested_set {
    const struct build_tree *parent;
    VECTOR(struct nested_tree *) trees;
};

/* Touches no file. The set owns the tree. */
struct nested_tree *nested_find(struct nested_set *set, const struct nested_spec *spec);
/* Reads the tree's description, as the last configuration left it. */
bool nested_open(const struct nested_set *set, struct nested_tree *nested, struct error *err);
/* Configures it if need be, and opens it. */
bool nested_configure(const struct nested_set *set, struct nested_tree *nested, struct error *err);
/* Builds those of `targets` that the tree has. It must have been configured. */
bool nested_build(struct nested_tree *nested, const struct strvec *targets, const char *log_path, struct error *err);
void nested_set_release(struct nested_set *set);
