/* Archive files, through libarchive. Nothing here knows what a collection is. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* Of those that can be read. Ends with NULL. */
extern const char *const archive_suffixes[];

/* Whether macOS added it to hold file attributes. Such entries are not unpacked. */
bool archive_is_debris(const char *path);
/* By its suffix or, failing that, its first entry. A compressed file that holds no tar is not one. */
bool archive_recognise(const char *path);

/* Unpacks into `folder`, which must be new and private, such as one from `scratch_new`. *root, which the caller
 * frees, is the archive's only top folder, or `folder` if it has no such thing. Symbolic links, devices and paths that
 * lead outside are refused, and so is an archive past these limits. */
bool archive_unpack(const char *path, const char *folder, char **root, struct error *err);

enum {
    ARCHIVE_LIMIT_ENTRIES = 2000000,
    ARCHIVE_LIMIT_DEPTH = 64,
    ARCHIVE_LIMIT_GIB = 256,
    ARCHIVE_LIMIT_RATIO = 1000, /* unpacked to packed size, once the former passes the next */
    ARCHIVE_RATIO_FREE_GIB = 4,
};

/* The same calls give the same bytes, whatever the user, umask, locale, time zone or clock. Every entry is dated
 * SOURCE_DATE_EPOCH, or 1980. */
struct archive_writer;

#define AUTO_ARCHIVE_WRITER AUTO(archive_writer_free) struct archive_writer

/* The suffix chooses the format. Nothing appears at `path` before the commit. Free *out even after a failure. */
bool archive_writer_open(const char *path, struct archive_writer **out, struct error *err);
/* Starts a regular file; exactly `size_bytes` must then be added. */
bool archive_writer_begin(struct archive_writer *writer, const char *name, uint64_t size_bytes, struct error *err);
bool archive_writer_add(struct archive_writer *writer, const void *bytes, size_t length, struct error *err);
bool archive_writer_commit(struct archive_writer *writer, struct error *err);
void archive_writer_free(struct archive_writer **writer);
