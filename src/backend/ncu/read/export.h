/* What `ncu --csv` printed for a user: the details page or the raw page, in any units and any locale, perhaps after the
 * program's own output or saved again by a spreadsheet. It is rewritten as the pages that we would have imported. */
#pragma once

#include "base/error.h"

bool ncu_export_recognise(const char *path);
bool ncu_export_write_raw(const char *path, FILE *page, struct error *err);
bool ncu_export_write_rules(const char *path, FILE *page, struct error *err);
