/* What stays the same in a kernel's name from one build to the next. The caller frees each result. */
#pragma once

#include "profile/profile.h"

/* Without content hashes and the compiler's clone suffixes: "Add_0" for "Add_<hash>_0", "f" for "f.constprop.0". */
char *kernel_name_stable(const char *name);
/* Also without a return type and parameters: "ns::f<float>". A mangled name that is no template is decoded. */
char *kernel_name_qualified(const char *name);
/* Also without template arguments and whatever follows a hash: "ns::f", "Add". Any mangled name is decoded. */
char *kernel_name_bare(const char *name);

/* By its name or symbol, or by its name without the hash or the signature. A NULL glob selects all. */
bool kernel_is_selected(const struct kernel *kernel, const char *glob);
