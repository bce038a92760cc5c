/* The input as a whole file; then, since mutations seldom keep the framing, as the body of the section it names. */
#include "msprof.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_judge_folder("whole", "visualize_data.bin", data, size);
    if (!size)
        return 0;
    AUTO_STRBUF bin = {0};
    const unsigned char header[12] = {(size - 1) & 255, (size - 1) >> 8 & 255,
                                      (size - 1) >> 16 & 255, [8] = data[0] % 16};
    strbuf_add_bytes(&bin, header, sizeof(header));
    strbuf_add_bytes(&bin, data + 1, size - 1);
    static const char name[] = "Op Name\nk\n";
    fuzz_file("section/OpBasicInfo.csv", name, sizeof(name) - 1);
    fuzz_judge_folder("section", "visualize_data.bin", bin.data, bin.length);
    return 0;
}
