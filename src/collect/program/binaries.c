#include "collect/program/binaries.h"

#include "base/environment.h"
#include "base/path.h"
#include "base/text.h"
#include "collect/program/executable.h"
#include "format/elf.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* "\tlibm.so.6 => /lib/libm.so.6 (0x7f...)", or "\t/lib/ld.so (0x7f...)". */
static void add_listed_library(char *line, const char *working_folder, struct strvec *out)
{
    char *address = strrchr(line, '(');
    char *arrow = strstr(line, " => ");
    if (!address || (arrow && arrow + 4 > address))
        return;
    *address = '\0';
    const char *name = text_trim(arrow ? arrow + 4 : line);
    AUTO_FREE char *path = path_join(working_folder ? working_folder : "", name);
    if (path_is_file(path))
        strvec_push_unique(out, path);
}

bool binaries_list(const char *program, const struct strvec *environment, const char *working_folder,
                   struct strvec *out, struct error *err)
{
    strvec_push(out, program);
    AUTO_ELF_FACTS facts = {0};
    if (!elf_inspect(program, (const char *const[]){"", NULL}, false, &facts, err))
        return false;
    if (!facts.interpreter || access(facts.interpreter, X_OK) != 0)
        return true;

    /* The program's own loader knows the search rules; it lists the libraries and runs none of their code. */
    AUTO_FREE char *real_path = path_resolve(NULL, program);
    AUTO_STRVEC argv = {0};
    strvec_push_all(&argv, facts.interpreter, "--list", real_path, NULL);
    struct process_spec spec = {.argv = &argv,
                                .environment = environment,
                                .working_folder =
                                    working_folder && path_is_folder(working_folder) ? working_folder : NULL,
                                .timeout_seconds = 60};
    struct process_result result;
    AUTO_STRBUF listing = {0};
    if (!process_capture(&spec, &result, &listing, NULL, err))
        return false;
    AUTO_STRVEC lines = {0};
    strvec_split(&lines, strbuf_text(&listing), "\n");
    VECTOR_EACH (line, &lines)
        add_listed_library(*line, spec.working_folder, out);
    return true;
}

/* The system's and the toolkit's libraries hold code too, but not the user's kernel. */
static bool is_installed(const struct backend *backend, const char *library, const char *program)
{
    AUTO_FREE char *program_folder = path_parent(program);
    AUTO_FREE char *project = path_parent(program_folder);
    bool program_is_installed =
        text_matches_any(project, (const char *const[]){"/", "/usr", "/usr/local", "/opt", NULL});
    if (path_below(project, library) && !program_is_installed)
        return false;
    if (text_matches_any(library, (const char *const[]){"/lib/*", "/lib64/*", "/usr/lib*", "/usr/local/*", NULL}))
        return true;
    for (char **variable = environ; *variable; variable++) {
        AUTO_FREE char *name = environment_name(*variable);
        const char *value = *variable + strlen(name);
        if (text_starts_with(value, "=/") && value[2] && text_matches_any(name, backend->saved_variables) &&
            path_below(value + 1, library))
            return true;
    }
    return false;
}

enum line_tables binaries_find_lines(const struct backend *backend, const struct strvec *binaries,
                                     struct line_search *search)
{
    size_t images = 0;
    size_t with_lines = 0;
    bool doubtful = executable_is_interpreted(binaries->items[0]);
    for (size_t i = 0; i < binaries->count; i++) {
        const char *path = binaries->items[i];
        if (i && is_installed(backend, path, binaries->items[0]))
            continue;
        struct error ignored;
        AUTO_ELF_FACTS facts = {0};
        bool readable = elf_inspect(path, backend->build->device_sections, false, &facts, &ignored);
        *VECTOR_PUSH(&search->inspected) = (struct inspected_binary){xstrdup(path), facts.images_with_lines > 0,
                                                                     facts.images_with_info > 0, !readable};
        images += facts.image_count;
        with_lines += facts.images_with_lines;
        doubtful |= !readable;
    }
    if (with_lines)
        return LINES_PRESENT;
    if (!images || doubtful) {
        search->reason =
            "no kernel code was recognised in the program or its libraries, so Source is judged by its result";
        return LINES_UNKNOWN;
    }
    search->reason = "the kernel code has no line table";
    return LINES_ABSENT;
}

void line_search_release(struct line_search *search)
{
    VECTOR_EACH (binary, &search->inspected)
        free(binary->path);
    free(search->inspected.items);
    *search = (struct line_search){0};
}
