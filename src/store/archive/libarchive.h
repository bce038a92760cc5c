/* libarchive's functions, loaded on first use. With libxml2 and ICU, which it brings along, it takes longer to load
 * than everything else that the program needs, and most runs touch no archive. */
#pragma once

#include "base/shared_library.h"

#include <archive.h>
#include <archive_entry.h>

// clang-format off
#define LIBARCHIVE_FUNCTIONS(ROW) \
    ROW(entry_copy_pathname) \
    ROW(entry_filetype) \
    ROW(entry_free) \
    ROW(entry_hardlink) \
    ROW(entry_new) \
    ROW(entry_pathname) \
    ROW(entry_set_mode) \
    ROW(entry_set_mtime) \
    ROW(entry_set_size) \
    ROW(entry_size) \
    ROW(error_string) \
    ROW(read_data) \
    ROW(read_free) \
    ROW(read_new) \
    ROW(read_next_header) \
    ROW(read_open_fd) \
    ROW(read_support_filter_bzip2) \
    ROW(read_support_filter_gzip) \
    ROW(read_support_filter_xz) \
    ROW(read_support_filter_zstd) \
    ROW(read_support_format_tar) \
    ROW(read_support_format_zip) \
    ROW(write_add_filter_gzip) \
    ROW(write_add_filter_none) \
    ROW(write_add_filter_zstd) \
    ROW(write_close) \
    ROW(write_data) \
    ROW(write_free) \
    ROW(write_header) \
    ROW(write_new) \
    ROW(write_open) \
    ROW(write_set_bytes_in_last_block) \
    ROW(write_set_bytes_per_block) \
    ROW(write_set_format_gnutar) \
    ROW(write_set_format_zip) \
    ROW(write_set_options)
// clang-format on

#define LIBARCHIVE_FIELD(name) LIBRARY_FIELD(archive_##name, name)

struct libarchive {
    LIBARCHIVE_FUNCTIONS(LIBARCHIVE_FIELD)
};

/* Usable once `libarchive_load` has succeeded. */
extern struct libarchive libarchive;

bool libarchive_load(struct error *err);
