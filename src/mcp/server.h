/* A Model Context Protocol server on standard input and output. Each call of a tool runs this program as a child. */
#pragma once

#include "mcp/tool.h"

/* Returns when the input ends, or fails when the output does or a signal arrives. No child is left either way. */
bool server_run(const struct toolbox *toolbox, struct error *err);
