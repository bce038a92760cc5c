/* A private copy of one commit's files, with its submodules. */
#pragma once

#include "history/git.h"

/* Makes `folder` hold that commit and nothing else. Files that stay the same keep their times. The user's repository is
 * only read: the copy has an index and a HEAD of its own, so a build that asks git about itself gets that commit. */
bool checkout_update(const struct repository *repository, const char *commit, const char *folder, struct error *err);
