/* --config: a kernel's object file, which the toolkit's own launcher runs as a JSON file describes. */
#include "backend/msprof/msprof.h"

#include "base/json.h"
#include "base/path.h"

static bool add_file(const char *config, const char *working_folder, const char *name, struct strvec *files,
                     struct error *err)
{
    if (!name || !*name)
        return true;
    AUTO_FREE char *path = path_resolve(working_folder, name);
    strvec_push(files, path);
    return path_is_file(path) || fail(err, ERROR_INPUT,
                                      "%s names %s, which is not a file; a relative path starts at the "
                                      "working folder, which --app-cwd sets",
                                      config, path);
}

bool msprof_list_bare_kernel(const struct job *job, const char *working_folder, struct strvec *files, struct error *err)
{
    const struct msprof_options *options = job->options;
    if (!options->config)
        return true;
    AUTO_FREE char *config = path_resolve(job->operator_root, options->config);
    json_auto_t *document = NULL;
    if (!json_read_file(config, &document, err))
        return fail_within(err, "--config");
    AUTO_FREE char *object = json_get_bytes(document, "kernel_path");
    if (!object || !*object)
        return fail(err, ERROR_INPUT, "%s has no kernel_path; give it the path of the kernel's object file", config);
    if (!add_file(config, working_folder, object, files, err))
        return false;
    strvec_push(files, config);
    size_t case_index = 0;
    json_t *test_case = NULL;
    json_array_foreach (json_object_get(document, "test_cases"), case_index, test_case) {
        size_t index = 0;
        json_t *parameter = NULL;
        json_array_foreach (json_object_get(test_case, "param_desc"), index, parameter)
            if (!add_file(config, working_folder, json_get_text(parameter, "data_path"), files, err) ||
                !add_file(config, working_folder, json_get_text(parameter, "tiling_data_path"), files, err))
                return false;
    }
    return true;
}
