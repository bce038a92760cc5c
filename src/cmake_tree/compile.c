#include "cmake_tree/compile.h"

#include "base/file.h"
#include "base/message.h"
#include "base/path.h"
#include "base/text.h"
#include "cmake_tree/make_rules.h"
#include "format/json_scan.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* CMake spells one object with and without "/./". */
static char *object_key(const char *directory, const char *object)
{
    char *path = path_join(directory, object);
    for (char *dot = strstr(path, "/./"); dot; dot = strstr(dot, "/./"))
        memmove(dot, dot + 2, strlen(dot + 2) + 1);
    return path;
}

static const char *find_object(const struct strvec *words)
{
    for (size_t i = 0; i + 1 < words->count; i++)
        if (text_equal(words->items[i], "-o"))
            return words->items[i + 1];
    VECTOR_EACH (word, words)
        if (text_ends_with(*word, ".o"))
            return *word;
    return NULL;
}

/* For a rule, which does not say apart what it compiles: CMake gives sources by their absolute paths. */
static const char *find_source(const struct strvec *words)
{
    const char *last = NULL;
    for (size_t i = 1; i < words->count; i++) {
        if (words->items[i][0] == '/' && text_equal(words->items[i - 1], "-c"))
            return words->items[i];
        last = words->items[i][0] == '/' ? words->items[i] : last;
    }
    return last;
}

/* `file` may be NULL. */
static void add_command(struct compile_database *database, const char *file, const char *directory, const char *command)
{
    AUTO_STRVEC words = {0};
    if (!directory || !command || !strvec_split_shell(&words, command) || !find_object(&words))
        return;
    file = file ? file : find_source(&words);
    AUTO_FREE char *key = object_key(directory, find_object(&words));
    struct arena *arena = &database->arena;
    if (file && intern_add_text(&database->objects, key) == database->entries.count)
        *ARENA_PUSH(arena, &database->entries) =
            (struct compile_entry){arena_copy(arena, file), arena_copy(arena, directory), arena_copy(arena, command)};
}

/* CMake puts a target's objects in a folder NAME.dir. */
static bool seems_for_any(const char *command, const struct intern *target_names)
{
    for (const char *end = command; (end = strstr(end, ".dir/")); end++) {
        const char *slash = memrchr(command, '/', (size_t)(end - command));
        if (slash && intern_find(target_names, slash + 1, (size_t)(end - slash - 1)) != INTERN_ABSENT)
            return true;
    }
    return false;
}

static void add_entry(struct compile_database *database, struct json_scan *scan, const struct intern *only)
{
    AUTO_FREE char *file = NULL;
    AUTO_FREE char *directory = NULL;
    AUTO_FREE char *command = NULL;
    while (json_scan_next(scan) == JSON_TOKEN_KEY) {
        char **place = json_scan_is(scan, "file")        ? &file
                       : json_scan_is(scan, "directory") ? &directory
                       : json_scan_is(scan, "command")   ? &command
                                                         : NULL;
        enum json_token value = json_scan_next(scan);
        if (place && value == JSON_TOKEN_STRING)
            string_replace(place, json_scan_text(scan, NULL));
        json_scan_skip(scan, value);
    }
    if (command && (!only || seems_for_any(command, only)))
        add_command(database, file, directory, command);
}

/* It is streamed, since it is read for each of a large project's cases under CTest. */
static bool add_entries(struct compile_database *database, const char *path, const struct intern *only,
                        struct error *err)
{
    uint64_t size_bytes = 0;
    AUTO_CLOSE int descriptor = file_open_sized(path, &size_bytes, err);
    if (descriptor < 0)
        return false;
    AUTO_JSON_SCAN scan = json_scan_new(descriptor, 0, size_bytes, path);
    json_scan_allow_any_bytes(scan);
    if (json_scan_next(scan) == JSON_TOKEN_ARRAY)
        while (json_scan_next(scan) == JSON_TOKEN_OBJECT)
            add_entry(database, scan, only);
    return json_scan_finish(scan, err);
}

static void add_make_rules(struct compile_database *database, const struct build_target *target)
{
    size_t known_count = database->rules_read.keys.count;
    if (!target->directory || intern_add_text(&database->rules_read, target->name) != known_count)
        return;
    AUTO_FREE char *folder = xasprintf("%s/CMakeFiles/%s.dir", target->directory, target->name);
    AUTO_STRVEC lines = {0};
    make_rules_list_commands(folder, &lines);
    VECTOR_EACH (line, &lines)
        add_command(database, NULL, target->directory, *line);
}

/* A lone case needs `only` the commands of its own targets. NULL takes them all. */
static void read_database(struct build_tree *tree, const target_list *only)
{
    struct compile_database *database = &tree->database;
    AUTO_FREE char *path = path_join(tree->build_root, "compile_commands.json");
    struct error why = {0};
    AUTO_INTERN names = {0};
    for (size_t i = 0; only && i < only->count; i++)
        intern_add_text(&names, only->items[i]->name);
    if (path_exists(path) && !add_entries(database, path, only ? &names : NULL, &why) &&
        database->state == DATABASE_UNREAD)
        message_warning("%s; compile flags are neither checked nor recorded", why.message);
    database->state = only ? DATABASE_READ_IN_PART : DATABASE_READ;
}

/* As in `-x asc` or `-xhip`; nvcc's `-x cu` gives an extension. */
static bool is_named_by_flag(const struct language *language, const struct strvec *words)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        const char *name = text_equal(word, "-x")         ? words->items[i + 1]
                           : text_starts_with(word, "-x") ? word + 2
                                                          : NULL;
        if (name && (strcasecmp(name, language->name) == 0 || strvec_contains(&language->extensions, name)))
            return true;
    }
    return false;
}

/* The database does not say, and a project may use one compiler for several languages or override an extension. */
static const struct language *guess_language(const struct build_tree *tree, const struct compile_unit *unit)
{
    const char *dot = strrchr(unit->file, '.');
    const struct language *best = NULL;
    int best_score = 0;
    VECTOR_EACH (language, &tree->languages) {
        int score = 4 * strvec_contains(&unit->flags, language->compiler) +
                    2 * is_named_by_flag(language, &unit->flags) +
                    (dot && strvec_contains(&language->extensions, dot + 1));
        if (score > best_score) {
            best = language;
            best_score = score;
        }
    }
    return best;
}

static void add_object_unit(struct build_tree *tree, const struct build_target *target, const char *object,
                            unit_list *out)
{
    AUTO_FREE char *key = object_key("", object);
    if (intern_find_text(&tree->database.objects, key) == INTERN_ABSENT && tree->database.state != DATABASE_READ)
        read_database(tree, NULL);
    if (intern_find_text(&tree->database.objects, key) == INTERN_ABSENT)
        add_make_rules(&tree->database, target);
    size_t index = intern_find_text(&tree->database.objects, key);
    if (index == INTERN_ABSENT)
        return;
    const struct compile_entry *entry = &tree->database.entries.items[index];
    struct compile_unit *unit = VECTOR_PUSH(out);
    *unit = (struct compile_unit){
        .target = target, .file = entry->file, .directory = entry->directory, .command = entry->command};
    strvec_split_shell(&unit->flags, entry->command);
    const struct language *language = guess_language(tree, unit);
    unit->language = language ? language->name : NULL;
    unit->compiler_id = language ? language->compiler_id : "";
}

void compile_list_units(struct build_tree *tree, const target_list *targets, unit_list *out)
{
    if (tree->database.state == DATABASE_UNREAD)
        read_database(tree, targets);
    VECTOR_EACH (slot, targets) {
        const struct build_target *target = *slot;
        VECTOR_EACH (object, &target->objects)
            add_object_unit(tree, target, *object, out);
        if (target->sub_build_language) {
            struct compile_unit *unit = VECTOR_PUSH(out);
            *unit = (struct compile_unit){.target = target, .language = target->sub_build_language, .compiler_id = ""};
            strvec_extend(&unit->flags, &target->sub_build_flags);
        }
    }
}

void unit_list_release(unit_list *units)
{
    VECTOR_EACH (unit, units)
        strvec_release(&unit->flags);
    free(units->items);
    *units = (unit_list){0};
}
