#include "backend/callgrind/callgrind.h"

#include "backend/kit/flags.h"
#include "base/text.h"

/* Valgrind 3.19 cannot read the DWARF 5 that clang writes by default. */
static bool gives_lines(const struct strvec *flags, const char *compiler_id)
{
    const char *version = flags_find_last(flags, TEXT_LIST("-gdwarf-[0-9]"));
    return flags_give_lines(flags) &&
           (!text_equal(compiler_id, "Clang") || (version && text_matches(version, "-gdwarf-[234]")));
}

const struct build_rules callgrind_build_rules = {.flags_warning = flags_warn_of_no_optimisation,
                                                  .gives_lines = gives_lines};
