#include "history/moving.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

#define PATH_ENDS ";:>\"'\n"

/* The length of `folder` if `text` starts with it, else 0. */
static size_t match_folder(const char *text, const char *folder)
{
    return text_starts_with(text, folder) && strchr("/, " PATH_ENDS, text[strlen(folder)]) ? strlen(folder) : 0;
}

/* A space or a comma may end a path or be part of it, so the longest reading that exists is taken. */
static char *read_relative(const struct moving *moving, const char *base, const char *rest)
{
    for (size_t length = strcspn(rest, PATH_ENDS);;) {
        AUTO_FREE char *joined = xasprintf("%s%.*s", base, (int)length, rest);
        const char *relative = joined + (*joined == '/');
        AUTO_FREE char *ours = path_join(moving->repository->top, relative);
        AUTO_FREE char *theirs = path_join(moving->copy, relative);
        size_t shorter = length;
        while (shorter && !strchr(", ", rest[--shorter])) {
        }
        if (path_exists(ours) || path_exists(theirs) || !length || !strchr(", ", rest[shorter]))
            return xstrdup(relative);
        length = shorter;
    }
}

static bool should_move(const struct moving *moving, const char *base, const char *rest, enum moving_scope scope)
{
    AUTO_FREE char *relative = read_relative(moving, base, rest);
    AUTO_FREE char *ours = path_join(moving->repository->top, relative);
    AUTO_FREE char *theirs = path_join(moving->copy, relative);
    if (path_exists(theirs) || !path_exists(ours))
        return true;
    return !(scope == MOVE_WHAT_WAS && path_is_file(ours)) && repository_tracks(moving->repository, relative);
}

/* Returns how much of `text` it has taken; 0 if no path that concerns us starts there. */
static size_t move_one(const struct moving *moving, const char *text, enum moving_scope scope, struct strbuf *out)
{
    const char *source_root = moving->tree->source_root;
    const char *prefix = moving->repository->prefix;
    /* CMake may know the sources by a path through a link, where git gives the real one. */
    size_t top_length = strlen(source_root) - (*prefix && text_ends_with(source_root, prefix) ? strlen(prefix) + 1 : 0);
    AUTO_FREE char *linked_top = top_length < strlen(source_root) ? xstrndup(source_root, top_length) : NULL;
    size_t source = match_folder(text, source_root);
    const char *base = source ? prefix : "";
    source = source ? source : match_folder(text, moving->repository->top);
    source = source || !linked_top ? source : match_folder(text, linked_top);

    size_t kept = match_folder(text, moving->build_root);
    size_t build = match_folder(text, moving->tree->build_root);
    bool is_built = !kept && build > source;
    if (is_built && scope != MOVE_SOURCES)
        strbuf_add(out, moving->build_root);
    else if (!kept && !is_built && source && should_move(moving, base, text + source, scope))
        strbuf_format(out, "%s%s%s", moving->copy, *base ? "/" : "", base);
    else
        strbuf_add_bytes(out, text, kept ? kept : is_built ? build : source);
    return kept ? kept : is_built ? build : source;
}

char *moving_apply(const struct moving *moving, const char *text, enum moving_scope scope)
{
    AUTO_STRBUF out = {0};
    while (*text) {
        size_t taken = *text == '/' ? move_one(moving, text, scope, &out) : 0;
        if (taken) {
            text += taken;
            continue;
        }
        /* The rest of a path that starts elsewhere may look like the start of ours. */
        size_t length = *text == '/' ? strcspn(text, ", =" PATH_ENDS) : 1;
        strbuf_add_bytes(&out, text, length);
        text += length;
    }
    return strbuf_detach(&out);
}
