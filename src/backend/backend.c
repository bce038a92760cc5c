#include "backend/backend.h"

#include "base/text.h"

#define BACKEND(name) extern const struct backend name##_backend;
#include "backends.inc"
#undef BACKEND

const struct backend *const backends[] = {
#define BACKEND(name) &name##_backend,
#include "backends.inc"
    NULL,
};

const struct backend *backend_find(const char *name, struct error *err)
{
    AUTO_STRBUF known = {0};
    for (const struct backend *const *backend = backends; *backend; backend++) {
        if (name ? text_equal((*backend)->name, name) : (*backend)->is_default)
            return *backend;
        strbuf_add_item(&known, ", ", (*backend)->name);
    }
    error_set(err, ERROR_USAGE, "unknown back end \"%s\"; choose from %s", name ? name : "", strbuf_text(&known));
    return NULL;
}
