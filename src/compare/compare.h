/* Two profiles side by side, as data: what changed, why, and whether the limits hold.
 *
 * The rules of profile.h hold, with the comparison's own arena. It borrows the profiles and the rules. */
#pragma once

#include "compare/rule.h"
#include "profile/profile.h"

/* How long a unit was busy. Pipes are ordered by this, since a kernel can get faster at an unchanged percentage. */
struct busy_change {
    double base_us; /* NAN when it is not known */
    double current_us;
    bool estimated; /* as the percentage of the duration, for lack of a `pipe_<unit>_us` */
};

struct metric_change {
    const char *name;
    const char *unit;
    struct spread base; /* all NAN on a side that lacks it */
    struct spread current;
    size_t base_repeats;
    size_t current_repeats;
    double change_pct;       /* of the medians; NAN when a side is absent, or when only the base is 0 */
    double weight;           /* what its list is ordered by */
    struct busy_change busy; /* only in a list of pipes */
};

/* Of a source line or a function, in one launch. A cost is NAN where a summary left that row out. */
struct cost_change {
    const char *name; /* the function's; NULL for a line */
    const char *file;
    long line;        /* in the new source, if the line is still there; -1 for a function */
    const char *text; /* the line's, when the result holds it */
    double base;
    double current;
    double bound;      /* the most that a cost that is NAN can be */
    bool only_in_base; /* `line` is then the baseline's number */
};

/* A kernel's launches of one shape. */
struct group_change {
    const char *shape;                  /* NULL when it is not known */
    const struct launch_group *base;    /* NULL for a new shape */
    const struct launch_group *current; /* NULL for a missing one */
    struct metric_change main;
};

typedef VECTOR(struct group_change) group_change_list;
typedef VECTOR(struct metric_change) metric_change_list;
typedef VECTOR(struct cost_change) cost_change_list;

/* What became of the findings. The lists are empty unless the kernel's cost really moved. */
struct finding_outcome {
    bool is_known;           /* both sides are sound, and can be compared */
    double gain;             /* the baseline's cost over the new one */
    finding_list resolved;   /* the baseline's, each with its estimate */
    finding_list introduced; /* of a kernel that got slower */
};

/* Lists hold only what differs, with the largest move first. */
struct kernel_change {
    const char *name;
    const struct kernel *base;    /* NULL for a new kernel */
    const struct kernel *current; /* NULL for a missing one */
    struct metric_change main;
    struct metric_change total;
    group_change_list groups; /* all of them, if both sides know their shapes and one has several; else none */
    metric_change_list pipes; /* `pipe_<unit>_pct` */
    metric_change_list metrics;
    cost_change_list lines;
    cost_change_list functions;
    struct finding_outcome outcome;
    text_list explanation; /* a few sentences */
};

/* A condition that differs; NULL on a side that does not record it. */
struct difference {
    const char *name;
    const char *base;
    const char *current;
    bool blocking; /* the results cannot be compared */
};

/* From the best to the worst. */
enum outcome {
    OUTCOME_NO_LIMITS, /* only as a verdict */
    OUTCOME_PASSED,
    OUTCOME_INCONCLUSIVE,
    OUTCOME_UNJUDGED,
    OUTCOME_EXCEEDED,
};

enum check_scope {
    SCOPE_PROGRAM, /* a metric of the whole program, or a rule that matched nothing */
    SCOPE_KERNEL,
    SCOPE_GROUP,
    SCOPE_TOTAL,    /* of one kernel, or of all that the rule selects */
    SCOPE_COVERAGE, /* the launches that were not measured */
};

struct check_subject {
    enum check_scope scope;
    const char *kernel; /* the very pointer of its kernel_change, or NULL */
    const char *shape;  /* of a group */
};

/* One rule on one subject. */
struct limit_check {
    const struct rule *rule;
    struct check_subject subject;
    enum outcome outcome;
    struct metric_change change;
    double p_value;      /* NAN when no test was made */
    long repeats_needed; /* a side, to settle an inconclusive change; else -1 */
    const char *message; /* one line, without the rule and the subject */
};

struct comparison {
    struct arena arena;
    const struct profile *base;
    const struct profile *current;
    const char *base_label; /* "baseline" and "new"; replace them as you like */
    const char *current_label;
    const char *kernel_glob;     /* views show only these kernels, and what else fails a limit. NULL for all */
    const char *absent_baseline; /* the path of one that was named but does not exist */

    VECTOR(struct difference) differences;
    bool comparable;
    /* Matched ones, those that fail a check first and then by the size of their change; then new; then missing. */
    VECTOR(struct kernel_change) kernels;
    size_t matched_count;
    struct metric_change total;       /* its base is absent when it does not cover the same launches */
    text_list total_explanation;      /* the kernels that moved it most */
    const struct kernel *total_mover; /* the first of those, in the new result; or NULL */
    metric_change_list program_metrics;
    VECTOR(struct limit_check) checks;
    text_list notes; /* what the checks could not cover */
    enum outcome verdict;
    const struct limit_check *failed_check; /* the one that best explains a verdict that is no pass, or NULL */
    const char *headline;                   /* one line: the verdict, and how much was compared */
    const char *figures; /* one line to go with it: the change, and the coverage. NULL if neither is known */
};

#define AUTO_COMPARISON AUTO(comparison_release) struct comparison

/* `rules` may be NULL. So may `base`: `max` and `min` limits need none, and other limits are then unjudged. */
void comparison_make(struct comparison *out, const struct profile *base, const struct profile *current,
                     const rule_list *rules);
/* The same for a baseline that does not exist at `path`: the verdict is unjudged at best. */
void comparison_make_without(struct comparison *out, const char *path, const struct profile *current,
                             const rule_list *rules);
/* Fails with ERROR_LIMIT or ERROR_UNJUDGED, and the worst check as the message. */
bool comparison_gate(const struct comparison *comparison, struct error *err);
void comparison_release(struct comparison *comparison);

/* NULL for a check that is not about one kernel. */
const struct kernel_change *comparison_checked_kernel(const struct comparison *comparison,
                                                      const struct limit_check *check);
/* "add (grid 4x1x1)", "the total"; NULL for the whole program. The caller frees it. */
char *check_subject_name(const struct check_subject *subject);
/* Whether a check of this kernel did not pass. */
bool comparison_blames(const struct comparison *comparison, const struct kernel_change *kernel);
/* Whether this metric repeats exactly in this profile. */
bool metric_is_exact(const struct profile *profile, const char *name);
/* "compared", "passed", "inconclusive", "unjudged", "exceeded". */
const char *outcome_name(enum outcome outcome);
