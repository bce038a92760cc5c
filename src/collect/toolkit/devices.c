#include "collect/toolkit/devices.h"

#include "base/environment.h"
#include "base/text.h"
#include "store/device_lock.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SEPARATORS ", "

struct mask {
    const char *variable; /* NULL if none is set, and every device is visible */
    struct strvec devices;
};

#define AUTO_MASK AUTO(mask_release) struct mask

static void mask_release(struct mask *mask)
{
    strvec_release(&mask->devices);
}

/* NULL unless `position` is a number that the list reaches. */
static const char *at_position(const struct strvec *list, const char *position)
{
    long number = -1;
    return text_to_long(position, &number) && number >= 0 && (size_t)number < list->count ? list->items[number] : NULL;
}

static const char *find_inner_variable(const struct backend *backend, const struct strvec *environment)
{
    for (const char *const *name = backend->inner_device_variables; name && *name; name++) {
        const char *value = environment_get(environment, *name);
        if (value && *value)
            return *name;
    }
    return NULL;
}

/* An inner mask counts within the outer one. Slurm writes the same list into both, and means it once. */
static void read_mask(const struct backend *backend, const struct strvec *environment, struct mask *out)
{
    const char *inner_variable = find_inner_variable(backend, environment);
    const char *inner = inner_variable ? environment_get(environment, inner_variable) : NULL;
    const char *outer = environment_get(environment, backend->device_variable);
    out->variable = outer ? backend->device_variable : inner_variable;
    if (!outer || !inner || text_equal(outer, inner)) {
        strvec_split(&out->devices, out->variable ? environment_get(environment, out->variable) : "", SEPARATORS);
        return;
    }
    AUTO_STRVEC devices = {0};
    AUTO_STRVEC picks = {0};
    strvec_split(&devices, outer, SEPARATORS);
    strvec_split(&picks, inner, SEPARATORS);
    VECTOR_EACH (pick, &picks) {
        const char *device = at_position(&devices, *pick);
        if (device || strvec_contains(&devices, *pick))
            strvec_push(&out->devices, device ? device : *pick);
    }
}

static void read_inherited_mask(const struct backend *backend, struct mask *out)
{
    AUTO_STRVEC inherited = {0};
    environment_inherit(&inherited);
    read_mask(backend, &inherited, out);
}

bool devices_is_mask(const struct backend *backend, const char *variable)
{
    return text_equal(variable, backend->device_variable) ||
           text_matches_any(variable, backend->inner_device_variables);
}

bool devices_are_given(const struct backend *backend)
{
    AUTO_MASK given = {0};
    read_inherited_mask(backend, &given);
    return given.variable != NULL;
}

/* What the case's own variables ask for, apart from those that it only inherited. */
static void read_own_mask(const struct backend *backend, const struct strvec *environment, struct mask *out)
{
    AUTO_STRVEC own = {0};
    VECTOR_EACH (variable, environment) {
        AUTO_FREE char *name = environment_name(*variable);
        if (!text_equal(getenv(name), environment_get(environment, name)))
            strvec_push(&own, *variable);
    }
    read_mask(backend, &own, out);
}

static bool has_all(const struct strvec *list, const struct strvec *members)
{
    VECTOR_EACH (member, members)
        if (!strvec_contains(list, *member))
            return false;
    return true;
}

/* `peers` are chosen together with `wanted`. They are all names or all positions, or two could be the same device. */
static bool narrow(const struct mask *given, const struct strvec *wanted, const struct strvec *peers,
                   struct strvec *out, struct error *err)
{
    bool are_names = !given->variable || has_all(&given->devices, peers);
    VECTOR_EACH (word, wanted) {
        const char *device = are_names ? *word : at_position(&given->devices, *word);
        if (!device) {
            AUTO_FREE char *asked = strvec_join(peers, ",");
            AUTO_FREE char *list = strvec_join(&given->devices, ",");
            return fail(err, ERROR_INPUT,
                        "cannot use device %s, because %s gives this job only \"%s\"; choose among those, by name or "
                        "by position from 0, or unset the variable",
                        asked, given->variable, list);
        }
        strvec_push(out, device);
    }
    return true;
}

bool devices_confine(const struct request *request, struct strvec *environment, struct error *err)
{
    const struct backend *backend = request->backend;
    const char *device = request->environment.device;
    const struct strvec *pool = request->environment.device_pool;
    if (device && !device_is_name(device))
        return fail(err, ERROR_USAGE, "--device takes a device's number or UUID, not \"%s\"", device);
    if (!backend->device_variable)
        return true;

    AUTO_MASK given = {0};
    AUTO_MASK wanted = {0};
    read_inherited_mask(backend, &given);
    if (device)
        strvec_push(&wanted.devices, device);
    else
        read_own_mask(backend, environment, &wanted);
    bool chooses = device || wanted.variable;
    bool is_pooled = device && pool && strvec_contains(pool, device);
    AUTO_STRVEC narrowed = {0};
    if (!narrow(&given, &wanted.devices, is_pooled ? pool : &wanted.devices, &narrowed, err))
        return false;
    AUTO_FREE char *list = strvec_join(chooses ? &narrowed : &given.devices, ",");
    if (!chooses && !given.variable)
        return true;
    environment_set(environment, backend->device_variable, list);
    for (const char *const *name = backend->inner_device_variables; name && *name; name++)
        environment_set(environment, *name, NULL);
    return true;
}

/* Under a cgroup Slurm's mask counts from 0, and another variable has the machine's numbers in the same order. */
static bool ask_slurm(const struct backend *backend, const struct strvec *visible, struct strvec *out)
{
    const char *list = getenv("SLURM_STEP_GPUS") ? getenv("SLURM_STEP_GPUS") : getenv("SLURM_JOB_GPUS");
    AUTO_STRVEC granted = {0};
    AUTO_MASK given = {0};
    strvec_split(&granted, list ? list : "", SEPARATORS);
    read_inherited_mask(backend, &given);
    if (!granted.count || granted.count != given.devices.count)
        return false;
    for (size_t i = 0; i < granted.count; i++)
        if (strvec_contains(visible, given.devices.items[i]))
            strvec_push(out, granted.items[i]);
    return true;
}

static int compare_numbers(const void *left, const void *right)
{
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

/* A driver numbers from 0 the device nodes that a container or a cgroup lets it open. */
static void list_usable_nodes(const char *prefix, struct strvec *numbers)
{
    AUTO_FREE char *pattern = xasprintf("%s[0-9]*", prefix);
    AUTO(globfree) glob_t nodes = {0};
    glob(pattern, GLOB_NOSORT, NULL, &nodes);
    for (size_t i = 0; i < nodes.gl_pathc; i++) {
        const char *digits = nodes.gl_pathv[i] + strlen(prefix);
        long number = 0;
        if (text_to_long(digits, &number) && access(nodes.gl_pathv[i], R_OK | W_OK) == 0)
            strvec_push(numbers, digits);
    }
    VECTOR_SORT(numbers, compare_numbers);
}

void devices_list_physical(const struct backend *backend, const struct strvec *environment, struct strvec *out)
{
    AUTO_MASK visible = {0};
    AUTO_STRVEC nodes = {0};
    read_mask(backend, environment, &visible);
    if (ask_slurm(backend, &visible.devices, out))
        return;
    if (backend->device_node_prefix)
        list_usable_nodes(backend->device_node_prefix, &nodes);
    if (!visible.devices.count)
        strvec_extend(out, &nodes);
    VECTOR_EACH (device, &visible.devices) {
        const char *node = at_position(&nodes, *device);
        strvec_push(out, node ? node : *device);
    }
}
