#include "store/hash_cache.h"

#include "base/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define NS_PER_SECOND INT64_C(1000000000)

enum {
    CACHE_LIMIT_BYTES = 256 << 20,
    SMALL_FILE_BYTES = 16 << 10,
    WORTH_WAITING_BYTES = 8 << 20,
    LONGEST_TICK_NS = 11 * 1000 * 1000
};

struct stored_entry {
    struct file_stamp stamp;
    char hex[64];
};

static int64_t to_ns(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec);
}

static struct file_stamp stamp_of(const struct stat *status)
{
    return (struct file_stamp){status->st_dev, status->st_ino, (uint64_t)status->st_size, to_ns(status->st_mtim),
                               to_ns(status->st_ctim)};
}

bool file_stamp_read(const char *path, struct file_stamp *out)
{
    struct stat status;
    *out = (struct file_stamp){0};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    *out = stamp_of(&status);
    return true;
}

static struct cached_hash *entry_for(struct hash_cache *cache, const struct file_stamp *stamp)
{
    size_t index = intern_add(&cache->stamps, stamp, sizeof(*stamp));
    return index == cache->hashes.count ? VECTOR_PUSH(&cache->hashes) : &cache->hashes.items[index];
}

void hash_cache_load(struct hash_cache *cache, const char *path)
{
    AUTO_STRBUF content = {0};
    struct error ignored;
    struct stored_entry stored;
    if (!file_read(path, CACHE_LIMIT_BYTES, &content, &ignored) || content.length % sizeof(stored))
        return;
    for (size_t at = 0; at < content.length; at += sizeof(stored)) {
        struct digest digest = {""};
        memcpy(&stored, content.data + at, sizeof(stored));
        memcpy(digest.hex, stored.hex, sizeof(stored.hex));
        if (strspn(digest.hex, "0123456789abcdef") == sizeof(stored.hex))
            entry_for(cache, &stored.stamp)->digest = digest;
    }
}

void hash_cache_save(struct hash_cache *cache, const char *path)
{
    AUTO_WRITER writer = {0};
    struct error ignored;
    if (!cache->grown || !file_writer_open(&writer, path, 0644, &ignored))
        return;
    for (size_t i = 0; i < cache->hashes.count; i++) {
        struct stored_entry stored;
        memcpy(&stored.stamp, cache->stamps.keys.items[i].bytes, sizeof(stored.stamp));
        memcpy(stored.hex, cache->hashes.items[i].digest.hex, sizeof(stored.hex));
        if (cache->hashes.items[i].used)
            fwrite(&stored, sizeof(stored), 1, writer.stream);
    }
    cache->grown = !file_writer_commit(&writer, &ignored);
}

/* A second write in the same clock tick as the last would leave the stamp as it is, so a stamp can stand for content
 * only once that tick is over. Whole-second stamps betray a file system with coarse ticks. */
static bool has_settled(int64_t time_ns)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return to_ns(now) - (time_ns % NS_PER_SECOND ? 0 : 2 * NS_PER_SECOND) > time_ns;
}

static bool hash_stamped(struct hash_cache *cache, const char *path, bool with_ctime, struct digest *out,
                         struct error *err)
{
    struct file_stamp stamp;
    if (!file_stamp_read(path, &stamp))
        return hash_file(path, out, err);
    int64_t last_write_ns = with_ctime ? stamp.changed_ns : stamp.modified_ns;
    stamp.changed_ns = with_ctime ? stamp.changed_ns : 0;

    size_t index = intern_find(&cache->stamps, &stamp, sizeof(stamp));
    if (index != INTERN_ABSENT) {
        cache->hashes.items[index].used = true;
        *out = cache->hashes.items[index].digest;
        return true;
    }
    if (stamp.size_bytes >= WORTH_WAITING_BYTES && !has_settled(last_write_ns))
        nanosleep(&(struct timespec){0, LONGEST_TICK_NS}, NULL);
    bool settled = has_settled(last_write_ns);
    if (!hash_file(path, out, err))
        return false;
    if (settled) {
        *entry_for(cache, &stamp) = (struct cached_hash){*out, true};
        cache->grown = true;
    }
    return true;
}

bool hash_cache_file(struct hash_cache *cache, const char *path, struct digest *out, struct error *err)
{
    return hash_stamped(cache, path, true, out, err);
}

bool hash_small_file(int folder, const char *path, struct digest *out, uint64_t *size_bytes, struct error *err)
{
    AUTO_CLOSE int descriptor = file_open_in(folder, path, size_bytes, err);
    char content[SMALL_FILE_BYTES];
    bool is_read = descriptor >= 0 && *size_bytes < sizeof(content) &&
                   read(descriptor, content, sizeof(content)) == (ssize_t)*size_bytes;
    *out = is_read ? hash_bytes(content, *size_bytes) : (struct digest){""};
    return descriptor >= 0;
}

bool hash_cache_own_file(struct hash_cache *cache, const char *path, struct digest *out, struct error *err)
{
    uint64_t size_bytes = 0;
    return hash_small_file(AT_FDCWD, path, out, &size_bytes, err) &&
           (*out->hex || hash_stamped(cache, path, false, out, err));
}

void hash_cache_release(struct hash_cache *cache)
{
    intern_release(&cache->stamps);
    free(cache->hashes.items);
    *cache = (struct hash_cache){0};
}
