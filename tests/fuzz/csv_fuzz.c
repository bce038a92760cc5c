#include "base/text.h"
#include "format/csv.h"
#include "fuzz.h"

#include <math.h>
#include <string.h>

static void require_trimmed(const char *cell)
{
    FUZZ_REQUIRE(*cell != ' ' && !text_ends_with(cell, " ") && !strchr(cell, '\r'));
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
            require_trimmed(csv_cell(csv, i));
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
