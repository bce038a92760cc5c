#include "cmake_tree/case_file.h"

#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"

#include <stdlib.h>

void case_file_read_commands(const struct records *records, const char *keyword, command_list *out)
{
    AUTO_FREE char *begin = xasprintf("%s_BEGIN", keyword);
    struct strvec *command = NULL;
    VECTOR_EACH (record, &records->list) {
        if (text_equal(record->key, begin))
            command = VECTOR_PUSH(out);
        else if (command && text_equal(record->key, keyword))
            strvec_push(command, record->value);
    }
}

static const char *resolve(struct case_file *file, const char *base, const char *path)
{
    AUTO_FREE char *resolved = path ? path_resolve(base, path) : NULL;
    return arena_copy(&file->records.arena, resolved);
}

bool case_file_read(const struct build_tree *tree, const char *name, struct case_file *out, struct error *err)
{
    struct records *records = &out->records;
    out->path = xasprintf("%s/%s.case", tree->folder, name);
    if (!records_read(out->path, records, err))
        return false;
    out->name = records_get(records, "name");
    out->source_directory = records_get(records, "source_directory");
    out->binary_directory = records_get(records, "binary_directory");
    out->target = records_get(records, "target");
    if (!text_equal(out->name, name) || !out->source_directory || !out->binary_directory ||
        !records_get(records, out->target ? "program" : "COMMAND"))
        return fail(err, ERROR_INPUT, "%s is incomplete; configure the project again", out->path);
    out->installed = records_get(records, "INSTALLED") != NULL;

    const char *folder = records_get(records, "WORKING_DIRECTORY");
    out->working_folder = resolve(out, out->binary_directory, folder || out->installed ? folder : ".");
    out->baseline = resolve(out, out->source_directory, records_get(records, "BASELINE"));
    out->accept_target = arena_format(&records->arena, "%s-accept", records_get(&tree->records, "target_name"));
    out->collection_root = arena_format(&records->arena, "%s/%s", tree->results_folder, name);
    out->work_folder = arena_format(&records->arena, "%s/work/%s", tree->folder, name);

    records_get_all(records, "needs", &out->needs);
    records_get_all(records, "VARIANT", &out->variant);
    records_get_all(records, "LIMITS", &out->limits);
    records_get_all(records, "setting", &out->settings);
    case_file_read_commands(records, "SETUP", &out->setup);
    case_file_read_commands(records, "VERIFY", &out->verify);

    AUTO_STRVEC environment = {0};
    records_get_all(records, "ENVIRONMENT", &environment);
    secret_learn(&environment);
    secret_learn(&out->variant);
    return true;
}

const char *case_file_keyword(const struct case_file *file, const char *keyword)
{
    return records_get(&file->records, keyword);
}

void case_file_release_commands(command_list *list)
{
    VECTOR_EACH (command, list)
        strvec_release(command);
    free(list->items);
}

void case_file_release(struct case_file *file)
{
    free(file->path);
    strvec_release(&file->needs);
    strvec_release(&file->variant);
    strvec_release(&file->limits);
    strvec_release(&file->settings);
    case_file_release_commands(&file->setup);
    case_file_release_commands(&file->verify);
    records_release(&file->records);
    *file = (struct case_file){0};
}
