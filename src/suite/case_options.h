/* A case's keywords, as the flags of `collect`. */
#pragma once

#include "suite/programs.h"

/* Fills `request`, which `request_init` prepared, except `from_build`. `pool_device` is OPTION_UNSET, or the device to
 * use unless the case names its own or needs none. */
bool case_options_parse(const struct suite_settings *settings, const struct suite_case *which,
                        const struct programs *programs, long pool_device, struct request *request, struct error *err);
/* Appends the case's ENVIRONMENT as `product` needs it. */
void case_options_environment(const struct suite_case *which, const struct programs *programs,
                              const struct product *product, struct strvec *out);
