/* Input: limits, one a line, then a summary from the first "{". What is accepted goes through every output. */
#include "fuzz.h"

#include "base/json.h"
#include "output/export/export.h"
#include "output/view/view.h"
#include "profile/summary.h"

#include <string.h>

static void print_everything(struct profile *base, const struct profile *current, const rule_list *rules)
{
    AUTO_COMPARISON comparison = {0};
    comparison_make(&comparison, base, current, rules);
    AUTO_RANKING ranking = {0};
    ranking_add(&ranking, &(struct ranking_case){.name = "base"}, base);
    ranking_add(&ranking, &(struct ranking_case){.name = "new"}, current);
    ranking_finish(&ranking);

    AUTO_FREE char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    for (enum page_format format = PAGE_TEXT; format <= PAGE_HTML; format++) {
        AUTO_PAGE page = page_open(stream, format);
        view_profile(&page, &(struct result){.profile = base}, NULL, format == PAGE_TEXT);
        view_ranking(&page, &ranking);
        view_comparison(&page, &comparison);
        fputs(strbuf_text(&page.body), stream);
    }
    export_profile_csv(stream, base);
    export_ranking_csv(stream, &ranking);
    export_comparison_junit(stream, &comparison);
    json_auto_t *document = export_comparison_json(&comparison);
    FUZZ_REQUIRE(fclose(stream) == 0 && !memchr(text, '\033', length));
}

/* So that the two sides differ. */
static void disturb(struct profile *profile)
{
    VECTOR_EACH (kernel, &profile->kernels) {
        VECTOR_EACH (metric, &(*kernel)->metrics)
            metric->samples.items[0] /= 2;
        VECTOR_EACH (line, &(*kernel)->lines)
            line->line += line->line % 2;
        if ((*kernel)->lines.count > 1)
            (*kernel)->lines.count--;
        if ((*kernel)->functions.count > 1)
            (*kernel)->functions.count--;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error err = {0};
    const uint8_t *brace = size ? memchr(data, '{', size) : NULL;
    size_t head_size = brace ? (size_t)(brace - data) : size;
    AUTO_FREE char *head = xstrndup((const char *)data, head_size);
    AUTO_STRVEC lines = {0};
    strvec_split(&lines, head, "\n");
    AUTO_RULES rules = {0};
    VECTOR_EACH (line, &lines)
        FUZZ_REQUIRE(rule_parse(*line, &rules, &err) || err.kind == ERROR_USAGE);

    json_auto_t *summary = NULL;
    AUTO_PROFILE base = NULL;
    if (!brace || !json_read_bytes((const char *)brace, size - head_size, "input", &summary, &err) ||
        !summary_to_profile(summary, "input", &base, &err))
        return 0;
    json_auto_t *rewritten = summary_from_profile(base);
    AUTO_PROFILE current = NULL;
    FUZZ_REQUIRE(summary_to_profile(rewritten, "rewritten", &current, &err));
    disturb(current);
    print_everything(base, current, &rules);
    return 0;
}
