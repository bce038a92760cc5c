/* Nested build trees: the project configured again, with its parent's cache and one difference.
 *
 * Cases that ask for the same difference share a tree. It is configured when its parent was, in the same environment,
 * and locked while it is configured or built. It starts again from nothing after a kill, a move or a change of
 * compiler. cmake/NestedTree.cmake is the other half. */
#pragma once

#include "cmake_tree/provenance.h"

#define NESTED_CONFIGURE_LOG "configure.log"

struct nested_spec {
    const struct strvec *variables; /* NAME=VALUE */
    bool with_lines;
    const char *name; /* optional: of a tree that is not shared, and takes one set of variables after another */
};

struct nested_tree {
    char *root;
    const char *source_root;
    struct strvec variables;
    bool with_lines;
    bool configured;        /* checked by this process */
    struct strvec built;    /* by this process */
    struct error failure;   /* of the configuration: other cases need not wait for it again */
    struct build_tree tree; /* set by `nested_open` */
};

/* The trees that this process has asked for. Set the first two; the rest starts zeroed. */
struct nested_set {
    const struct build_tree *parent;
    struct provenance_memory *memory;
    VECTOR(struct nested_tree *) trees;
};

/* Touches no file. The set owns the tree. */
struct nested_tree *nested_find(struct nested_set *set, const struct nested_spec *spec);
/* Reads the tree's description, as the last configuration left it. */
bool nested_open(const struct nested_set *set, struct nested_tree *nested, struct error *err);
/* Configures it if need be, and opens it. This and `nested_build` undo what the tree writes into the sources. That is a
 * warning, or for a tree with variables a failure: it would be built from the user's version of those files. */
bool nested_configure(const struct nested_set *set, struct nested_tree *nested, struct error *err);
/* Builds those of `targets` that the tree has. It must have been configured. */
bool nested_build(const struct nested_set *set, struct nested_tree *nested, const struct strvec *targets,
                  const char *log_path, struct error *err);
/* The NAME of NAME=VALUE or NAME:TYPE=VALUE. The caller frees it. */
char *nested_variable_name(const char *variable);
void nested_set_release(struct nested_set *set);
