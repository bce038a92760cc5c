#include "cmake_tree/writers.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/lines.h"

#include <string.h>
#include <strings.h>

/* The arguments of a line such as `file.cmake(3):  configure_file(in out )`, from the space after the first; NULL
 * unless the command writes files. */
static const char *find_written_arguments(const char *line)
{
    static const char *const commands[] = {
        "configure_file(", "execute_process(", "file(WRITE ",  "file(APPEND ",  "file(GENERATE ",    "file(CONFIGURE ",
        "file(TOUCH",      "file(COPY",        "file(RENAME ", "file(REMOVE",   "file(CREATE_LINK ", "file(DOWNLOAD ",
        "file(INSTALL ",   "export(",          "write_file(",  "exec_program(",
    };
    static const char separator[] = "):  ";
    const char *call = strstr(line, separator);
    for (size_t i = 0; call && i < ARRAY_SIZE(commands); i++)
        if (strncasecmp(call + strlen(separator), commands[i], strlen(commands[i])) == 0)
            return strchr(call + strlen(separator), ' ');
    return NULL;
}

/* By its name alone, since a path may be relative or hold "..". */
static bool names_file(const char *arguments, const char *path)
{
    const char *name = path_name(path);
    for (const char *at = strstr(arguments, name); at; at = strstr(at + 1, name))
        if (at > arguments && strchr("/ ;", at[-1]) && strchr(" ;", at[strlen(name)]))
            return true;
    return false;
}

void writers_find_in_trace(const char *trace_path, const struct strvec *paths, struct strvec *out)
{
    AUTO_LINES lines = NULL;
    struct line line;
    struct error ignored;
    if (!paths->count || !lines_open(trace_path, &lines, &ignored))
        return;
    while (lines_next(lines, &line)) {
        const char *arguments = find_written_arguments(line.text);
        VECTOR_EACH (path, paths)
            if (arguments && names_file(arguments, *path))
                strvec_push_unique(out, *path);
    }
}

/* Appends the rest of each line that starts with `prefix`. */
static void read_lines(const char *folder, const char *name, const char *prefix, struct strvec *out)
{
    AUTO_FREE char *path = path_join(folder, name);
    AUTO_LINES lines = NULL;
    struct line line;
    struct error ignored;
    bool opened = lines_open(path, &lines, &ignored);
    while (opened && lines_next(lines, &line))
        if (text_starts_with(line.text, prefix))
            strvec_push(out, line.text + strlen(prefix));
}

/* `build a b$ c | d: CUSTOM_COMMAND inputs` */
static void add_ninja_outputs(const char *build_root, const char *name, struct strvec *out)
{
    AUTO_STRVEC rules = {0};
    read_lines(build_root, name, "build ", &rules);
    VECTOR_EACH (rule, &rules) {
        const char *end = strstr(*rule, ": CUSTOM_COMMAND");
        AUTO_STRBUF word = {0};
        for (const char *at = *rule; end && at <= end && *at != '|'; at++) {
            if (at < end && *at != ' ') {
                at += *at == '$';
                strbuf_add_char(&word, *at);
            } else if (word.length) {
                AUTO_FREE char *output = strbuf_detach(&word);
                strvec_take(out, path_join(build_root, output));
            }
        }
    }
}

/* Each target's script for `make clean` has one quoted path a line, from the target's directory. */
static void add_make_outputs(const char *build_root, struct strvec *out)
{
    AUTO_STRVEC folders = {0};
    read_lines(build_root, "CMakeFiles/TargetDirectories.txt", "", &folders);
    VECTOR_EACH (folder, &folders) {
        AUTO_STRVEC lines = {0};
        read_lines(*folder, "cmake_clean.cmake", "  ", &lines);
        VECTOR_EACH (line, &lines) {
            AUTO_STRVEC words = {0};
            if (!text_matches(*line, "\"[./]*") || !strvec_split_shell(&words, *line))
                continue;
            AUTO_FREE char *directory = path_join(*folder, "../..");
            strvec_take(out, path_join(directory, words.items[0]));
        }
    }
}

void writers_list_outputs(const char *build_root, const char *source_root, struct strvec *out)
{
    AUTO_STRVEC outputs = {0};
    AUTO_STRVEC names = {0};
    struct error ignored;
    AUTO_FREE char *cmake_folder = path_join(build_root, "CMakeFiles");
    tree_list_names(cmake_folder, &names, &ignored);
    add_make_outputs(build_root, &outputs);
    add_ninja_outputs(build_root, "build.ninja", &outputs);
    VECTOR_EACH (name, &names) {
        AUTO_FREE char *relative = path_join("CMakeFiles", *name);
        if (text_ends_with(*name, ".ninja"))
            add_ninja_outputs(build_root, relative, &outputs);
    }
    AUTO_FREE char *real_build_root = path_resolve(NULL, build_root);
    AUTO_FREE char *real_source_root = path_resolve(NULL, source_root);
    VECTOR_EACH (output, &outputs) {
        /* CMake has several of its own for each folder and target. */
        const char *relative = path_below(build_root, *output);
        if (relative && path_is_contained(relative) &&
            text_matches_any(relative, TEXT_LIST("CMakeFiles/*", "*/CMakeFiles/*")))
            continue;
        AUTO_FREE char *real = path_resolve(NULL, *output);
        if (path_below(real_source_root, real) && !path_below(real_build_root, real))
            strvec_push_unique(out, real);
    }
}
