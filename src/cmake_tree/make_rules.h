/* Makefile generators leave languages that are not CMake's own out of compile_commands.json. Their rules have them. */
#pragma once

#include "base/strvec.h"

/* Appends the compile commands of one target as the shell gets them, without a leading `cd`. `folder` is the target's
 * CMakeFiles/NAME.dir; one with no Makefile gives none. */
void make_rules_list_commands(const char *folder, struct strvec *out);
