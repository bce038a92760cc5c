#include "backend/callgrind/build.h"

#include "base/text.h"

/* Valgrind 3.19 cannot read the DWARF 5 that clang writes by default. */
static bool gives_lines(const struct strvec *flags, const char *compiler_id)
{
    const char *version = backend_last_flag(flags, (const char *const[]){"-gdwarf-[0-9]", NULL});
    return backend_flags_give_lines(flags) &&
           (!text_equal(compiler_id, "Clang") || (version && text_matches(version, "-gdwarf-[234]")));
}

/* With no language of its own, this back end takes every target that no other claims. */
const struct build_rules callgrind_build_rules = {.gives_lines = gives_lines};
