/* One profile for people and for programs. `label` names it, and may be NULL. */
#pragma once

#include "profile/profile.h"

/* The first screen: how long, what limits it, where in the source, what to try. Colour only on a terminal. */
void show_print_text(FILE *stream, const struct profile *profile, const char *label);
