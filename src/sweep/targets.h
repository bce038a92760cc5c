/* A run of the CMake targets, which may name sweeps as well as cases. */
#pragma once

#include "suite/suite.h"

/* Checks the sweeps, has suite.h run the cases, and then runs and gates each sweep, after its reference. It carries on
 * and fails as `suite_run` does. */
bool targets_run(const struct suite_request *request, struct error *err);
