#include "backend/callgrind/log.h"

#include "backend/callgrind/passes.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/lines.h"

#include <string.h>

/* Valgrind fails, if at all, before the program has said much. */
enum { STDERR_LIMIT_BYTES = 1 << 20 };

#define DWARF_REASON                                                                                                   \
    "this Valgrind cannot read the program's debug information, as happens with clang's DWARF 5; build with "          \
    "-gdwarf-4, "                                                                                                      \
    "or use Valgrind 3.20 or later"

/* The most telling first. */
static const struct phrase {
    const char *text;
    const char *reason;
} phrases[] = {
    {"unhandled instruction bytes: 0x62",
     "the program uses AVX-512, which Valgrind cannot run; build for -march=x86-64-v3 or lower, not -march=native"},
    {"valgrind: Unrecognised instruction",
     "the program uses an instruction that Valgrind cannot run, such as SVE or AMX; build without -march=native"},
    {"Possibly corrupted debuginfo file", DWARF_REASON},
    {"ASan runtime does not come first", SANITIZER_REASON},
    {"Shadow memory range interleaves", SANITIZER_REASON},
    {"ThreadSanitizer: unexpected memory mapping", SANITIZER_REASON},
    {"valgrind: failed to start tool", "this Valgrind has no callgrind tool for the program's architecture; install "
                                       "the whole package, or unset VALGRIND_LIB"},
    {"valgrind: Unknown option", "this Valgrind is too old for an option that is needed; install 3.13 or later"},
    {"valgrind: the 'impossible' happened",
     "Valgrind itself crashed, as it may on function names that are not ASCII; see "
     "its log in the block's folder, and try a later version"},
};

static void scan(const char *path, uint64_t limit_bytes, size_t *best, struct verdict *verdict)
{
    struct error ignored;
    AUTO_LINES lines = NULL;
    if (!path || !lines_open(path, &lines, &ignored))
        return;
    struct line line;
    while (lines_next(lines, &line) && line.offset < limit_bytes) {
        /* Valgrind repeats the program's arguments, which may be any text. */
        if (strstr(line.text, "== Command: "))
            continue;
        for (size_t i = 0; i < *best; i++)
            if (strstr(line.text, phrases[i].text))
                *best = i;
        if (strstr(line.text, "unhandled dwarf2 abbrev form code"))
            verdict_add_warning(verdict, DWARF_REASON, strlen(DWARF_REASON));
        const char *warning = strstr(line.text, "- WARNING: unhandled");
        if (warning)
            verdict_add_warning(verdict, warning + 2, strlen(warning + 2));
    }
}

const char *callgrind_explain_log(const struct run *run, struct verdict *verdict)
{
    size_t best = ARRAY_SIZE(phrases);
    struct error ignored;
    AUTO_STRVEC names = {0};
    if (!path_is_folder(run->location))
        scan(run->location, UINT64_MAX, &best, verdict);
    else
        tree_list_names(run->location, &names, &ignored);
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *path = path_join(run->location, names.items[i]);
        if (text_starts_with(names.items[i], LOG_PREFIX))
            scan(path, UINT64_MAX, &best, verdict);
    }
    if (run->process->return_code != 0)
        scan(run->stderr_path, STDERR_LIMIT_BYTES, &best, verdict);
    return best < ARRAY_SIZE(phrases) ? phrases[best].reason : NULL;
}
