/* Remembers file hashes by device, inode, size, mtime and ctime, as git's index does. A zeroed cache is empty.
 * One thread may use it at a time. */
#pragma once

#include "base/hash.h"
#include "base/intern.h"

struct file_stamp {
    uint64_t device;
    uint64_t inode;
    uint64_t size_bytes;
    int64_t modified_ns;
    int64_t changed_ns;
};

struct cached_hash {
    struct digest digest;
    bool used;
};

struct hash_cache {
    struct intern stamps;
    VECTOR(struct cached_hash) hashes;
    bool grown;
};

/* Follows links. Zeroed, and false, if there is no such regular file. */
bool file_stamp_read(const char *path, struct file_stamp *out);

/* A missing or damaged cache file counts as empty. */
void hash_cache_load(struct hash_cache *cache, const char *path);
/* Keeps only the entries that were used. Failing to save costs time, not correctness, so it is no error. */
void hash_cache_save(struct hash_cache *cache, const char *path);
bool hash_cache_file(struct hash_cache *cache, const char *path, struct digest *out, struct error *err);
/* Small files, a dozen to a launch, are read every time: that costs little more than a `stat`, and keeps them out of
 * the cache. A larger one gives its size, and the digest "". `folder` is as for `file_open_in`. */
bool hash_small_file(int folder, const char *path, struct digest *out, uint64_t *size_bytes, struct error *err);
/* For a file that we wrote and may link under more names, which moves its ctime. */
bool hash_cache_own_file(struct hash_cache *cache, const char *path, struct digest *out, struct error *err);
void hash_cache_release(struct hash_cache *cache);
