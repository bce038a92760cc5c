/* The data files that a program expects in its working folder, as far as its strings tell. */
#pragma once

#include "base/strvec.h"

/* Appends the paths that start with "./" or "../" and have a data file's suffix. An unreadable program names none. */
void data_names_find(const char *program, struct strvec *hints);
