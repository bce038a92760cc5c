/* Advisory file locks. The kernel drops one when its holder dies, and not before the holder's children are gone. */
#pragma once

#include "base/error.h"

/* A zeroed one is not held. */
struct lock {
    int descriptor;
    bool held;
};

enum lock_mode { LOCK_MODE_EXCLUSIVE, LOCK_MODE_SHARED };

#define AUTO_LOCK AUTO(lock_release) struct lock

/* Creates the file if needed, so that any user can lock it. If it must wait, it says that it waits for `subject`
 * ("device 0") and who has it. Lock files are never removed: that would let two processes hold one name. */
bool lock_acquire(struct lock *lock, const char *path, enum lock_mode mode, const char *subject, struct error *err);
void lock_release(struct lock *lock);
