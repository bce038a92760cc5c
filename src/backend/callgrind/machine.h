/* Valgrind on this machine. */
#pragma once

#include "backend/backend.h"

bool callgrind_locate(const struct job *job, const char *requested, char **path, struct strvec *companions,
                      struct error *err);
bool callgrind_probe(const struct job *job, struct offer *out, struct error *err);
/* Refuses a program that Valgrind is known not to run. */
bool callgrind_survey(const struct job *job, struct error *err);
void callgrind_examine(const struct job *job, const char *requested, check_list *checks);
/* The architecture, and the processor, by which the C library picks its routines. */
json_t *machine_conditions(void);
