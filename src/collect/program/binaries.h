/* The code that a program runs, and whether its kernels have line tables. */
#pragma once

#include "store/context.h"

/* Appends the program and the shared libraries that it would load in this environment. */
bool binaries_list(const char *program, const struct strvec *environment, const char *working_folder,
                   struct strvec *out, struct error *err);
enum line_tables binaries_find_lines(const struct backend *backend, const struct strvec *binaries,
                                     struct line_search *search);
void line_search_release(struct line_search *search);
