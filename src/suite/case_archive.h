#pragma once

#include "suite/case.h"

/* Packs the case's collection beside it, in the ARCHIVE format, unless that archive is up to date. One that an earlier
 * run left in another format is removed. */
bool case_archive_update(const struct suite_case *which, struct error *err);
