/* The first byte chooses which file the rest is. */
#include "msprof.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"OpBasicInfo.csv", "PipeUtilization.csv", "Memory.csv",
                                        "simulator/core0/core0_instr_exe.csv", "simulator/core0/core0_code_exe.csv"};
    if (!size)
        return 0;
    size_t choice = data[0] % ARRAY_SIZE(names);
    fuzz_judge_folder((char[]){(char)('a' + choice), '\0'}, names[choice], data + 1, size - 1);
    return 0;
}
