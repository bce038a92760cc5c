#include "collect/toolkit/toolkit.h"

#include <stdlib.h>

struct job toolkit_job(const struct toolkit *toolkit, const struct request *request)
{
    return (struct job){.capture = &request->capture,
                        .options = request->backend_options,
                        .profiler = toolkit->profiler,
                        .offer = &toolkit->offer,
                        .environment = &toolkit->environment};
}

void toolkit_release(struct toolkit *toolkit)
{
    strvec_release(&toolkit->environment);
    strvec_release(&toolkit->chosen_variables);
    free(toolkit->profiler);
    strvec_release(&toolkit->companions);
    offer_release(&toolkit->offer);
    free(toolkit->origin.profile_path);
    strvec_release(&toolkit->origin.invalid_reasons);
    strvec_release(&toolkit->origin.saved_names);
    strvec_release(&toolkit->origin.source_commands);
    *toolkit = (struct toolkit){0};
}
