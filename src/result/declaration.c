#include "result/declaration.h"

#include "base/json.h"
#include "base/text.h"
#include "diagnosis/diagnose.h"
#include "format/expression.h"

#include <math.h>

/* Leaves *out alone if `text` is NULL. */
static bool evaluate(const char *flag, const char *text, long launch_count, double *out, struct error *err)
{
    if (!text)
        return true;
    AUTO_EXPRESSION expression = NULL;
    const struct expression_value launches = {EXPRESSION_WHOLE, launch_count, (double)launch_count, NULL};
    if (!expression_parse(text, TEXT_LIST("launches"), &expression, err) ||
        !expression_evaluate(expression, &launches, out, err)) {
        err->kind = ERROR_USAGE;
        return fail_within(err, "%s", flag);
    }
    return *out > 0 || fail(err, ERROR_USAGE, "%s: \"%s\" is %.15g; the work must be above 0", flag, text, *out);
}

static bool check_chip(const char *name, const struct platform *platform, struct error *err)
{
    if (name && !*name)
        return fail(err, ERROR_USAGE, "--chip is empty; name the chip, or leave it out");
    if (!name || !platform || !platform->chips || platform_find_chip(platform, name))
        return true;
    AUTO_STRBUF names = {0};
    for (const struct chip *chip = platform->chips; chip->name; chip++)
        strbuf_add_item(&names, ", ", chip->name);
    return fail(err, ERROR_USAGE, "--chip: the limits of \"%s\" are not known; name one of %s, or leave it out", name,
                strbuf_text(&names));
}

bool declaration_check(const struct declaration *declared, const struct backend *backend, struct error *err)
{
    double value = NAN;
    return evaluate("--flops", declared->flops, 2, &value, err) &&
           evaluate("--bytes", declared->bytes, 2, &value, err) &&
           check_chip(declared->chip, backend ? backend->platform : NULL, err);
}

json_t *declaration_to_json(const struct declaration *declared)
{
    if (!declared->chip && !declared->flops && !declared->bytes)
        return NULL;
    return json_pack("{so so so}", "chip", json_text(declared->chip), "flops", json_text(declared->flops), "bytes",
                     json_text(declared->bytes));
}

/* In the table's spelling, so that it equals the name in results that have one. A result that names only a
 * family keeps that as its chip, and so stays comparable with those for which nothing was declared. */
static void name_chip(struct profile *profile, const struct platform *platform, const char *name)
{
    const char *own = json_get_text(profile->conditions, "chip");
    const struct chip *chip = platform ? platform_find_chip(platform, name) : NULL;
    if (name && !own)
        json_put_text(profile->conditions, "chip", chip ? chip->name : name);
    else if (chip && !platform_find_chip(platform, own) && text_starts_with(chip->name, own))
        json_put_text(profile->conditions, "chip_model", chip->name);
    else if (name && !text_equal(own, name) && (!chip || chip != platform_find_chip(platform, own)))
        profile_warn(profile, "--chip %s is not used: the result names its own chip, %s", name, own);
}

static bool declare_work(struct profile *profile, const char *flops, const char *bytes, struct error *err)
{
    long launch_count = 0;
    VECTOR_EACH (kernel, &profile->kernels)
        launch_count += (*kernel)->launch_count;
    return !launch_count || (evaluate("--flops", flops, launch_count, &profile->useful_work.flops, err) &&
                             evaluate("--bytes", bytes, launch_count, &profile->useful_work.bytes, err));
}

bool declaration_conclude(struct profile *profile, const struct declaration *declared, struct error *err)
{
    struct error unknown = {0};
    const struct backend *backend = backend_find(profile->backend, &unknown);
    const struct platform *platform = backend ? backend->platform : NULL;
    const json_t *recorded = json_object_get(profile->provenance, "declared");
    const struct declaration given = declared ? *declared : (struct declaration){0};
    if (!check_chip(given.chip, platform, err) ||
        !declare_work(profile, given.flops ? given.flops : json_get_text(recorded, "flops"),
                      given.bytes ? given.bytes : json_get_text(recorded, "bytes"), err))
        return false;
    name_chip(profile, platform, given.chip ? given.chip : json_get_text(recorded, "chip"));
    bool is_made = profile->diagnosis.is_made;
    if (!is_made || given.chip || given.flops || given.bytes)
        diagnose_profile(profile, platform ? platform : &(struct platform){0});
    return true;
}
