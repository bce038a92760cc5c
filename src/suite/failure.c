#include "suite/failure.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"
#include "base/tree.h"
#include "store/collection.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define LOG_FOLDER COLLECTION_INTERNAL "/logs"
#define MODIFIED ", modified"

enum { TAIL_LINES = 20, FILE_LIMIT_BYTES = 256 * 1024 };

/* The path of its logs in the collection, less their endings; or NULL. */
static char *find_last_pass(const char *root)
{
    AUTO_FREE char *folder = path_join(root, LOG_FOLDER);
    AUTO_STRVEC names = {0};
    struct error ignored = {0};
    char *last = NULL;
    double last_seconds = 0;
    tree_list_names(folder, &names, &ignored);
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *path = path_join(folder, *name);
        struct stat status;
        if (!text_ends_with(*name, ".stdout.log") || stat(path, &status) != 0)
            continue;
        double seconds = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9;
        if (seconds < last_seconds)
            continue;
        last_seconds = seconds;
        free(last);
        last = xasprintf(LOG_FOLDER "/%.*s", (int)(strlen(*name) - strlen(".stdout.log")), *name);
    }
    return last;
}

/* A step's error quotes its log. A profiler's gives only the cause, and the aborted collection has the logs. */
static void add_profiler_logs(struct strbuf *text, const struct suite_case *which, const char *message)
{
    struct error ignored = {0};
    json_auto_t *manifest = NULL;
    if (!collection_read_manifest(which->collection_root, &manifest, &ignored))
        return;
    AUTO_FREE char *reason = json_get_bytes(manifest, "run_reason");
    AUTO_FREE char *pass = reason && strstr(message, reason) ? find_last_pass(which->collection_root) : NULL;
    for (const char *const *stream = (const char *const[]){"stdout", "stderr", NULL}; pass && *stream; stream++) {
        AUTO_FREE char *path = xasprintf("%s/%s.%s.log", which->collection_root, pass, *stream);
        AUTO_FREE char *tail = file_tail(path, TAIL_LINES);
        if (*tail)
            strbuf_format(text, "The end of %s/%s.%s.log:\n%s\n", which->name, pass, *stream, tail);
    }
}

bool failure_keep(struct project *project, const struct suite_case *which, const struct case_outcome *outcome,
                  struct error *err)
{
    AUTO_FREE char *path = xasprintf("%s" FAILURE_SUFFIX, which->collection_root);
    if (!outcome->error.kind || outcome->measured)
        return !path_is_file(path) || tree_remove(path, err);
    json_t *git = NULL;
    if (!provenance_git(&project->provenance, &project->tree, &git, err))
        return false;
    AUTO_FREE char *message = secret_redact(outcome->error.message);
    AUTO_STRBUF text = {0};
    strbuf_format(&text, "Date: %s\n", clock_now().text);
    if (json_get_text(git, "commit"))
        strbuf_format(&text, "Commit: %s%s\n", json_get_text(git, "commit"),
                      json_get_bool(git, "dirty") ? MODIFIED : "");
    strbuf_format(&text, "\n%s\n", message);
    add_profiler_logs(&text, which, message);
    return tree_create_parent(path, err) && file_write(path, text.data, text.length, err);
}

/* Moves `*cursor` past the line, if it starts with `label`, and returns the rest of it. */
static const char *take_line(char **cursor, const char *label)
{
    return *cursor && text_starts_with(*cursor, label) ? strsep(cursor, "\n") + strlen(label) : NULL;
}

void failure_describe(const struct suite_case *which, struct arena *arena, struct ranking_case *about)
{
    AUTO_FREE char *path = xasprintf("%s" FAILURE_SUFFIX, which->collection_root);
    AUTO_STRBUF text = {0};
    struct error ignored = {0};
    if (!file_read(path, FILE_LIMIT_BYTES, &text, &ignored) || !text.length)
        return;
    char *cursor = text.data;
    about->date.time = arena_copy(arena, take_line(&cursor, "Date: "));
    const char *commit = take_line(&cursor, "Commit: ");
    about->date.commit = commit ? arena_copy_bytes(arena, commit, strcspn(commit, ",")) : NULL;
    about->date.modified = commit && text_ends_with(commit, MODIFIED);
    take_line(&cursor, "");
    /* The first line of the message is the row's reason. */
    take_line(&cursor, "");
    about->log = cursor && *cursor ? arena_copy(arena, cursor) : NULL;
    about->log_link = arena_format(arena, "%s" FAILURE_SUFFIX, which->name);
}
