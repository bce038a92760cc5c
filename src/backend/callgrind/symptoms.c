/* What Valgrind's own words say about a run. */
#include "backend/callgrind/callgrind.h"

#include "backend/kit/symptoms.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"

#include <string.h>

/* Valgrind fails, if at all, before the program has said much. */
enum { STDERR_LIMIT_BYTES = 1 << 20 };

#define DWARF_CAUSE "this Valgrind cannot read the program's debug information, as happens with clang's DWARF 5"
#define DWARF_FIX "build with -gdwarf-4, or use Valgrind 3.20 or later"

static const struct symptom symptoms[] = {
    {"unhandled instruction bytes: 0x62", "the program uses AVX-512, which Valgrind cannot run",
     "build for -march=x86-64-v3 or lower, not -march=native" OR_TIME_IT, .effect = SYMPTOM_HOPELESS},
    {"valgrind: Unrecognised instruction",
     "the program uses an instruction that Valgrind cannot run, such as SVE or AMX",
     "build without -march=native" OR_TIME_IT, .effect = SYMPTOM_HOPELESS},
    {"Possibly corrupted debuginfo file", DWARF_CAUSE, DWARF_FIX, .effect = SYMPTOM_HOPELESS},
    {"ASan runtime does not come first", SANITIZER_CAUSE, SANITIZER_FIX, .effect = SYMPTOM_HOPELESS},
    {"Shadow memory range interleaves", SANITIZER_CAUSE, SANITIZER_FIX, .effect = SYMPTOM_HOPELESS},
    {"ThreadSanitizer: unexpected memory mapping", SANITIZER_CAUSE, SANITIZER_FIX, .effect = SYMPTOM_HOPELESS},
    {"valgrind: failed to start tool", "this Valgrind has no callgrind tool for the program's architecture",
     "install the whole package, or unset VALGRIND_LIB", .effect = SYMPTOM_HOPELESS},
    {"valgrind: Unknown option", "this Valgrind is too old for an option that is needed", "install 3.13 or later",
     .effect = SYMPTOM_HOPELESS},
    {"valgrind: the 'impossible' happened", "Valgrind itself crashed, as it may on function names that are not ASCII",
     "see its log in the block's folder, and try a later version", .effect = SYMPTOM_HOPELESS},
    {"unhandled dwarf2 abbrev form code", DWARF_CAUSE, DWARF_FIX, .effect = SYMPTOM_WARNS},
    {0},
};

static void read_line(struct symptom_scan *scan, char *line, size_t length)
{
    /* Valgrind repeats the program's arguments, which may be any text. */
    if (strstr(line, "== Command: "))
        return;
    symptoms_match(scan, line, length);
    const char *warning = strstr(line, "- WARNING: unhandled");
    if (warning)
        verdict_add_warning(scan->verdict, warning + 2, strlen(warning + 2));
}

char *callgrind_explain_log(const struct run *run, struct verdict *verdict)
{
    AUTO_SYMPTOM_SCAN scan = {.symptoms = symptoms, .read_line = read_line, .verdict = verdict};
    struct error ignored;
    AUTO_STRVEC names = {0};
    if (path_is_folder(run->location))
        tree_list_names(run->location, &names, &ignored);
    else
        symptoms_scan_file(&scan, run->location);
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *path = path_join(run->location, *name);
        if (text_starts_with(*name, CALLGRIND_LOG_PREFIX))
            symptoms_scan_file(&scan, path);
    }
    scan.limit_bytes = STDERR_LIMIT_BYTES;
    if (run->process->return_code != 0)
        symptoms_scan_file(&scan, run->stderr_path);
    const struct symptom *symptom = symptoms_find(&scan, SYMPTOM_HOPELESS, BLOCK_ALL);
    return symptom ? symptom_explain(symptom, NULL) : NULL;
}
