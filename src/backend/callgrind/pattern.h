/* Spells functions for --toggle-collect and --dump-after.
 *
 * Callgrind keeps the patterns of all its options in one prefix tree, and loses a pattern, without a word, when another
 * shares its beginning: of `add` and `add2`, only one is counted. It also has no escape for the `*` of a pointer type.
 * So each pattern gets a branch of the tree to itself, by a leading wildcard where need be, and is checked against the
 * functions that the program is known to run. */
#pragma once

#include "backend/callgrind/costs.h"
#include "base/strvec.h"

/* `chosen` marks functions of the costs. False if there are more than can be told apart. */
bool pattern_spell(const struct costs *costs, const bool *chosen, struct strvec *toggles, struct strvec *dumps);
