/* A case's program as one build tree makes it. */
#pragma once

#include "cmake_tree/compile.h"

/* A zeroed one is empty. It borrows the tree. */
struct product {
    struct build_tree *tree;
    const struct build_target *target; /* NULL for a program that the project does not build */
    target_list closure;
    unit_list units;
    struct strvec binaries; /* the closure's executables, shared libraries and modules that are built */

    /* How to run it; staging changes these. */
    char *program;
    struct strvec library_folders;
    struct strvec installed_sources; /* the files and folders that were staged and are not targets */
};

#define AUTO_PRODUCT AUTO(product_release) struct product

/* `target` may be NULL; `program` stays NULL unless the tree builds it. */
void product_init(struct product *product, struct build_tree *tree, const char *target, const struct strvec *needs);
/* The same without the `units`, for which all the tree's compile commands must be read. */
void product_locate(struct product *product, struct build_tree *tree, const char *target, const struct strvec *needs);
/* A copy of `text` that names the files of `to` wherever it named those of the same targets in `from`. */
char *product_translate(const struct product *from, const struct product *to, const char *text);
void product_release(struct product *product);
