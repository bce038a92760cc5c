/* The families of hardware that back ends profile. Several back ends may share one. */
#pragma once

#include "diagnosis/platform.h"

extern const struct platform ascend_platform;
extern const struct platform cuda_platform;
extern const struct platform rocm_platform;
extern const struct platform host_platform;
