/* The native files that a manifest or a record lists, by path. A launch has a dozen of them, so they are written as
 * they are held, and never become a JSON value. */
#pragma once

#include "store/record.h"

struct file_writer;

/* It borrows the files. */
typedef VECTOR(const struct native_file *) file_table;

#define AUTO_FILE_TABLE AUTO(file_table_release) file_table

/* The table stays sorted, and holds each path once. */
void file_table_add(file_table *table, const native_file_list *files);
/* Writes `document`, an object, with the table as its member "files". */
bool file_table_write(struct file_writer *writer, json_t *document, const file_table *table, struct error *err);
void file_table_release(file_table *table);
