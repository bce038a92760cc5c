/* Keeps our own work off the processors while host code is timed, across build trees and users.
 *
 * Take it last, and take no other lock while holding it. */
#pragma once

#include "base/lock.h"
#include "base/strvec.h"

/* For a timed run: waits for the builds and the other timed runs, and keeps new ones waiting. */
bool host_lock_take(struct lock *lock, struct error *err);
/* For a build or other heavy work. Where no lock can be made nothing can be timed either, so it cannot fail. */
void host_lock_share(struct lock *lock);
/* For the environment of a child of the holder. If the child runs this program, that must not wait for its parent. */
void host_lock_hand_down(struct strvec *environment);
