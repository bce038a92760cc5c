#include "base/text.h"
#include "format/csv.h"
#include "fuzz.h"

#include <math.h>
#include <string.h>

static void require_utf8(const char *text)
{
    uint32_t code_point;
    for (size_t step = 0; *text; text += step) {
        step = utf8_decode(text, strnlen(text, 4), &code_point);
        FUZZ_REQUIRE(step > 0);
    }
}

static void read_all(const char *path, const char *const *known_columns)
{
    struct error err;
    AUTO_CSV csv = NULL;
    if (!csv_open(path, known_columns, &csv, &err))
        return;
    FUZZ_REQUIRE(csv_column_count(csv) > 0);
    size_t last = csv_column_count(csv) - 1;
    FUZZ_REQUIRE(csv_find_column(csv, csv_column_name(csv, last)) <= last);
    while (csv_next_row(csv)) {
        for (size_t i = 0; i < csv_cell_count(csv); i++)
            require_utf8(csv_cell(csv, i));
        FUZZ_REQUIRE(!isinf(csv_number(csv, last)));
    }
    FUZZ_REQUIRE(csv_finish(csv, &err) || strstr(err.message, path));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = fuzz_file("input.csv", data, size);
    read_all(path, NULL);
    read_all(path, (const char *const[]){"name", NULL});
    return 0;
}
