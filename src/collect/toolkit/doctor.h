/* What works on this machine. */
#pragma once

#include "collect/request.h"

/* *out is {ok, backend, sections: [{name, title, ok, checks: [{name, state, status, detail, fix}]}]}, with one section
 * for the folders and one for each back end. The first `ok` speaks of the folders and the request's back end. */
bool doctor_examine(const struct request *request, const char *output, json_t **out, struct error *err);
