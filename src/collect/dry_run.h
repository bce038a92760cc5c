/* What a dry run does in place of the third step. */
#pragma once

#include "collect/program/subject.h"
#include "collect/schedule.h"

/* Puts each remaining pass in the account as planned, with its command. It writes nothing. */
bool dry_run_describe(struct schedule *schedule, const struct subject *subject, struct journal *journal,
                      struct error *err);
