/* Gives each launch that has Source a second bin without it, for the blocks that need none. */
#include "backend/msprof/read/formats.h"

#include "base/path.h"

bool msprof_derive(const char *run_folder, struct error *err)
{
    AUTO_STRVEC launches = {0};
    folder_list_launches(run_folder, &launches);
    VECTOR_EACH (launch, &launches) {
        AUTO_FREE char *native = path_join(*launch, "visualize_data.bin");
        AUTO_FREE char *derived = path_join(*launch, SOURCELESS_BIN);
        if (!bin_copy_without_source(native, derived, err))
            return false;
    }
    return true;
}
