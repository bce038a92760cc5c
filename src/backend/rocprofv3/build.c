#include "backend/rocprofv3/rocprofv3.h"

const struct build_rules rocprofv3_build_rules = {.languages = TEXT_LIST("HIP")};
