/* Which devices a job may use, and which physical ones those are.
 *
 * A scheduler or a user confines a job with the back end's device variable, its *mask*. A choice of devices only ever
 * narrows the mask that we inherited. */
#pragma once

#include "collect/request.h"

/* Whether the variable is the back end's mask, or an inner one. */
bool devices_is_mask(const struct backend *backend, const char *variable);
/* Whether we inherited a mask. */
bool devices_are_given(const struct backend *backend);
/* Sets the mask in `environment` from --device, or else from what the case put there, and removes any inner mask. Fails
 * for a device that the job was not given. */
bool devices_confine(const struct request *request, struct strvec *environment, struct error *err);
/* Appends the devices that `environment` reaches, by the names that other jobs on this machine have for them. It
 * appends none if they may be any. */
void devices_list_physical(const struct backend *backend, const struct strvec *environment, struct strvec *out);
