/* Which kernels a program launches. */
#pragma once

#include "collect/request.h"

/* Runs the back end's discovery alone, in a scratch folder. The caller owns *out. */
bool kernels_list(const struct request *request, struct profile **out, struct error *err);
