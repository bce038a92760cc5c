/* The input as a run's log, as console output that a user kept, and as the compiler's memory plan. */
#include "msprof.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FREE char *log = xstrdup(fuzz_file("console.log", data, size));
    AUTO_FREE char *nothing = path_join(fuzz_folder(), "nothing");
    AUTO_STRVEC results = {0};
    msprof_backend.recognise(log, &results);
    fuzz_judge(&(struct run){.location = nothing, .stdout_path = log, .process = &(struct process_result){0}});
    fuzz_judge(&(struct run){.location = log});
    AUTO_FREE char *plan = xstrdup(fuzz_file("memory_info.json", data, size));
    fuzz_judge(&(struct run){.location = plan});
    return 0;
}
