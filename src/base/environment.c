#include "base/environment.h"

#include <string.h>
#include <unistd.h>

void environment_inherit(struct strvec *environment)
{
    for (char **variable = environ; *variable; variable++)
        if (strchr(*variable, '='))
            strvec_push(environment, *variable);
}

static size_t find(const struct strvec *environment, const char *name)
{
    size_t length = strlen(name);
    size_t at = 0;
    while (at < environment->count &&
           (strncmp(environment->items[at], name, length) != 0 || environment->items[at][length] != '='))
        at++;
    return at;
}

const char *environment_get(const struct strvec *environment, const char *name)
{
    size_t at = find(environment, name);
    return at < environment->count ? environment->items[at] + strlen(name) + 1 : NULL;
}

void environment_set(struct strvec *environment, const char *name, const char *value)
{
    char *variable = value ? xasprintf("%s=%s", name, value) : NULL;
    size_t at = find(environment, name);
    if (at < environment->count)
        strvec_remove(environment, at);
    if (variable)
        strvec_take(environment, variable);
}

void environment_apply(struct strvec *environment, const struct strvec *changes)
{
    VECTOR_EACH (change, changes) {
        AUTO_FREE char *name = environment_name(*change);
        const char *equals = strchr(*change, '=');
        environment_set(environment, name, equals ? equals + 1 : NULL);
    }
}

void environment_prepend(struct strvec *environment, const char *name, const char *folder)
{
    const char *rest = environment_get(environment, name);
    AUTO_FREE char *value = rest && *rest ? xasprintf("%s:%s", folder, rest) : xstrdup(folder);
    environment_set(environment, name, value);
}

void environment_prepend_all(struct strvec *environment, const char *name, const struct strvec *folders)
{
    for (size_t i = folders ? folders->count : 0; i > 0; i--)
        environment_prepend(environment, name, folders->items[i - 1]);
}

char *environment_name(const char *variable)
{
    return xstrndup(variable, strcspn(variable, "="));
}
