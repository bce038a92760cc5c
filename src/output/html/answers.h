/* The first screen of one kernel: how long, what limits it, where in the source, what to try. It needs no script. */
#pragma once

#include "base/strbuf.h"
#include "output/html/selection.h"

/* `number` is the kernel's place in the selection. */
void answers_write(struct strbuf *out, const struct result *result, const struct selection *selection, size_t number);
