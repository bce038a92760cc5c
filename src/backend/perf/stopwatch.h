/* The command of every pass: this program, as `assist perf`, runs the user's again and again and writes down the times.
 * Given a sampler, it then becomes that, with a second stopwatch under it that repeats the program for the samples. */
#pragma once

#include "base/error.h"
#include "base/strvec.h"

/* The second stopwatch's name among the samples, and that of its children until they become the program. */
#define STOPWATCH_PROCESS_NAME "msopprof-clock"

/* The words before the stopwatch's other options. */
void stopwatch_start_command(struct strvec *argv, const char *folder);
/* A program that fails is a result, which is written down. */
bool stopwatch_main(const struct strvec *words, struct error *err);
