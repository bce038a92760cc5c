#include "cmake_tree/cache.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

#define FETCHED_SOURCE "FETCHCONTENT_SOURCE_DIR_"

enum { CACHE_LIMIT_BYTES = 64 << 20 };

struct cache_entry {
    const char *name; /* with its quotes, if it needs them */
    const char *type;
    const char *value;
};

/* Cuts NAME:TYPE=VALUE up in place. False for comments and for CMake's own entries. */
static bool parse_line(char *line, struct cache_entry *out)
{
    char *name_end = *line == '"' ? strchr(line + 1, '"') : line;
    char *colon = name_end ? strchr(name_end, ':') : NULL;
    char *equals = colon ? strchr(colon, '=') : NULL;
    if (*line == '#' || text_starts_with(line, "//") || !equals)
        return false;
    *colon = *equals = '\0';
    *out = (struct cache_entry){line, colon + 1, equals + 1};
    return !text_equal(out->type, "INTERNAL") && !text_equal(out->type, "STATIC");
}

static bool read_lines(const struct build_tree *tree, struct strvec *lines, struct error *err)
{
    AUTO_FREE char *path = path_join(tree->build_root, "CMakeCache.txt");
    AUTO_STRBUF content = {0};
    if (!file_read(path, CACHE_LIMIT_BYTES, &content, err))
        return false;
    strvec_split(lines, strbuf_text(&content), "\n");
    return true;
}

bool cache_read(const struct build_tree *tree, struct strvec *out, struct error *err)
{
    AUTO_STRVEC lines = {0};
    struct cache_entry entry;
    if (!read_lines(tree, &lines, err))
        return false;
    VECTOR_EACH (line, &lines)
        if (parse_line(*line, &entry))
            strvec_format(out, "%s=%s", entry.name, entry.value);
    return true;
}

bool cache_list_undeclared(const struct build_tree *tree, struct strvec *out, struct error *err)
{
    AUTO_STRVEC lines = {0};
    struct cache_entry entry;
    if (!read_lines(tree, &lines, err))
        return false;
    VECTOR_EACH (line, &lines)
        if (parse_line(*line, &entry) && text_equal(entry.type, "UNINITIALIZED"))
            strvec_push(out, entry.name);
    return true;
}

static bool holds_package(const struct cache_entry *entry)
{
    if (!text_ends_with(entry->name, "_DIR"))
        return false;
    int length = (int)(strlen(entry->name) - strlen("_DIR"));
    AUTO_FREE char *package = xstrndup(entry->name, (size_t)length);
    AUTO_FREE char *lower = text_fold_name(package, strchr(package, '-') ? '-' : '_');
    AUTO_FREE char *config = xasprintf("%s/%sConfig.cmake", entry->value, package);
    AUTO_FREE char *lower_config = xasprintf("%s/%s-config.cmake", entry->value, lower);
    return path_exists(config) || path_exists(lower_config);
}

/* A build tree may hold what the build only reads, such as a package manager's toolchain file. Those stay. */
static bool is_read_only(const struct build_tree *parent, const struct cache_entry *entry)
{
    static const char *const inputs[] = {"CMAKE_*_FLAGS*",
                                         "CMAKE_PREFIX_PATH",
                                         "CMAKE_MODULE_PATH",
                                         "CMAKE_FIND_ROOT_PATH",
                                         "CMAKE_SYSROOT",
                                         "*_INCLUDE_DIR",
                                         "*_ROOT",
                                         "CMAKE_*_INCLUDES",
                                         "FETCHCONTENT_SOURCE_DIR_*",
                                         NULL};
    static const char *const outputs[] = {"*OUT*", "*BINARY*", "*BUILD*", "FETCHCONTENT_BASE_DIR", NULL};
    if (text_matches_any(entry->name, outputs))
        return false;
    bool built_in_source = text_equal(parent->build_root, parent->source_root);
    return built_in_source || text_matches_any(entry->name, inputs) || path_is_file(entry->value) ||
           holds_package(entry);
}

static bool starts_with_folder(const char *text, const char *folder)
{
    return text_starts_with(text, folder) && strchr("/;:>\"' ", text[strlen(folder)]);
}

static void add_moved(struct strbuf *out, const char *value, const struct build_tree *parent, const char *nested_root)
{
    bool source_inside = strlen(parent->source_root) > strlen(parent->build_root);
    while (*value) {
        if (starts_with_folder(value, parent->build_root) &&
            !(source_inside && starts_with_folder(value, parent->source_root))) {
            strbuf_add(out, nested_root);
            value += strlen(parent->build_root);
        } else {
            strbuf_add_char(out, *value++);
        }
    }
}

/* What the parent has downloaded need not be downloaded again. */
static void add_fetched_source(struct strbuf *out, const char *name, const struct strvec *settings)
{
    static const char base_key[] = "FETCHCONTENT_BASE_DIR=";
    AUTO_FREE char *lower = text_fold_name(name, strchr(name, '-') ? '-' : '_');
    VECTOR_EACH (setting, settings) {
        AUTO_FREE char *folder =
            text_starts_with(*setting, base_key) ? xasprintf("%s/%s-src", *setting + strlen(base_key), lower) : NULL;
        if (folder && path_is_folder(folder))
            strbuf_add(out, folder);
    }
}

bool cache_copy(const struct build_tree *parent, const char *nested_root, struct strbuf *out, struct error *err)
{
    AUTO_STRVEC lines = {0};
    AUTO_STRVEC settings = {0};
    struct cache_entry entry;
    if (!read_lines(parent, &lines, err) || !cache_read(parent, &settings, err))
        return false;
    VECTOR_EACH (line, &lines) {
        if (!parse_line(*line, &entry))
            continue;
        strbuf_format(out, "%s:%s=", entry.name, entry.type);
        if (text_starts_with(entry.name, FETCHED_SOURCE) && !*entry.value)
            add_fetched_source(out, entry.name + strlen(FETCHED_SOURCE), &settings);
        /* Some builds write below the install prefix. */
        else if (text_equal(entry.name, "CMAKE_INSTALL_PREFIX") && path_below(parent->source_root, entry.value) &&
                 !path_below(parent->build_root, entry.value))
            strbuf_format(out, "%s/_outside%s", nested_root, entry.value);
        else if (is_read_only(parent, &entry))
            strbuf_add(out, entry.value);
        else
            add_moved(out, entry.value, parent, nested_root);
        strbuf_add_char(out, '\n');
    }
    return true;
}
