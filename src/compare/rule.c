#include "compare/rule.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

bool rule_is_relative(const struct rule *rule)
{
    return rule->kind == RULE_RISE || rule->kind == RULE_FALL;
}

static bool is_metric_name(const char *text)
{
    return *text && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_")];
}

static bool parse_decimal(const char *text, double *out)
{
    return !text[strspn(text, " 0123456789.eE+-")] && text_to_double(text, out);
}

static bool parse_bound(char *text, struct rule *rule)
{
    if (text_starts_with(text, "max=") || text_starts_with(text, "min=")) {
        rule->kind = text[1] == 'a' ? RULE_MAX : RULE_MIN;
        return parse_decimal(text + 4, &rule->bound);
    }
    if ((*text != '+' && *text != '-') || !text_ends_with(text, "%") || strpbrk(text + 1, "+-"))
        return false;
    rule->kind = *text == '+' ? RULE_RISE : RULE_FALL;
    text[strlen(text) - 1] = '\0';
    return parse_decimal(text + 1, &rule->bound);
}

static bool fail_rule(const char *text, const char *problem, struct error *err)
{
    return fail(err, ERROR_USAGE,
                "the limit \"%.200s\" %s; write METRIC:+5%%, METRIC:-5%%, METRIC:max=120 or METRIC:min=80, with an "
                "optional @KERNEL_GLOB",
                text, problem);
}

bool rule_parse(const char *text, rule_list *rules, struct error *err)
{
    AUTO_FREE char *copy = xstrdup(text);
    char *glob = copy;
    char *bound = strsep(&glob, "@");
    char *metric = text_trim(strsep(&bound, ":"));
    glob = glob ? text_trim(glob) : NULL;
    struct rule rule = {0};
    if (!bound)
        return fail_rule(text, "has no colon after the metric", err);
    if (!is_metric_name(metric))
        return fail_rule(text, "does not start with a metric's name, which is lower-case words joined by _", err);
    if (!parse_bound(text_trim(bound), &rule))
        return fail_rule(text, "has no bound that can be read", err);
    if (glob && !*glob)
        return fail_rule(text, "names no kernel after the @", err);
    rule.text = xstrdup(text);
    rule.metric = xstrdup(metric);
    rule.kernel_glob = glob ? xstrdup(glob) : NULL;
    *VECTOR_PUSH(rules) = rule;
    return true;
}

bool rule_parse_all(const struct strvec *texts, rule_list *rules, struct error *err)
{
    VECTOR_EACH (text, texts)
        if (!rule_parse(*text, rules, err))
            return false;
    return true;
}

void rule_list_release(rule_list *rules)
{
    VECTOR_EACH (rule, rules) {
        free(rule->text);
        free(rule->metric);
        free(rule->kernel_glob);
    }
    free(rules->items);
    *rules = (rule_list){0};
}
