#include "cmake_tree/variant.h"

#include "base/environment.h"
#include "base/path.h"
#include "base/secret.h"
#include "base/text.h"
#include "cmake_tree/cache.h"
#include "cmake_tree/same_code.h"
#include "format/lines.h"

#include <string.h>

/* CMake ends its output with a list of them. */
static void list_unused(const struct nested_tree *nested, struct strvec *out)
{
    AUTO_FREE char *path = path_join(nested->root, NESTED_CONFIGURE_LOG);
    AUTO_LINES lines = NULL;
    struct line line;
    struct error ignored;
    bool opened = lines_open(path, &lines, &ignored);
    for (bool in_list = false; opened && lines_next(lines, &line);) {
        if (in_list && text_starts_with(line.text, "    "))
            strvec_push(out, text_trim(line.text));
        else
            in_list = in_list || strstr(line.text, "Manually-specified variables were not used");
    }
}

void variant_check(const struct nested_tree *nested, const struct product *own, const struct product *variant,
                   struct strvec *warnings)
{
    AUTO_STRVEC unused = {0};
    AUTO_STRVEC cache = {0};
    AUTO_STRBUF changes = {0};
    struct error ignored;
    list_unused(nested, &unused);
    cache_read(own->tree, &cache, &ignored);
    VECTOR_EACH (variable, &nested->variables) {
        AUTO_FREE char *name = nested_variable_name(*variable);
        const char *equals = strchr(*variable, '=');
        AUTO_FREE char *shown = secret_redact(*variable);
        if (strvec_contains(&unused, name))
            strvec_format(warnings, "the project never reads the VARIANT variable %s; check its spelling", name);
        else if (equals && !text_equal(environment_get(&cache, name), equals + 1))
            strbuf_add_item(&changes, " ", shown);
    }
    if (changes.length && same_code_is_identical(own, variant))
        strvec_format(warnings,
                      "VARIANT %s changes no code: this is the default program. Check that the value reaches the "
                      "compiler, and that no set() without CACHE hides it",
                      changes.data);
}
