/* How the program was compiled, in words that are the same in any folder and on any day. */
#include "profile/summary.h"

#include "base/json.h"
#include "base/secret.h"
#include "base/text.h"

#include <string.h>

/* A longer value of a macro is more often a date, a commit or a credential than a setting. */
enum { MACRO_VALUE_LIMIT = 6 };

static void add_flag(struct strvec *flags, const char *word)
{
    const char *value = text_starts_with(word, "-D") ? strchr(word, '=') : NULL;
    AUTO_FREE char *name = xstrndup(word, value ? (size_t)(value - word) : strlen(word));
    const char *flag =
        value && (strlen(value + 1) > MACRO_VALUE_LIMIT || secret_is_credential(name + 2, value + 1)) ? name : word;
    if (!strchr(flag, '/') && !strvec_contains(flags, flag))
        strvec_push(flags, flag);
}

/* Leaves out the compiler, and whatever only says where files are. */
static void add_flags(struct strvec *flags, const struct strvec *words)
{
    static const char *const before_path[] = {"-[coIL]",   "-M[FTQ]",  "-isystem",       "-iquote", "-idirafter",
                                              "-isysroot", "-include", "--options-file", NULL};
    static const char *const of_files[] = {"-[IL]*", "-M", "-M[DMP]", "-MMD", "@*", NULL};
    size_t i = 0;
    while (i < words->count && words->items[i][0] != '-')
        i++;
    for (; i < words->count; i++) {
        const char *word = words->items[i];
        const char *next = words->items[i + 1];
        if (text_matches_any(word, before_path)) {
            i += next && next[0] != '-';
        } else if (text_equal(word, "-D") && next) {
            AUTO_FREE char *joined = xasprintf("-D%s", words->items[++i]);
            add_flag(flags, joined);
        } else if (!text_matches_any(word, of_files)) {
            add_flag(flags, word);
        }
    }
}

static void add_command(struct strvec *flags, const char *command)
{
    AUTO_STRVEC words = {0};
    strvec_split_shell(&words, command ? command : "");
    add_flags(flags, &words);
}

static void list_flags(const json_t *build, const json_t *cache, struct strvec *flags)
{
    size_t index = 0;
    json_t *entry = NULL;
    json_array_foreach (json_object_get(build, "compile_commands"), index, entry)
        add_command(flags, json_get_text(entry, "command"));
    json_array_foreach (json_object_get(build, "sub_builds"), index, entry) {
        AUTO_STRVEC words = {0};
        json_get_texts(entry, "flags", &words);
        add_flags(flags, &words);
    }
    if (flags->count)
        return;
    const char *name = NULL;
    json_object_foreach ((json_t *)cache, name, entry)
        if (text_matches(name, "CMAKE_*_FLAGS"))
            add_command(flags, json_string_value(entry));
}

static void put_joined(json_t *conditions, const char *key, const struct strvec *words, const char *separator)
{
    AUTO_FREE char *text = strvec_join(words, separator);
    if (words->count)
        json_put_text(conditions, key, text);
}

json_t *summary_conditions(const struct profile *profile)
{
    json_t *conditions = json_deep_copy(profile->conditions);
    const json_t *build = json_object_get(profile->provenance, "build");
    const json_t *cache = json_object_get(json_array_get(json_object_get(build, "cmake_caches"), 0), "values");
    const char *build_type = json_get_text(build, "configuration");
    build_type = build_type ? build_type : json_get_text(cache, "CMAKE_BUILD_TYPE");
    if (build_type && *build_type)
        json_put_text(conditions, "build_type", build_type);

    AUTO_STRVEC versions = {0};
    size_t index = 0;
    json_t *compiler = NULL;
    json_array_foreach (json_object_get(build, "compilers"), index, compiler) {
        const char *version = json_get_text(compiler, "version");
        if (version && !strvec_contains(&versions, version))
            strvec_push(&versions, version);
    }
    put_joined(conditions, "compilers", &versions, "; ");

    AUTO_STRVEC flags = {0};
    list_flags(build, cache, &flags);
    put_joined(conditions, "flags", &flags, " ");
    return conditions;
}
