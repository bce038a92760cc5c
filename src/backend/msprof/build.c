#include "backend/msprof/build.h"

const struct build_rules msprof_build_rules = {
    .languages = (const char *const[]){"ASC", NULL},
    .device_sections = (const char *const[]){".aicore_binary", ".ascend.kernel.*", NULL},
};
