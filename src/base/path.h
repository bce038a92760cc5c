/* Paths. Functions that return `char *` allocate it. */
#pragma once

#include "base/memory.h"

/* An absolute `name` wins; an empty `folder` yields `name`. */
char *path_join(const char *folder, const char *name);
const char *path_name(const char *path);
char *path_parent(const char *path);
/* Absolute, starting from `base` (NULL: the working directory), with a leading `~` expanded and the links in the part
 * that exists resolved. */
char *path_resolve(const char *base, const char *path);
/* The part of `path` below `root` ("" for the root itself), or NULL if it lies elsewhere. Textual. */
const char *path_below(const char *root, const char *path);
/* Relative, not empty, and with no `..` component. */
bool path_is_contained(const char *relative);
bool path_exists(const char *path);
bool path_is_file(const char *path);
bool path_is_folder(const char *path);
/* The executable file that `name` means: itself if it has a slash, else the first on `search_path`. NULL if none.
 * Links are kept, since programs may look at the name they were called by. */
char *path_find_program(const char *name, const char *search_path);
/* This program. */
char *path_of_self(void);
