#include "diagnosis/diagnose.h"

#include "diagnosis/useful_work.h"

void diagnose_profile(struct profile *profile, UNUSED const struct platform *platform)
{
    useful_work_add_rates(profile);
}
