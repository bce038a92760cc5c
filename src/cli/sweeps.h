/* What `sweep`, `show` and `compare` do with sweeps, in each format. */
#pragma once

#include "cli/command.h"
#include "compare/rule.h"
#include "sweep/result.h"

void print_sweeps(const struct arguments *arguments, const sweep_group *sweeps, bool everything);
/* These take the sweeps that the operands name. */
bool show_sweeps(const struct arguments *arguments, bool everything, struct error *err);
bool compare_sweeps(const struct arguments *arguments, const rule_list *rules, struct error *err);
