#include "store/device_lock.h"

#include "base/text.h"
#include "base/tree.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_DEVICES = 32, NUMBER_LIMIT_DIGITS = 5, UUID_LIMIT_BYTES = 100 };

const char *device_lock_folder(void)
{
    const char *chosen = getenv("MSOPPROF_LOCK_DIR");
    if (chosen && *chosen)
        return chosen;
    /* Every user must reach the same answer, so neither root's rights nor TMPDIR may count. */
    struct stat status;
    bool open_to_all = stat("/run/lock", &status) == 0 && (status.st_mode & S_IWOTH) && access("/run/lock", W_OK) == 0;
    return open_to_all ? "/run/lock" : "/tmp";
}

static bool acquire_one(device_locks *locks, const char *family, const char *device, enum lock_mode mode,
                        const char *subject, struct error *err)
{
    AUTO_FREE char *path = xasprintf("%s/msopprof-%s-%s.lock", device_lock_folder(), family, device);
    return lock_acquire(VECTOR_PUSH(locks), path, mode, subject, err) ||
           fail_within(err, "set MSOPPROF_LOCK_DIR to a folder that all users of the device can write");
}

bool device_is_name(const char *text)
{
    static const char *const uuids[] = {"GPU-?*", "MIG-?*", NULL};
    size_t length = strlen(text);
    if (text_matches_any(text, uuids))
        return length <= UUID_LIMIT_BYTES && !strpbrk(text, ",; \t\n");
    return length && length <= NUMBER_LIMIT_DIGITS && strspn(text, "0123456789") == length;
}

/* As a part of a file's name, and the same however the device is spelt. */
static char *lock_name(const char *device)
{
    long number = 0;
    char *name = text_to_long(device, &number) ? xasprintf("%ld", number) : text_fold_name(device, '-');
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '-';
    return name;
}

bool device_lock_acquire(device_locks *locks, const char *family, const struct strvec *devices, struct error *err)
{
    AUTO_STRVEC own = {0};
    AUTO_STRVEC names = {0};
    bool known = devices->count > 0;
    VECTOR_EACH (device, devices) {
        AUTO_FREE char *name = lock_name(*device);
        known = known && device_is_name(*device);
        strvec_push(&own, name);
        strvec_push_unique(&names, name);
        /* A UUID may be any of the numbers, so it keeps their users out. Other UUIDs share those locks. */
        for (int number = 0; !isdigit((unsigned char)*name) && number < MOST_DEVICES; number++) {
            AUTO_FREE char *alias = xasprintf("%d", number);
            strvec_push_unique(&names, alias);
        }
    }
    /* One order for everybody rules out deadlock. */
    strvec_sort(&names);
    if (!tree_create(device_lock_folder(), err) ||
        !acquire_one(locks, family, "all", known ? LOCK_MODE_SHARED : LOCK_MODE_EXCLUSIVE, "the devices", err))
        return false;
    for (size_t i = 0; known && i < names.count; i++) {
        AUTO_FREE char *subject = xasprintf("device %s", names.items[i]);
        enum lock_mode mode = strvec_contains(&own, names.items[i]) ? LOCK_MODE_EXCLUSIVE : LOCK_MODE_SHARED;
        if (!acquire_one(locks, family, names.items[i], mode, subject, err))
            return false;
    }
    return true;
}

void device_lock_release(device_locks *locks)
{
    VECTOR_EACH (lock, locks)
        lock_release(lock);
    free(locks->items);
    *locks = (device_locks){0};
}
