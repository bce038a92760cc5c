#include "backend/backend.h"
#include "cli/command.h"

static bool run(const struct arguments *arguments, struct error *err)
{
    const struct strvec *words = &arguments->operands;
    const struct backend *backend = words->count ? backend_find(words->items[0], err) : NULL;
    if (!backend || !backend->assist)
        return fail(err, ERROR_USAGE, "assist is a part of some back ends' commands, and is not run by hand");
    return backend->assist(&(struct strvec){.items = words->items + 1, .count = words->count - 1}, err);
}

const struct command assist_command = {
    .name = "assist",
    .usage = "BACKEND [WORD...]",
    .words = WORDS_VERBATIM,
    .run = run,
};
