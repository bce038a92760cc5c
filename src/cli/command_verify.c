#include "base/text.h"
#include "cli/command.h"
#include "result/search.h"
#include "store/collection.h"
#include "store/verify.h"

static void print_line(const char *path, const char *text)
{
    AUTO_FREE char *line = xasprintf("%s: %s", path, text);
    AUTO_STRBUF printable = {0};
    text_add_printable(&printable, line, false);
    puts(printable.data);
}

static bool verify_found(const struct found_result *result, UNUSED void *context, struct error *err)
{
    const char *path = result->name;
    const char *root = result->path;
    if (result->kind != FOUND_COLLECTION)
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

static void note_failure(UNUSED const char *name, const struct error *why, void *reasons)
{
    strbuf_add_item(reasons, "\n", why->message);
}

static bool run(const struct arguments *arguments, struct error *err)
{
    if (arguments->operands.count != 1)
        return fail(err, ERROR_USAGE, "name one collection or archive: verify %s", arguments->command->usage);
    AUTO_STRBUF reasons = {0};
    AUTO(result_search_release) struct strvec scratch_folders = {0};
    const struct result_search search = {verify_found, note_failure, &reasons, &scratch_folders};
    return result_search(&search, &arguments->operands, err) &&
           (!reasons.length || fail(err, ERROR_INPUT, "%s", reasons.data));
}

const struct command verify_command = {
    .name = "verify",
    .usage = "RESULT",
    .summary = "Checks every hash of a collection or its archive.",
    .words = WORDS_OPERANDS,
    .run = run,
};
