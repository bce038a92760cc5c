#include "backend/ncu/program.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "format/lines.h"

#include <glob.h>
#include <string.h>

enum { QUESTION_TIMEOUT_SECONDS = 60, ANSWER_LIMIT_BYTES = 64 << 20, ERROR_TEXT_LIMIT_BYTES = 1000 };

static char *newest_match(const char *pattern)
{
    glob_t matches;
    if (glob(pattern, 0, NULL, &matches) != 0)
        return NULL;
    const char *newest = matches.gl_pathv[0];
    for (size_t i = 1; i < matches.gl_pathc; i++)
        newest = strverscmp(matches.gl_pathv[i], newest) > 0 ? matches.gl_pathv[i] : newest;
    char *path = path_find_program(newest, NULL);
    globfree(&matches);
    return path;
}

static char *find_installed(const struct strvec *environment)
{
    static const char *const variables[] = {"CUDA_HOME", "CUDA_PATH"};
    static const char *const patterns[] = {"/usr/local/cuda/bin/ncu", "/opt/nvidia/nsight-compute/*/ncu",
                                           "/usr/local/NVIDIA-Nsight-Compute*/ncu", "/usr/local/cuda-*/bin/ncu"};
    char *path = path_find_program("ncu", environment_get(environment, "PATH"));
    for (size_t i = 0; !path && i < ARRAY_SIZE(variables); i++) {
        const char *toolkit = environment_get(environment, variables[i]);
        AUTO_FREE char *file = toolkit && *toolkit ? path_join(toolkit, "bin/ncu") : NULL;
        path = file ? path_find_program(file, NULL) : NULL;
    }
    for (size_t i = 0; !path && i < ARRAY_SIZE(patterns); i++)
        path = newest_match(patterns[i]);
    return path;
}

bool ncu_find_program(const struct strvec *environment, const char *requested, char **path, struct error *err)
{
    *path = requested ? NULL : find_installed(environment);
    const struct job job = {.environment = environment};
    return *path || backend_locate_program(&job, requested, "ncu", "install NVIDIA Nsight Compute", path, err);
}

char *ncu_install_folder(const char *program)
{
    AUTO_FREE char *real = path_resolve(NULL, program);
    AUTO_FREE char *folder = path_parent(real);
    /* A CUDA toolkit's bin/ncu is a script that starts the newest one beside it. */
    AUTO_FREE char *pattern = path_join(folder, "../nsight-compute-*/ncu");
    AUTO_FREE char *inner = text_equal(path_name(folder), "bin") ? newest_match(pattern) : NULL;
    return inner ? path_parent(inner) : STEAL(&folder);
}

void ncu_start_command(struct strvec *argv, const char *program)
{
    strvec_push_all(argv, program, "--config-file", "off", NULL);
}

void ncu_adjust_environment(struct strvec *environment)
{
    environment_set(environment, "NV_COMPUTE_PROFILER_DISABLE_STOCK_FILE_DEPLOYMENT", "1");
}

bool ncu_run_isolated(const struct process_spec *spec, const struct strvec *environment, struct process_result *result,
                      struct error *err)
{
    AUTO_STRVEC own = {0};
    strvec_extend(&own, environment);
    ncu_adjust_environment(&own);
    environment_set(&own, "LC_ALL", "C");
    /* Newer versions also read a file that renames kernels, from the home and working folders. */
    environment_set(&own, "HOME", "/nonexistent");
    environment_set(&own, "XDG_CONFIG_HOME", NULL);
    struct process_spec isolated = *spec;
    isolated.environment = &own;
    isolated.working_folder = "/";
    return process_run(&isolated, result, err);
}

char *ncu_error_lines(const char *path)
{
    static const char mark[] = "==ERROR==";
    AUTO_LINES lines = NULL;
    struct error ignored;
    if (!lines_open(path, &lines, &ignored))
        return NULL;
    AUTO_STRBUF text = {0};
    for (struct line line; text.length < ERROR_TEXT_LIMIT_BYTES && lines_next_with(lines, '=', &line);)
        if (text_starts_with(line.text, mark))
            strbuf_format(&text, "%s%.600s", text.length ? " " : "", text_trim(line.text + strlen(mark)));
    return STEAL(&text.data);
}

bool ncu_ask(const char *program, const struct strvec *environment, const char *const *words, struct strbuf *out,
             struct error *err)
{
    AUTO_SCRATCH char *folder = scratch_new(err);
    if (!folder)
        return false;
    AUTO_FREE char *output = path_join(folder, "answer");
    AUTO_STRVEC argv = {0};
    ncu_start_command(&argv, program);
    for (const char *const *word = words; *word; word++)
        strvec_push(&argv, *word);
    const struct process_spec spec = {.argv = &argv,
                                      .stdout_path = output,
                                      .stderr_path = output,
                                      .timeout_seconds = QUESTION_TIMEOUT_SECONDS,
                                      .file_limit_bytes = ANSWER_LIMIT_BYTES};
    struct process_result result;
    if (!ncu_run_isolated(&spec, environment, &result, err) || !file_read(output, ANSWER_LIMIT_BYTES, out, err))
        return false;
    AUTO_FREE char *errors = ncu_error_lines(output);
    if (result.return_code == 0 && !errors)
        return true;
    AUTO_FREE char *end = process_describe_end(&result);
    AUTO_FREE char *last_line = file_tail(output, 1);
    return fail(err, ERROR_INPUT, "`%s %s` %s: %s", program, words[0], end, errors ? errors : text_trim(last_line));
}
