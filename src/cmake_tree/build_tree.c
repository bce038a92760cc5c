#include "cmake_tree/build_tree.h"

#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>

static void read_language_key(struct language *language, const struct record *record)
{
    if (text_equal(record->key, "COMPILER"))
        language->compiler = record->value;
    else if (text_equal(record->key, "COMPILER_ID"))
        language->compiler_id = record->value;
    else if (text_equal(record->key, "SOURCE_FILE_EXTENSIONS"))
        strvec_split(&language->extensions, record->value, ";");
}

static void read_target_key(struct build_target *target, const struct record *record)
{
    if (text_equal(record->key, "type"))
        target->type = record->value;
    else if (text_equal(record->key, "directory"))
        target->directory = record->value;
    else if (text_equal(record->key, "file"))
        target->file = record->value;
    else if (text_equal(record->key, "uses"))
        strvec_split(&target->uses, record->value, ";");
    else if (text_equal(record->key, "objects"))
        strvec_split(&target->objects, record->value, ";");
    else if (text_equal(record->key, "sub_build_language"))
        target->sub_build_language = record->value;
    else if (text_equal(record->key, "sub_build_flags"))
        strvec_split(&target->sub_build_flags, record->value, "; ");
}

/* Each `language` record opens a section. */
static void read_languages(struct build_tree *tree)
{
    struct language *language = NULL;
    VECTOR_EACH (record, &tree->records.list) {
        if (text_equal(record->key, "language")) {
            language = VECTOR_PUSH(&tree->languages);
            *language = (struct language){.name = record->value, .compiler = "", .compiler_id = ""};
        } else if (language) {
            read_language_key(language, record);
        }
    }
}

static void index_targets(struct build_tree *tree)
{
    size_t kept = 0;
    VECTOR_EACH (section, &tree->target_sections)
        if (intern_add_text(&tree->target_names, section->name) == kept)
            tree->target_sections.items[kept++] = *section;
    tree->target_sections.count = kept;
    tree->targets = xcalloc(kept, sizeof(struct build_target *));
}

static struct build_target *read_target(const struct record_section *section)
{
    AUTO_KEY_VALUES records = {0};
    struct build_target *target = xcalloc(1, sizeof(*target));
    target->name = section->name;
    records_parse(section->text, &records);
    VECTOR_EACH (record, &records.list)
        read_target_key(target, record);
    return target;
}

static void free_target(struct build_target *target)
{
    if (!target)
        return;
    strvec_release(&target->uses);
    strvec_release(&target->objects);
    strvec_release(&target->sub_build_flags);
    free(target);
}

bool build_tree_open(const char *folder, struct build_tree *out, struct error *err)
{
    out->folder = xstrdup(folder);
    AUTO_FREE char *path = path_join(folder, "tree");
    if (!records_read_sections(path, "target", &out->records, &out->target_sections, err))
        return fail_within(err, "the project must be configured first");
    out->source_root = records_get(&out->records, "source_root");
    out->build_root = records_get(&out->records, "build_root");
    out->results_folder = records_get(&out->records, "results");
    out->scripts_folder = records_get(&out->records, "scripts");
    out->cmake = records_get(&out->records, "cmake");
    out->generator = records_get(&out->records, "generator");
    out->configuration = records_get(&out->records, "configuration");
    if (!out->source_root || !out->build_root || !out->results_folder || !out->scripts_folder || !out->cmake ||
        !out->generator)
        return fail(err, ERROR_INPUT, "%s is incomplete; configure the project again", path);
    read_languages(out);
    index_targets(out);
    return true;
}

void build_tree_release(struct build_tree *tree)
{
    VECTOR_EACH (language, &tree->languages)
        strvec_release(&language->extensions);
    for (size_t i = 0; i < tree->target_names.keys.count; i++)
        free_target(tree->targets[i]);
    free(tree->languages.items);
    free(tree->targets);
    free(tree->target_sections.items);
    free(tree->folder);
    intern_release(&tree->database.objects);
    intern_release(&tree->database.rules_read);
    arena_release(&tree->database.arena);
    intern_release(&tree->target_names);
    records_release(&tree->records);
    *tree = (struct build_tree){0};
}

void build_tree_list_cases(const struct build_tree *tree, struct strvec *out)
{
    const char *names = records_get(&tree->records, "cases");
    strvec_split(out, names ? names : "", ";");
}

void build_tree_list_sweeps(const struct build_tree *tree, struct strvec *out)
{
    const char *names = records_get(&tree->records, "sweeps");
    strvec_split(out, names ? names : "", ";");
}

const struct build_target *build_tree_find(const struct build_tree *tree, const char *name)
{
    size_t index = intern_find_text(&tree->target_names, name);
    if (index == INTERN_ABSENT)
        return NULL;
    if (!tree->targets[index])
        tree->targets[index] = read_target(&tree->target_sections.items[index]);
    return tree->targets[index];
}

static void add_target(const struct build_tree *tree, const char *name, bool with_executables, struct intern *seen,
                       target_list *out)
{
    const struct build_target *target = build_tree_find(tree, name);
    if (!target || (!with_executables && text_equal(target->type, "EXECUTABLE")))
        return;
    size_t known_count = seen->keys.count;
    if (intern_add_text(seen, name) != known_count)
        return;
    *VECTOR_PUSH(out) = target;
    VECTOR_EACH (used, &target->uses)
        add_target(tree, *used, false, seen, out);
}

void build_tree_closure(const struct build_tree *tree, const char *program, const struct strvec *needs,
                        target_list *out)
{
    AUTO_INTERN seen = {0};
    if (program)
        add_target(tree, program, true, &seen, out);
    VECTOR_EACH (name, needs)
        add_target(tree, *name, !program, &seen, out);
}

bool build_target_is_binary(const struct build_target *target)
{
    return target->file && !text_equal(target->type, "STATIC_LIBRARY");
}

bool build_tree_is_cmake_code(const char *path)
{
    return text_ends_with(path, ".cmake") || text_equal(path_name(path), "CMakeLists.txt");
}
