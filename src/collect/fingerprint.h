/* The one way to tell whether something that was done still holds: a digest of the texts and files it depended on.
 * Measurements count a file by its content. Build steps, which are cheap to repeat, count it by when it was written. */
#pragma once

#include "base/strvec.h"
#include "store/hash_cache.h"

/* `texts` may be NULL. Two lists never run together. */
void fingerprint_add_texts(struct hasher *hasher, const struct strvec *texts);
/* The content of a file, or that there is no such file. */
bool fingerprint_add_content(struct hasher *hasher, struct hash_cache *hashes, const char *path, struct error *err);
/* For a library of the distribution: its build id, size and modification time, which its package keeps on every
 * machine. With no build id, its content. */
bool fingerprint_add_installed(struct hasher *hasher, struct hash_cache *hashes, const char *path, struct error *err);
/* The name, size and modification time of a file, or of each file in a folder. Machines that share it agree. */
void fingerprint_add_write_time(struct hasher *hasher, const char *path);
struct digest fingerprint_of_write_times(const struct strvec *paths);
/* Changes with anything that is done to the file, whatever times it is given. It holds on this machine only. */
void fingerprint_add_stamp(struct hasher *hasher, const char *path);

/* For a file that marks a step as done. */
bool fingerprint_is_saved(const char *path, const struct digest *fingerprint);
bool fingerprint_save(const char *path, const struct digest *fingerprint, struct error *err);
