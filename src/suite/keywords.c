#include "suite/keywords.h"

#include "base/dialect.h"
#include "base/path.h"
#include "cmake_tree/kernel_code.h"

static const struct {
    const char *keyword;
    const char *flag;
} plain_keywords[] = {
    {"KERNEL_NAME", "kernel-name"}, {"LAUNCH_COUNT", "launch-count"}, {"WARM_UP", "warm-up"},
    {"REPEAT", "repeat"},           {"TIMEOUT", "timeout"},           {"DEVICE", "device"},
};

/* How a project says what the other flags do. The build's own settings choose the simulator and its chip. */
static const struct {
    const char *flag;
    const char *words;
} other_spellings[] = {
    {"app", "TARGET"},
    {"app-cwd", "WORKING_DIRECTORY"},
    {"app-arg", "ARGS"},
    {"input", "INPUTS"},
    {"env-var", "ENVIRONMENT"},
    {"preset", "PRESET"},
    {"feature", "FEATURES"},
    {"backend", "BACKEND"},
    {"strict", "STRICT"},
    {"debug-rebuild-command", "DEBUG_INFO auto"},
    {"no-reuse-existing", "MSOPPROF_FRESH=1"},
    {"output", "output folder (the build tree)"},
    {"simulator", "a simulator build"},
    {"soc-version", "-DSOC_VERSION"},
};

static void speak_in_keywords(const struct request *request)
{
    for (size_t i = 0; i < ARRAY_SIZE(plain_keywords); i++)
        dialect_add(plain_keywords[i].flag, plain_keywords[i].keyword);
    for (size_t i = 0; i < ARRAY_SIZE(other_spellings); i++)
        dialect_add(other_spellings[i].flag, other_spellings[i].words);
    for (const struct option_group *group = request->groups; group->rows; group++) {
        for (const struct option_row *row = group->rows; row->name; row++) {
            AUTO_FREE char *words = xasprintf("COLLECTOR_ARGS --%s", row->name);
            dialect_add(row->name, words);
        }
    }
}

static void add_each(struct strvec *flags, const char *flag, const struct strvec *values)
{
    VECTOR_EACH (value, values)
        strvec_format(flags, "--%s=%s", flag, *value);
}

static void add_program(const struct case_file *file, const struct programs *programs, struct strvec *flags)
{
    strvec_format(flags, "--operator-path=%s", file->source_directory);
    strvec_format(flags, "--app=%s", programs->shipped.program);
    strvec_format(flags, "--app-cwd=%s", programs->working_folder);
    AUTO_STRVEC arguments = {0};
    records_get_all(&file->records, "ARGS", &arguments);
    VECTOR_EACH (argument, &arguments) {
        AUTO_FREE char *translated = product_translate(&programs->own, &programs->shipped, *argument);
        strvec_format(flags, "--app-arg=%s", translated);
    }
    AUTO_STRVEC inputs = {0};
    records_get_all(&file->records, "INPUTS", &inputs);
    VECTOR_EACH (input, &inputs) {
        AUTO_FREE char *path = path_join(file->source_directory, *input);
        strvec_format(flags, "--input=%s", path);
    }
    add_each(flags, "input", &programs->shipped.installed_sources);
}

/* Either variable replaces both keywords. */
static void add_features(const struct suite_settings *settings, const struct case_file *file, struct strvec *flags)
{
    const char *preset = settings->preset ? settings->preset : case_file_keyword(file, "PRESET");
    strvec_format(flags, "--preset=%s", preset ? preset : "standard");
    AUTO_STRVEC features = {0};
    strvec_extend(&features, &settings->features);
    if (!settings->preset && !features.count)
        records_get_all(&file->records, "FEATURES", &features);
    add_each(flags, "feature", &features);
}

static bool add_backend(const struct case_file *file, const struct programs *programs, const char *pool_device,
                        struct strvec *flags, struct error *err)
{
    const char *name = case_file_keyword(file, "BACKEND");
    const struct backend *backend =
        name ? backend_find(name, err) : kernel_code_backend(&programs->shipped, programs->settings);
    if (!backend)
        return false;
    strvec_format(flags, "--backend=%s", backend->name);
    if (backend->device_variable && pool_device)
        strvec_format(flags, "--device=%s", pool_device);
    const struct build_rules *rules = backend->build;
    return !rules->add_options ||
           rules->add_options(programs->settings, case_file_keyword(file, "SOC_VERSION"), flags, err);
}

bool keywords_parse(const struct suite_settings *settings, const struct case_file *file,
                    const struct programs *programs, const char *pool_device, struct request *request,
                    struct error *err)
{
    AUTO_STRVEC flags = {0};
    speak_in_keywords(request);
    if (!add_backend(file, programs, pool_device, &flags, err))
        return false;
    add_program(file, programs, &flags);
    add_features(settings, file, &flags);
    for (size_t i = 0; i < ARRAY_SIZE(plain_keywords); i++) {
        const char *value = case_file_keyword(file, plain_keywords[i].keyword);
        if (value)
            strvec_format(&flags, "--%s=%s", plain_keywords[i].flag, value);
    }
    if (case_file_keyword(file, "STRICT"))
        strvec_push(&flags, "--strict");
    records_get_all(&file->records, "COLLECTOR_ARGS", &flags);
    if (settings->repeat > 0)
        strvec_format(&flags, "--repeat=%ld", settings->repeat);
    if (settings->fresh)
        strvec_push(&flags, "--no-reuse-existing");
    strvec_format(&flags, "--output=%s", file->collection_root);
    request->run.goes_on = settings->goes_on;
    request->environment.device_pool = &settings->devices;
    return request_parse(request, &flags, NULL, err);
}

void keywords_environment(const struct case_file *file, const struct programs *programs, const struct product *product,
                          struct strvec *out)
{
    AUTO_STRVEC variables = {0};
    records_get_all(&file->records, "ENVIRONMENT", &variables);
    VECTOR_EACH (variable, &variables)
        strvec_take(out, product_translate(&programs->own, product, *variable));
}
