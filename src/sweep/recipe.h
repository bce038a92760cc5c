/* A recipe says how to measure a point, as records, so that another process can be given it. In a sweep's own recipe
 * @NAME@ stands for a value, and @@NAME@ for the text "@NAME@".
 *
 * A key that starts with two dashes is a flag of `collect`. The keys in capitals are the keywords ENVIRONMENT, SETUP,
 * VERIFY, PASS_REGEX, ARCHIVE, DEFINITIONS and VARIANT, as in a case file. */
#pragma once

#include "cmake_tree/records.h"
#include "collect/request.h"
#include "sweep/space.h"

#define RECIPE_FLAG "flag"           /* one that takes no value */
#define RECIPE_HOME "home"           /* a folder in which relative paths are looked for */
#define RECIPE_LIBRARIES "libraries" /* a folder of them */
#define RECIPE_MODULE "module"
#define RECIPE_SOURCE_ROOT "source_root"
#define RECIPE_BUILD_ROOT "build_root"

/* Adds the flags that differ from their defaults, but for those that a sweep decides for each point. */
void recipe_add_request(struct records *recipe, const struct request *request);
void recipe_list_flags(const struct records *recipe, struct strvec *out);
/* Appends the name of each @NAME@. */
void recipe_list_names(const struct records *recipe, struct strvec *out);
/* Refuses an unknown @NAME@, and a parameter that nothing uses. It also takes the records of a case file. */
bool recipe_check(const struct records *recipe, const struct space *space, struct error *err);
/* Adds the recipe's records to `out` with the point's values in them. */
void recipe_fill(const struct records *recipe, const struct space *space, struct point point, struct records *out);
