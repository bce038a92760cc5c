/* The files in which the CMake package describes its work; cmake/Records.cmake gives their form. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/strvec.h"

struct record {
    const char *key;
    const char *value;
};

/* A zeroed one is empty. */
struct records {
    struct arena arena;
    VECTOR(struct record) list;
};

#define AUTO_KEY_VALUES AUTO(records_release) struct records

bool records_read(const char *path, struct records *out, struct error *err);
/* The first value of `key`; NULL if it is absent or empty. */
const char *records_get(const struct records *records, const char *key);
/* Appends every value of `key`. */
void records_get_all(const struct records *records, const char *key, struct strvec *out);
/* Copies both. */
void records_add(struct records *records, const char *key, const char *value);
void records_add_all(struct records *records, const char *key, const struct strvec *values);
/* For our own processes. Only its owner can read the file, since a value may be a secret. */
bool records_write(const char *path, const struct records *records, struct error *err);
void records_release(struct records *records);
