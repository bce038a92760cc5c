/* Function names as Valgrind spells them, and the shorter ways in which people do. */
#pragma once

#include "base/memory.h"

/* For "float ns::sum<float>(float const*, int) [clone .isra.0]": */
struct signature {
    char *whole;     /* "float ns::sum<float>(float const*, int)": the same for all of the compiler's clones */
    char *call;      /* "ns::sum<float>(float const*, int)" */
    char *qualified; /* "ns::sum<float>" */
    char *plain;     /* "ns::sum" */
};

#define AUTO_SIGNATURE AUTO(signature_release) struct signature

struct signature signature_parse(const char *name);
void signature_release(struct signature *signature);

enum fit { FIT_NONE, FIT_GLOB, FIT_UNQUALIFIED, FIT_EXACT };

/* How well one alternative of --kernel-name fits the function. Spaces do not count. */
enum fit signature_fit(const char *name, const char *wanted);
