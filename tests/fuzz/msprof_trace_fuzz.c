#include "msprof.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char name[] = "Op Name\nk\n";
    static const char table[] = "addr,call_count\n";
    fuzz_file("board/OpBasicInfo.csv", name, sizeof(name) - 1);
    fuzz_judge_folder("board", "trace.json", data, size);
    fuzz_file("all/simulator/core0/core0_instr_exe.csv", table, sizeof(table) - 1);
    fuzz_judge_folder("all", "simulator/trace.json", data, size);
    fuzz_judge_folder("one", "simulator/core0.veccore0/trace.json", data, size);
    return 0;
}
