/* Whose code a cost is, by its address.
 *
 * On aarch64, Valgrind takes every plain `b` for a call. Once a function with a stack frame has run one, its return is
 * missed, and callgrind charges it for whatever its caller does next. The count of each instruction stays right, and
 * so do the site, target and number of each call. */
#pragma once

#include "backend/callgrind/read/costs.h"

/* `costs` holds the rows of one dump with --dump-instr. Sets `return_lost` of its functions, and gives for each row the
 * function that its address lies in. A row that a lost return carried into another object keeps a wrong function, as
 * addresses do not name their object. The caller frees the array. */
uint32_t *addresses_find_owners(struct costs *costs);
/* Whether the row, whose code is `owner`'s, is a call and not a jump within that function. */
bool addresses_is_call(const struct costs *costs, const struct costs_row *row, uint32_t owner);
/* Whether the address, if it is one of `object`, could lie in a marked function. */
bool addresses_lie_in(const struct costs *costs, const bool *marked, const char *object, uint64_t address);
