/* Finds the results at a path, however people have passed them on: in folders of folders, in archives, and in an
 * archive of archives, as a CI service hands out. */
#pragma once

#include "backend/backend.h"

enum found_kind { FOUND_COLLECTION, FOUND_NATIVE, FOUND_SUMMARY };

struct found_result {
    enum found_kind kind;
    const char *path;
    const char *name;              /* the path as the user knows it: never that of a scratch folder */
    const struct backend *backend; /* these two are of native output: see `struct native` */
    const char *found_in;
};

struct result_search {
    bool (*visit)(const struct found_result *found, void *context, struct error *err);
    /* Told of each of several results that fails, after which the search goes on. If NULL, several are an error. */
    void (*pass_over)(const char *name, const struct error *why, void *context);
    void *context;
    struct strvec *scratch_folders; /* gets the unpacked archives, for `result_search_release` */
};

bool result_search(const struct result_search *search, const struct strvec *paths, struct error *err);
void result_search_release(struct strvec *scratch_folders);
/* The length of a file's name without an archive's suffix. */
size_t result_stem_length(const char *name);
