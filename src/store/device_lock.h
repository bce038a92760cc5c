/* One profiler per device, across build trees and users. */
#pragma once

#include "base/lock.h"
#include "base/strvec.h"

typedef VECTOR(struct lock) device_locks;

/* Whether it is a device's number or UUID. */
bool device_is_name(const char *text);
/* `family` names the kind of device. An empty list, or one with anything but such names, locks them all. */
bool device_lock_acquire(device_locks *locks, const char *family, const struct strvec *devices, struct error *err);
void device_lock_release(device_locks *locks);
/* MSOPPROF_LOCK_DIR, else /run/lock, else /tmp. */
const char *device_lock_folder(void);
