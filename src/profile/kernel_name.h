/* Kernel names: decoding a symbol, the parts of a signature, what survives a rebuild, and matching what a user typed.
 *
 * A `name` may be a mangled symbol, a demangled signature or a plain word. Any bytes are safe. The caller frees every
 * `char *` that is returned. */
#pragma once

#include "profile/profile.h"

/* The whole signature of an Itanium symbol. NULL if it is none, or is too long or too intricate to decode in bounded
 * time and memory. */
char *kernel_name_demangle(const char *symbol);
/* For people: "ns::gemm<16>" for "_ZN2ns4gemmILi16EEEvPh". A symbol that cannot be decoded whole still gives as much of
 * its name as can be. Any other text is copied. */
char *kernel_name_readable(const char *name);

/* Without content hashes and the compiler's clone suffixes: "Add_0" for "Add_<hash>_0", "f" for "f.constprop.0". */
char *kernel_name_stable(const char *name);
/* Also decoded, and without a return type and parameters: "ns::f<float>". */
char *kernel_name_qualified(const char *name);
/* For a sentence: the whole signature if it is short, and else the qualified name. */
char *kernel_name_brief(const char *name);
/* Also without template arguments and whatever follows a hash: "ns::f", "Add". */
char *kernel_name_bare(const char *name);

/* Whether `shortened` names the function `name` with some of its scopes left out: "a::k" for "a::b::k". Template
 * arguments and parameters are not compared. */
bool kernel_name_shortens(const char *shortened, const char *name);

/* The parts of a function's name. For "float ns::sum<float>(float const*, int) [clone .isra.0]": */
struct kernel_signature {
    char *whole;     /* "float ns::sum<float>(float const*, int)": the same for all of the compiler's clones */
    char *call;      /* "ns::sum<float>(float const*, int)" */
    char *qualified; /* "ns::sum<float>" */
    char *plain;     /* "ns::sum" */
};

#define AUTO_KERNEL_SIGNATURE AUTO(kernel_signature_release) struct kernel_signature

/* A symbol is taken as it is, not decoded. A version ("@@GLIBC_2.27") goes with the clone suffixes. */
struct kernel_signature kernel_signature_parse(const char *name);
void kernel_signature_release(struct kernel_signature *signature);

enum kernel_fit { KERNEL_FIT_NONE, KERNEL_FIT_GLOB, KERNEL_FIT_UNQUALIFIED, KERNEL_FIT_EXACT };

/* How well one alternative of --kernel-name fits a function, for choosing the best among all of a program's. Any part
 * of the signature may be named, with or without its leading scopes. Spaces do not count. */
enum kernel_fit kernel_name_fit(const char *name, const char *wanted);
/* Whether --kernel-name takes a device kernel. The filter is the whole name, or alternatives between `|`: each is the
 * name with its template arguments, or a glob of the name without them, with or without its scopes. */
bool kernel_name_passes(const char *name, const char *filter);
/* The glob of `show`, `report` and a limit's `@`: by the kernel's name or symbol, or by its name without the hash, the
 * signature or the template arguments. A NULL glob selects all. */
bool kernel_is_selected(const struct kernel *kernel, const char *glob);
