/* One profiler per device, across build trees and users. */
#pragma once

#include "base/lock.h"

typedef VECTOR(struct lock) device_locks;

/* `family` names the kind of device. `devices` is a list such as "0,2"; NULL, or anything else, locks them all. */
bool device_lock_acquire(device_locks *locks, const char *family, const char *devices, struct error *err);
void device_lock_release(device_locks *locks);
/* MSOPPROF_LOCK_DIR, else /run/lock, else /tmp. */
const char *device_lock_folder(void);
