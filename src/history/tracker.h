/* What a run of the CMake targets does across commits: the line since the last run, the history, and the gate against
 * another revision. */
#pragma once

#include "suite/suite.h"

/* Runs the suite with those. */
bool tracker_run(const struct suite_request *request, struct project *project, struct error *err);
