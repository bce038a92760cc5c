/* Carries a command whole through a profiler that splits words on spaces and drops empty ones.
 *
 * Such a command goes through this program's hidden `launch` command, which decodes the words and becomes the program.
 * In a word, "%20" stands for a space and "%25" for a percent sign; a lone "%" is the empty word. */
#pragma once

#include "base/strvec.h"

/* As the first word, it sends the program's standard output to its standard error. No word is encoded so. */
#define LAUNCHER_DIVERT "%divert"

/* Appends the program and its arguments, through the launcher only if they need it or `diverts` is set. */
void launcher_add_command(struct strvec *argv, const char *program, const struct strvec *arguments, bool diverts);
/* The caller frees it. */
char *launcher_decode(const char *word);
