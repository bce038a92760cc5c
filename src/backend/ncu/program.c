#include "backend/ncu/program.h"

#include "backend/kit/tool.h"
#include "backend/ncu/symptoms.h"
#include "base/environment.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"

#include <glob.h>
#include <string.h>

enum { ANSWER_LIMIT_BYTES = 64 << 20 };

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
    return *path || tool_locate(environment, requested, "ncu", "install NVIDIA Nsight Compute", path, err);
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

void ncu_isolate(struct process_spec *spec, struct strvec *environment)
{
    ncu_adjust_environment(environment);
    environment_set(environment, "LC_ALL", "C");
    /* Newer versions also read a file that renames kernels, from the home and working folders. */
    environment_set(environment, "HOME", "/nonexistent");
    environment_set(environment, "XDG_CONFIG_HOME", NULL);
    spec->environment = environment;
    spec->working_folder = "/";
}

static char *last_line_of(const char *text)
{
    AUTO_FREE char *redacted = secret_redact(text);
    char *lines = text_trim(redacted);
    char *line_break = strrchr(lines, '\n');
    return xstrdup(line_break ? text_trim(line_break) : lines);
}

bool ncu_ask(const struct job *job, const char *const *words, struct strbuf *out, struct error *err)
{
    AUTO_STRVEC argv = {0};
    AUTO_STRVEC environment = {0};
    ncu_start_command(&argv, job->profiler);
    strvec_extend(&environment, job->environment);
    struct process_spec spec = {.argv = &argv, .file_limit_bytes = ANSWER_LIMIT_BYTES};
    ncu_isolate(&spec, &environment);
    AUTO_TOOL_ANSWER answer = {0};
    if (!tool_ask(spec, words, &answer, err))
        return false;
    strbuf_format(out, "%s%s", answer.output, answer.errors);
    AUTO_NCU_LOG log = {0};
    ncu_log_init(&log, NULL);
    symptoms_scan_text(&log.scan, answer.output);
    symptoms_scan_text(&log.scan, answer.errors);
    if (answer.succeeded && !log.errors.count)
        return true;
    AUTO_FREE char *said = log.errors.count ? strvec_join(&log.errors, " ") : last_line_of(strbuf_text(out));
    return fail(err, ERROR_INPUT, "`%s %s` %s: %s", job->profiler, words[0], answer.ending, said);
}
