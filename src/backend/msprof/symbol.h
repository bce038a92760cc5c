/* Kernel names as people write them, and as the profiler matches them: against raw, often mangled, symbols. */
#pragma once

#include "base/error.h"

/* "ns::add" for "_ZN2ns3addIfEEvPh"; any other text is copied. The caller frees it. */
char *symbol_plain_name(const char *symbol);
bool symbol_check_filter(const char *filter, struct error *err);
/* The filter, with the mangled spellings of each plain name added. The caller frees it. */
char *symbol_widen_filter(const char *filter);
/* Whether the filter has only plain names, none of them this kernel's: it matched as a prefix. */
bool symbol_matched_by_prefix(const char *filter, const char *name, const char *symbol);
