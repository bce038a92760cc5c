/* rocprofv3 becomes the program, so an exit status is its own only beside one of these lines. */
#include "backend/rocprofv3/rocprofv3.h"

#include "backend/kit/symptoms.h"

#define REFUSAL(start)                                                                                                 \
    {                                                                                                                  \
        (start), "rocprofv3 refused to run", .effect = SYMPTOM_HOPELESS, .prefix = (start)                             \
    }

static const struct symptom symptoms[] = {
    REFUSAL("rocprofv3: error:"),
    REFUSAL("[rocprofv3] Fatal error:"),
    REFUSAL("Fatal error:"),
    {0},
};

char *rocprofv3_find_refusal(const char *stderr_path)
{
    AUTO_SYMPTOM_SCAN scan = {.symptoms = symptoms, .mark = ':'};
    symptoms_scan_file(&scan, stderr_path);
    const struct symptom *symptom = symptoms_find(&scan, SYMPTOM_HOPELESS, BLOCK_ALL);
    return symptom ? xasprintf("%s: %.500s", symptom->cause, symptoms_message(&scan, symptom)) : NULL;
}
