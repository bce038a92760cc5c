#include "cmake_tree/definitions.h"

#include "backend/backend.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "base/tree.h"
#include "cmake_tree/configured_environment.h"
#include "collect/fingerprint.h"

#include <ctype.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

enum { SOURCE_LIMIT_BYTES = 64 << 20, OLD_TIME_SECONDS = 1000000000 };

struct macro_scan {
    const char *header;
    struct strvec macros;
    struct strvec environment;
    struct intern innocent; /* files that name none of them */
};

static void macro_scan_release(struct macro_scan *scan)
{
    strvec_release(&scan->macros);
    strvec_release(&scan->environment);
    intern_release(&scan->innocent);
}

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

static bool names_a_macro(const struct macro_scan *scan, const char *text)
{
    VECTOR_EACH (macro, &scan->macros)
        for (const char *at = text; (at = strstr(at, *macro)); at++)
            if ((at == text || !is_name_byte(at[-1])) && !is_name_byte(at[strlen(*macro)]))
                return true;
    return false;
}

/* One that cannot be read may. */
static bool file_may_use(struct macro_scan *scan, const char *folder, const char *name)
{
    AUTO_FREE char *path = path_join(folder, name);
    AUTO_STRBUF text = {0};
    struct error ignored;
    if (text_equal(path, scan->header) || intern_find_text(&scan->innocent, path) != INTERN_ABSENT)
        return false;
    if (!file_read(path, SOURCE_LIMIT_BYTES, &text, &ignored) || names_a_macro(scan, strbuf_text(&text)))
        return true;
    intern_add_text(&scan->innocent, path);
    return false;
}

/* Appends the unit's command as one that prints a make rule of the files that it reads. Returns its object, or NULL. */
static const char *make_listing_command(const struct compile_unit *unit, struct strvec *argv)
{
    const char *object = NULL;
    for (size_t i = 0; i < unit->flags.count; i++) {
        const char *word = unit->flags.items[i];
        if (text_equal(word, "-o"))
            object = unit->flags.items[++i];
        else if (text_matches(word, "-M[FTQ]"))
            i++;
        else if (!text_matches_any(word, TEXT_LIST("-c", "-MD", "-MMD", "-MP")))
            strvec_push(argv, word);
    }
    strvec_push(argv, "-M");
    return object;
}

/* Which files a source includes can only depend on a macro if one of them names it. A compiler that cannot list them
 * costs time, and never a stale object. */
static bool unit_may_use(struct macro_scan *scan, const struct compile_unit *unit, const struct strvec *argv, bool *out,
                         struct error *err)
{
    *out = true;
    if (names_a_macro(scan, unit->command) || file_may_use(scan, unit->directory, unit->file))
        return true;
    const struct process_spec spec = {
        .argv = argv, .environment = &scan->environment, .working_folder = unit->directory};
    struct process_result result;
    AUTO_STRBUF rule = {0};
    AUTO_STRVEC words = {0};
    if (!process_capture(&spec, &result, &rule, NULL, err))
        return err->kind != ERROR_INTERRUPTED;
    if (result.return_code || !strvec_split_shell(&words, strbuf_text(&rule)) || words.count < 2)
        return true;
    for (size_t i = 1; i < words.count; i++) {
        const char *name = text_trim(words.items[i]);
        if (*name && !text_equal(name, ":") && file_may_use(scan, unit->directory, name))
            return true;
    }
    *out = false;
    return true;
}

/* Adds a record "object" for each that may use a macro, or "all" if some cannot be named. */
static bool find_users(struct macro_scan *scan, const struct product *product, struct records *out, struct error *err)
{
    size_t object_count = 0;
    VECTOR_EACH (target, &product->closure)
        object_count += (*target)->objects.count;
    bool is_complete = object_count == product->units.count;
    bool is_used = false;
    VECTOR_EACH (unit, &product->units) {
        AUTO_STRVEC argv = {0};
        const char *object = unit->file ? make_listing_command(unit, &argv) : NULL;
        bool uses = false;
        if (object && !unit_may_use(scan, unit, &argv, &uses, err))
            return false;
        AUTO_FREE char *path = uses ? path_join(unit->directory, object) : NULL;
        if (path)
            records_add(out, "object", path);
        is_complete = is_complete && object;
        is_used |= uses;
    }
    if (!is_complete || !is_used)
        records_add(out, "all", "1");
    return true;
}

static bool remove_objects(const struct records *users, struct error *err)
{
    VECTOR_EACH (user, &users->list)
        if (text_equal(user->key, "object") && !tree_remove(user->value, err))
            return false;
    return true;
}

static bool remove_all_objects(const struct product *product, struct error *err)
{
    VECTOR_EACH (target, &product->closure)
        VECTOR_EACH (object, &(*target)->objects)
            if (path_below(product->tree->build_root, *object) && !tree_remove(*object, err))
                return false;
    return true;
}

/* Those that used the macros of an earlier stamp go too. */
static bool remove_users(const struct nested_tree *nested, const struct product *product, struct macro_scan *scan,
                         const char *stamp, bool *are_known, struct error *err)
{
    AUTO_FREE char *path = path_join(nested->root, "macro-users");
    AUTO_KEY_VALUES users = {0};
    struct error ignored;
    AUTO_HASHER hasher = {0};
    hasher_add_text(&hasher, stamp);
    fingerprint_add_texts(&hasher, &scan->macros);
    struct digest question = hasher_finish(&hasher);
    records_read(path, &users, &ignored);
    if (!text_equal(records_get(&users, "stamp"), question.hex)) {
        if (!remove_objects(&users, err))
            return false;
        records_release(&users);
        records_add(&users, "stamp", question.hex);
        if (!find_users(scan, product, &users, err) || !records_write(path, &users, err))
            return false;
    }
    *are_known = !records_get(&users, "all");
    return *are_known ? remove_objects(&users, err) : remove_all_objects(product, err);
}

static bool write_header(const char *path, const char *text, bool looks_old, struct error *err)
{
    const struct timespec old[] = {{OLD_TIME_SECONDS, 0}, {OLD_TIME_SECONDS, 0}};
    return tree_create_parent(path, err) && file_write(path, text, strlen(text), err) &&
           (!looks_old || utimensat(AT_FDCWD, path, old, 0) == 0 || fail_errno(err, "cannot set the time of %s", path));
}

bool definitions_prepare(const struct nested_tree *nested, struct error *err)
{
    AUTO_FREE char *path = xasprintf("%s.h", nested->root);
    return path_exists(path) || (tree_remove(nested->root, err) && write_header(path, "", true, err));
}

bool definitions_apply(const struct nested_tree *nested, const struct product *product,
                       const struct strvec *definitions, const char *stamp, struct error *err)
{
    AUTO_FREE char *path = xasprintf("%s.h", nested->root);
    AUTO(macro_scan_release) struct macro_scan scan = {.header = path};
    AUTO_STRBUF text = {0};
    VECTOR_EACH (definition, definitions) {
        const char *equals = strchrnul(*definition, '=');
        AUTO_FREE char *macro = xstrndup(*definition, strcspn(*definition, "=("));
        /* The blank line ends a value whose last character is a backslash. */
        strbuf_format(&text, "#undef %s\n#define %.*s %s\n\n", macro, (int)(equals - *definition), *definition,
                      *equals ? equals + 1 : "1");
        strvec_push(&scan.macros, macro);
    }
    AUTO_STRBUF old = {0};
    if (!file_read(path, SOURCE_LIMIT_BYTES, &old, err))
        return false;
    if (text_equal(strbuf_text(&old), strbuf_text(&text)))
        return true;
    configured_environment_for_build(product->tree, &scan.environment);
    /* A sub-build's objects are not known, so there the header's time must tell. */
    bool are_known = true;
    return (old.length ? remove_users(nested, product, &scan, stamp, &are_known, err)
                       : remove_all_objects(product, err)) &&
           write_header(path, strbuf_text(&text), are_known, err);
}
