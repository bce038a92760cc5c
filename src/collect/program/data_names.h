/* The data files that a program names, as far as its strings tell. */
#pragma once

#include "base/strvec.h"

/* `hints` gets the paths that start with "./" or "../". `names` gets any text that may be a data file's path: most are
 * not, so only those that exist mean anything. An unreadable program names none. */
void data_names_find(const char *program, struct strvec *hints, struct strvec *names);
