#include "fuzz.h"
#include "history/chart.h"
#include "history/view.h"

/* The input is a file of points. Whatever is accepted must go through every output. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error err;
    AUTO_HISTORY history = {0};
    AUTO_TIMELINE timeline = {0};
    if (!history_read_file(fuzz_file("points.json", data, size), NULL, &history, &err)) {
        FUZZ_REQUIRE(!history.points.count);
        return 0;
    }
    FUZZ_REQUIRE(timeline_make(&history, NULL, &timeline, &err));
    AUTO_FCLOSE FILE *sink = fopen("/dev/null", "we");
    AUTO_PAGE page = page_open(sink, PAGE_TEXT);
    view_history(&page, &timeline);
    export_history_json(sink, &timeline);
    export_history_csv(sink, &timeline);
    VECTOR_EACH (line, &timeline.cases)
        chart_add(&page.body, line, 0, "case", 0);
    return 0;
}
