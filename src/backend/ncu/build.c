#include "backend/ncu/ncu.h"

const struct build_rules ncu_build_rules = {
    .languages = (const char *const[]){"CUDA", NULL},
    .device_sections = (const char *const[]){".nv_fatbin", NULL},
};
