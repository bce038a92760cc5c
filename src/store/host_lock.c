#include "store/host_lock.h"

#include "base/environment.h"
#include "base/text.h"
#include "base/tree.h"
#include "store/device_lock.h"

#include <stdlib.h>

#define HELD_VARIABLE "MSOPPROF_HOST_LOCK_HELD"

/* flock lets new sharers pass a waiter for ever, so everyone first goes through a queue that a timed run closes. */
static bool acquire(struct lock *lock, enum lock_mode mode, const char *subject, struct error *err)
{
    const char *folder = device_lock_folder();
    if (text_equal(getenv(HELD_VARIABLE), folder))
        return true;
    AUTO_FREE char *queue_path = xasprintf("%s/msopprof-host-queue.lock", folder);
    AUTO_FREE char *path = xasprintf("%s/msopprof-host.lock", folder);
    AUTO_LOCK queue = {0};
    return tree_create(folder, err) && lock_acquire(&queue, queue_path, mode, "a turn after a timed run", err) &&
           lock_acquire(lock, path, mode, subject, err);
}

bool host_lock_take(struct lock *lock, struct error *err)
{
    return acquire(lock, LOCK_MODE_EXCLUSIVE, "a quiet machine", err) ||
           fail_within(err, "set MSOPPROF_LOCK_DIR to a folder that all users of the machine can write");
}

void host_lock_share(struct lock *lock)
{
    struct error ignored;
    acquire(lock, LOCK_MODE_SHARED, "the end of a timed run", &ignored);
}

void host_lock_hand_down(struct strvec *environment)
{
    environment_set(environment, HELD_VARIABLE, device_lock_folder());
}
