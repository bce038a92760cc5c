/* Private places to run a program from. Each `folder` is ours, and is emptied when it is out of date. */
#pragma once

#include "cmake_tree/product.h"

/* Installs the product below `folder`, unless that is up to date, and points the product there. `directory` is the
 * case's binary directory, relative to the tree's root; `component` may be NULL. */
bool stage_install(struct product *product, const char *folder, const char *directory, const char *component,
                   struct error *err);
/* Copies the program alone into `folder`, and points the product there, so that `stage_mirror` can put files beside it
 * without writing into its build tree. */
bool stage_copy(struct product *product, const char *folder, struct error *err);
/* Links what `from` has into the folder of the staged `program`, except names that are taken. A program that looks
 * beside itself then finds what it would find in `from`. */
bool stage_mirror(const char *from, const char *program, struct error *err);
/* Copies the program and its libraries into `folder` with their DWARF hidden, unless that is done already. The caller
 * frees *program. */
bool stage_without_dwarf(const struct product *product, const char *folder, char **program, struct error *err);
