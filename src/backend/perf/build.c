#include "backend/perf/perf.h"

#include "backend/kit/flags.h"

static bool gives_lines(const struct strvec *flags, UNUSED const char *compiler_id)
{
    return flags_give_lines(flags);
}

const struct build_rules perf_build_rules = {.flags_warning = flags_warn_of_no_optimisation,
                                             .gives_lines = gives_lines};
