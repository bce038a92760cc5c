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
    struct strvec contents; /* of the files that were read, which their records point into */
    VECTOR(struct record) list;
};

#define AUTO_KEY_VALUES AUTO(records_release) struct records

/* The value of the record that opens a section, and the unparsed text of the others. */
struct record_section {
    const char *name;
    char *text;
};

typedef VECTOR(struct record_section) record_section_list;

bool records_read(const char *path, struct records *out, struct error *err);
/* For a file in which each record with `key` opens a section. `out` gets the records before the first, and owns the
 * text of all. */
bool records_read_sections(const char *path, const char *key, struct records *out, record_section_list *sections,
                           struct error *err);
/* Appends the records of a section's text, which is changed and must outlive them. */
void records_parse(char *text, struct records *out);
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
