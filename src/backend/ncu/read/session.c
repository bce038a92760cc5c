/* The session page: versions and settings. */
#include "backend/ncu/read/read.h"

#include "base/json.h"
#include "base/text.h"

#include <string.h>

/* ncu stores its command line as one text, with nothing to mark where the program's own arguments start. */
static const char *option_value(const struct strvec *words, const char *option, const char *fallback)
{
    for (size_t i = 1; i < words->count && !text_equal(words->items[i], "--"); i++) {
        const char *word = words->items[i];
        if (text_equal(word, option) && i + 1 < words->count)
            return words->items[i + 1];
        if (text_starts_with(word, option) && word[strlen(option)] == '=')
            return word + strlen(option) + 1;
    }
    return fallback;
}

static void record_settings(const struct strvec *words, json_t *conditions)
{
    const char *version = json_get_text(conditions, "profiler_version");
    const char *default_clock = !version ? NULL : strverscmp(version, "2026.1") >= 0 ? "boost" : "base";
    const char *clock = option_value(words, "--clock-control", default_clock);
    json_put_text(conditions, "replay_mode", option_value(words, "--replay-mode", "kernel"));
    json_put_text(conditions, "cache_control", option_value(words, "--cache-control", "all"));
    json_put_text(conditions, "target_processes",
                  option_value(words, "--target-processes",
                               version && strverscmp(version, "2023.3") < 0 ? "application-only" : "all"));
    if (clock)
        json_put_text(conditions, "clock_control", clock);
}

bool ncu_read_session(struct ncu_report *report, struct profile *profile, struct error *err)
{
    static const char *const version_rows[][2] = {{"Nsight Compute Target", "profiler_version"},
                                                  {"CUDA Version", "cuda_version"},
                                                  {"Display Driver Version", "driver_version"}};
    AUTO_NCU_PAGE page = {0};
    if (!ncu_report_open_page(report, PAGE_SESSION, 0, &page, err))
        return false;
    AUTO_STRVEC words = {0};
    while (ncu_page_next_row(&page)) {
        const char *value = ncu_page_cell(&page, 1);
        if (text_equal(ncu_page_cell(&page, 0), "Profiler Command Line") && !words.count)
            strvec_split(&words, value, " ");
        for (size_t i = 0; i < ARRAY_SIZE(version_rows); i++)
            if (*value && text_equal(ncu_page_cell(&page, 0), version_rows[i][0]))
                json_put(profile->conditions, version_rows[i][1], json_textf("%.*s", (int)strcspn(value, " "), value));
    }
    if (words.count)
        record_settings(&words, profile->conditions);
    return ncu_page_finish(&page, err);
}
