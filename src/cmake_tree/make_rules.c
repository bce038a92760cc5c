#include "cmake_tree/make_rules.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

enum { MAKEFILE_LIMIT_BYTES = 256 << 20 };

static void read_lines(const char *folder, const char *name, struct strvec *out)
{
    AUTO_FREE char *path = path_join(folder, name);
    AUTO_STRBUF content = {0};
    struct error ignored;
    if (file_read(path, MAKEFILE_LIMIT_BYTES, &content, &ignored))
        strvec_split(out, strbuf_text(&content), "\n");
}

/* "ASC_FLAGS = -O3" becomes NAME=VALUE, with Make's escapes undone. */
static void add_variable(const char *line, struct strvec *variables)
{
    const char *equals = strstr(line, " = ");
    if (*line == '#' || !equals)
        return;
    AUTO_STRBUF variable = {0};
    strbuf_format(&variable, "%.*s=", (int)(equals - line), line);
    for (const char *at = equals + strlen(" = "); *at; at++) {
        at += text_starts_with(at, "$$") || text_starts_with(at, "\\#");
        strbuf_add_char(&variable, *at);
    }
    strvec_take(variables, strbuf_detach(&variable));
}

static char *expand(const char *rule, const struct strvec *variables)
{
    AUTO_STRBUF command = {0};
    for (const char *at = rule; *at; at++) {
        const char *close = text_starts_with(at, "$(") ? strchr(at, ')') : NULL;
        AUTO_FREE char *name = close ? xstrndup(at + 2, (size_t)(close - at - 2)) : NULL;
        const char *value = name ? environment_get(variables, name) : NULL;
        if (value) {
            strbuf_add(&command, value);
            at = close;
        } else {
            at += text_starts_with(at, "$$");
            strbuf_add_char(&command, *at);
        }
    }
    return strbuf_detach(&command);
}

void make_rules_list_commands(const char *folder, struct strvec *out)
{
    AUTO_STRVEC flag_lines = {0};
    AUTO_STRVEC variables = {0};
    AUTO_STRVEC rule_lines = {0};
    read_lines(folder, "flags.make", &flag_lines);
    read_lines(folder, "build.make", &rule_lines);
    VECTOR_EACH (line, &flag_lines)
        add_variable(*line, &variables);
    VECTOR_EACH (line, &rule_lines) {
        if (**line != '\t' || !strstr(*line, "_FLAGS)"))
            continue;
        const char *after_cd = text_starts_with(*line, "\tcd ") ? strstr(*line, " && ") : NULL;
        strvec_take(out, expand(after_cd ? after_cd + strlen(" && ") : *line + 1, &variables));
    }
}
