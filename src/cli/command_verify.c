#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "cli/command.h"
#include "store/archive/archive.h"
#include "store/collection.h"
#include "store/verify.h"

static void print_line(const char *path, const char *text)
{
    AUTO_FREE char *line = xasprintf("%s: %s", path, text);
    AUTO_STRBUF printable = {0};
    text_add_printable(&printable, line, false);
    puts(printable.data);
}

/* `path` is what the user named; `root` is the collection there. */
static bool verify_root(const char *path, const char *root, struct error *err)
{
    if (!collection_exists(root))
        return fail(err, ERROR_INPUT,
                    "%s has no " COLLECTION_MANIFEST ", so it records no hashes; name a collection or "
                    "its archive (`import` makes one of a profiler's own output)",
                    path);
    AUTO_VERIFICATION found = {0};
    if (!verify_collection(root, &found, err))
        return text_equal(path, root) ? false : fail_within(err, "%s", path);
    VECTOR_EACH (problem, &found.problems)
        print_line(path, *problem);
    if (found.problems.count)
        return fail(err, ERROR_INPUT, "%s is damaged: %zu of its files failed the check; copy or collect it again",
                    path, found.problems.count);
    if (!found.hashed_count)
        return fail(err, ERROR_INPUT, "%s records no hashes; `pack` makes an archive that does", path);
    AUTO_STRBUF verdict = {0};
    strbuf_format(&verdict, "ok, %zu files match their hashes", found.hashed_count);
    if (found.left_out_count)
        strbuf_format(&verdict, "; %zu more were left out when it was packed", found.left_out_count);
    print_line(path, verdict.data);
    return true;
}

static bool run(const struct arguments *arguments, struct error *err)
{
    if (arguments->operands.count != 1)
        return fail(err, ERROR_USAGE, "name one collection or archive: verify %s", arguments->command->usage);
    const char *path = arguments->operands.items[0];
    if (!path_exists(path))
        return fail_errno(err, "cannot open %s", path);
    if (!archive_recognise(path))
        return verify_root(path, path, err);

    AUTO_SCRATCH char *scratch = scratch_new(err);
    AUTO_FREE char *root = NULL;
    return scratch && archive_unpack(path, scratch, &root, err) && verify_root(path, root, err);
}

const struct command verify_command = {
    .name = "verify",
    .usage = "RESULT",
    .summary = "Check every hash of a collection or its archive.",
    .words = WORDS_OPERANDS,
    .run = run,
};
