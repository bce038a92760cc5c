/* Limits: METRIC:+5%, METRIC:-5%, METRIC:max=120 or METRIC:min=80, with an optional @KERNEL_GLOB. */
#pragma once

#include "base/error.h"
#include "base/strvec.h"

enum rule_kind { RULE_RISE, RULE_FALL, RULE_MAX, RULE_MIN };

struct rule {
    char *text; /* as typed */
    char *metric;
    enum rule_kind kind;
    double bound;      /* a percentage from 0 up, or a value in the metric's unit */
    char *kernel_glob; /* NULL: every kernel, and the whole program */
};

/* A zeroed one is empty. */
typedef VECTOR(struct rule) rule_list;

#define AUTO_RULES AUTO(rule_list_release) rule_list

/* Whether it is a percentage, and so needs a baseline. */
bool rule_is_relative(const struct rule *rule);
/* Both append. Failures are ERROR_USAGE. */
bool rule_parse(const char *text, rule_list *rules, struct error *err);
bool rule_parse_all(const struct strvec *texts, rule_list *rules, struct error *err);
void rule_list_release(rule_list *rules);
