#include "result/foreign.h"

#include "backend/backend.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/csv.h"
#include "store/collection.h"

#include <string.h>
#include <unistd.h>

enum { START_BYTES = 256, SHOWN_COLUMN_LIMIT = 4 };

#define MEASURE_IT "profile it with `msopprof-collect --app PROGRAM --operator-path . --output DIR`"
#define NAME_ITS_SOURCE "name the folder that the profiler wrote"
#define UNPACK_IT "unpack it and name the folder"

struct foreign_kind {
    const char *starts; /* globs for its first bytes, as far as the first zero, and for its name */
    const char *name;
    const char *what;
    const char *fix;
};

static const struct foreign_kind empty = {"", "", "an empty file", "copy or record it again"};
static const struct foreign_kind kinds[] = {
    {"version https://git-lfs*", "*", "a Git LFS pointer", "fetch the file with `git lfs pull`"},
    {"\177ELF*", "*", "a program or an object file", MEASURE_IT},
    {"#!*", "*", "a script", MEASURE_IT},
    {"SQLite format 3", "*", "an SQLite database of another tool", "name the CSV files of the same run"},
    {"PERFILE2*", "*", "a recording of Linux perf", "measure the program with --backend perf"},
    {"*", "*.nsys-rep", "an Nsight Systems report", "capture its kernels with --backend ncu"},
    {"*\"traceEvents\"*", "*", "a timeline for a trace viewer", NAME_ITS_SOURCE},
    {"\\[*\"ph\"*", "*", "a timeline for a trace viewer", NAME_ITS_SOURCE},
    {"<![Dd][Oo][Cc][Tt][Yy][Pp][Ee] *", "*", "a web page", "open it in a browser, or name the result that it shows"},
    {"7z\xbc\xaf*", "*", "a 7-Zip archive", UNPACK_IT},
    {"Rar!*", "*", "a RAR archive", UNPACK_IT},
    {"\x1f\x8b*", "*", "one compressed file", "unpack it with gunzip"},
    {"\x28\xb5\x2f\xfd*", "*", "one compressed file", "unpack it with unzstd"},
    {"\xd0\xcf\x11\xe0*", "*", "a spreadsheet", "name the CSV file that it was made from"},
    {"\x89PNG*", "*", "a picture", NAME_ITS_SOURCE},
};

static const struct foreign_kind *find_kind(const char *path)
{
    struct error ignored;
    char start[START_BYTES + 1] = {0};
    AUTO_CLOSE int descriptor = file_open(path, &ignored);
    ssize_t length = descriptor < 0 ? -1 : read(descriptor, start, START_BYTES);
    if (length <= 0)
        return !length && !text_ends_with(path, ".json") ? &empty : NULL;
    for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
        if (text_matches(start, kinds[i].starts) && text_matches(path, kinds[i].name))
            return &kinds[i];
    return NULL;
}

bool foreign_is_known(const char *path)
{
    return find_kind(path) != NULL;
}

/* These return what it seems to be and the fix, or NULL. */
static char *describe_folder(const char *path)
{
    AUTO_STRVEC names = {0};
    struct error ignored;
    if (tree_list_names(path, &names, &ignored) && !names.count)
        return xstrdup("an empty folder; check that the profiler's run ended well");
    if (strvec_contains(&names, "CMakeCache.txt"))
        return xstrdup("a build tree with no result yet; build its target `profile`");
    if (strvec_contains(&names, "CMakeLists.txt"))
        return xstrdup("a project's sources; call msopprof_collect() there, and build the target `profile`");
    if (strvec_contains(&names, "[Content_Types].xml"))
        return xstrdup("a spreadsheet or another document; name the CSV file that it was made from");
    return NULL;
}

static char *describe_file(const char *path)
{
    const struct foreign_kind *kind = find_kind(path);
    if (kind)
        return xasprintf("%s; %s", kind->what, kind->fix);
    AUTO_CSV csv = NULL;
    struct error ignored;
    if (!text_matches(path, CSV_GLOB) || !csv_open(path, NULL, &csv, &ignored))
        return NULL;
    AUTO_STRBUF columns = {0};
    for (size_t i = 0; i < csv_column_count(csv) && i <= SHOWN_COLUMN_LIMIT; i++)
        strbuf_add_item(&columns, ", ", i < SHOWN_COLUMN_LIMIT ? csv_column_name(csv, i) : "...");
    return xasprintf("a table of %.200s, which is no table of kernels that a known profiler writes; " NAME_ITS_SOURCE,
                     strbuf_text(&columns));
}

bool foreign_explain(const char *path, const char *name, struct error *err)
{
    struct error ignored;
    AUTO_FREE char *state_path = path_join(path, COLLECTION_RUN_STATE);
    json_auto_t *state = NULL;
    if (json_read_file(state_path, &state, &ignored) && json_get_text(state, "reason"))
        return fail(err, ERROR_INPUT, "%s holds no collection, because its run ended early: %s", name,
                    json_get_text(state, "reason"));
    AUTO_FREE char *guess = path_is_folder(path) ? describe_folder(path) : describe_file(path);
    if (guess)
        return fail(err, ERROR_INPUT, "%s is not a result: it seems to be %s", name, guess);
    AUTO_STRBUF names = {0};
    for (const struct backend *const *backend = backends; *backend; backend++)
        strbuf_add_item(&names, ", ", (*backend)->name);
    return fail(err, ERROR_INPUT,
                "%s is not a result; name a collection, its archive, a summary.json, or a profiler's output (%s)", name,
                strbuf_text(&names));
}
