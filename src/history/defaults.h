/* The defaults that a project's option() and set(... CACHE) calls give its cache variables.
 *
 * A cache does not say which of its values a user chose. One that equals its default is taken to be the commit's, and
 * any other the user's. The calls are read as text, so a default that is computed is not known. */
#pragma once

#include "cmake_tree/project.h"
#include "history/git.h"

/* Lists of NAME=VALUE, sorted, in which a name may repeat. A zeroed one is empty. */
struct defaults {
    struct strvec plain;
    struct strvec forced; /* these hide the plain ones of their name */
};

#define AUTO_DEFAULTS AUTO(defaults_release) struct defaults

/* Adds those of CMake code. */
void defaults_parse(const char *text, struct defaults *out);
/* Adds those of the CMake files among `files`, which start from `top`. */
void defaults_read(const char *top, const struct strvec *files, struct defaults *out);
void defaults_release(struct defaults *defaults);

/* Sets the project's `choices`. `tracked` is as git_list_files gives it. */
bool defaults_find_choices(const char *top, const struct strvec *tracked, struct project *project, struct error *err);
/* For the variables of `cache` whose defaults differ, appends a sentence to `changes`; and the name to `left_to_them`,
 * if the cache only holds our default. */
void defaults_compare(const struct defaults *ours, const struct defaults *theirs, const struct strvec *cache,
                      struct strvec *left_to_them, struct strvec *changes);
