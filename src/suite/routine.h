/* What comes before a measurement: SETUP, a plain run of the program, PASS_REGEX and VERIFY. */
#pragma once

#include "suite/case.h"

/* Appends what a measurement depends on through it: words that say what it does, and words that may name the files
 * that it reads or writes. */
void routine_describe(const struct routine *routine, struct strvec *words, struct strvec *files);
/* `environment` is the program's. A step that fails is ERROR_ABORTED, and shows the end of the step's log. */
bool routine_set_up(const struct suite_case *which, const struct strvec *environment, struct error *err);
/* Runs nothing unless the case has VERIFY or PASS_REGEX. */
bool routine_verify(const struct suite_case *which, const struct strvec *environment, struct error *err);
