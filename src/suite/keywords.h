/* A case's keywords, as the flags of `collect`. */
#pragma once

#include "cmake_tree/programs.h"
#include "collect/request.h"
#include "suite/settings.h"

/* Fills `request`, which `request_init` prepared, except `build`. `pool_device` is NULL, or the device to
 * use unless the case names its own or needs none. From then on, messages name keywords in place of flags. */
bool keywords_parse(const struct suite_settings *settings, const struct case_file *file,
                    const struct programs *programs, const char *pool_device, struct request *request,
                    struct error *err);
/* Appends the case's ENVIRONMENT as `product` needs it. */
void keywords_environment(const struct case_file *file, const struct programs *programs, const struct product *product,
                          struct strvec *out);
