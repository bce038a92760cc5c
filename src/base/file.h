/* Whole files. Everything is written beside its destination and renamed into place. */
#pragma once

#include "base/error.h"
#include "base/strbuf.h"

#include <stdint.h>

/* What an unfinished `file_writer` leaves behind if the process is killed. */
#define FILE_TEMPORARY_GLOB "*.msopprof-tmp"

struct file_writer {
    FILE *stream; /* write errors need no checking until the commit */
    char *buffer; /* the stream's */
    char *path;
    char *temporary_path; /* NULL when `path` is a device or a pipe, which is written directly */
    bool durable;         /* set it to have the bytes on the disk before the rename */
};

/* Discards the file unless it was committed. */
#define AUTO_WRITER AUTO(file_writer_release) struct file_writer

/* `mode` is narrowed by the umask. */
bool file_writer_open(struct file_writer *writer, const char *path, unsigned mode, struct error *err);
/* Appends a part of the open file `source`. */
bool file_writer_copy(struct file_writer *writer, int source, uint64_t offset, uint64_t length, struct error *err);
bool file_writer_commit(struct file_writer *writer, struct error *err);
void file_writer_release(struct file_writer *writer);
/* Removes what writers of `path` left beside it when they were killed. It reads the whole folder. */
void file_remove_leftovers(const char *path);

/* Opens a regular file for reading; never blocks on a pipe. Returns -1 on failure. */
int file_open(const char *path, struct error *err);
int file_open_sized(const char *path, uint64_t *size_bytes, struct error *err);
/* `folder` is the open folder that holds `path`, which spares looking it up; or AT_FDCWD. */
int file_open_in(int folder, const char *path, uint64_t *size_bytes, struct error *err);
/* Appends the file to `out`. A file above `limit_bytes` is an error. */
bool file_read(const char *path, size_t limit_bytes, struct strbuf *out, struct error *err);
bool file_read_descriptor(int descriptor, const char *name, size_t limit_bytes, struct strbuf *out, struct error *err);
bool file_write(const char *path, const void *bytes, size_t length, struct error *err);
/* Keeps the modification time. */
bool file_copy(const char *from, const char *to, struct error *err);
/* Makes `to` a hard link to `from`, or a copy where there are none, replacing it atomically. */
bool file_link(const char *from, const char *to, struct error *err);
/* The last `line_count` non-blank lines, from at most the last 64 KiB, with secrets removed; "" if unreadable. */
char *file_tail(const char *path, size_t line_count);
