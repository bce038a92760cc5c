#include "store/device_lock.h"

#include "base/text.h"
#include "base/tree.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool device_lock_acquire(device_locks *locks, const char *family, const char *devices, struct error *err)
{
    AUTO_STRVEC words = {0};
    AUTO_STRVEC numbers = {0};
    strvec_split(&words, devices ? devices : "", ", ");
    bool known = words.count > 0;
    VECTOR_EACH (word, &words) {
        long number = -1;
        known = known && text_to_long(*word, &number) && number >= 0;
        AUTO_FREE char *plain = xasprintf("%ld", number);
        strvec_push_unique(&numbers, plain);
    }
    /* One order for everybody rules out deadlock. */
    strvec_sort(&numbers);
    if (!tree_create(device_lock_folder(), err) ||
        !acquire_one(locks, family, "all", known ? LOCK_MODE_SHARED : LOCK_MODE_EXCLUSIVE, "the devices", err))
        return false;
    for (size_t i = 0; known && i < numbers.count; i++) {
        AUTO_FREE char *subject = xasprintf("device %s", numbers.items[i]);
        if (!acquire_one(locks, family, numbers.items[i], LOCK_MODE_EXCLUSIVE, subject, err))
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
