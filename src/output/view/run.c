#include "output/view/view.h"

#include "base/json.h"
#include "base/text.h"
#include "profile/feature.h"

static void print_plan(struct page *page, const json_t *passes)
{
    page_topic(page, "Passes");
    if (!json_array_size(passes))
        page_say(page, LINE_SENTENCE, STYLE_PLAIN, "None is needed.");
    size_t index = 0;
    json_t *pass = NULL;
    json_array_foreach (passes, index, pass) {
        AUTO_STRVEC blocks = {0};
        json_get_texts(pass, "blocks", &blocks);
        AUTO_FREE char *names = strvec_join(&blocks, ", ");
        AUTO_FREE char *number = xasprintf("%zu.", index + 1);
        const char *condition = json_get_text(pass, "condition");
        page_item(page, STYLE_PLAIN, number, "%s, for %s; limit %ld s%s%s", json_get_text(pass, "metric"),
                  *names ? names : "the count of launches", json_get_long(pass, "timeout_seconds", 0),
                  condition ? "; " : "", condition ? condition : "");
        page_item(page, STYLE_FAINT, "  ", "%s", json_get_text(pass, "command"));
    }
}

static enum style style_of(enum block_status status)
{
    if (status == STATUS_FAILED || status == STATUS_EMPTY)
        return STYLE_BAD;
    return status == STATUS_PARTIAL ? STYLE_WARNING : status_is_usable(status) ? STYLE_GOOD : STYLE_FAINT;
}

/* The ordinary reasons of usable blocks only say where their data is. */
static const char *reason_of(const json_t *block)
{
    enum block_status status = status_find(json_get_text(block, "status"));
    return status_is_usable(status) && status != STATUS_PARTIAL ? NULL : json_get_text(block, "reason");
}

/* "ok" for all that is whole, however it came about. */
static const char *outcome_of(const json_t *block)
{
    const char *status = json_get_text(block, "status");
    return style_of(status_find(status)) == STYLE_GOOD ? "ok" : status;
}

static void print_blocks(struct page *page, const json_t *blocks)
{
    page_topic(page, "Blocks");
    unsigned printed = 0;
    size_t index = 0;
    json_t *block = NULL;
    json_array_foreach (blocks, index, block) {
        if (printed & 1U << index)
            continue;
        const char *reason = reason_of(block);
        AUTO_STRBUF names = {0};
        size_t other_index = 0;
        json_t *other = NULL;
        json_array_foreach (blocks, other_index, other) {
            if (text_equal(outcome_of(other), outcome_of(block)) && text_equal(reason_of(other), reason)) {
                strbuf_add_item(&names, ", ", json_get_text(other, "block_id"));
                printed |= 1U << other_index;
            }
        }
        AUTO_FREE char *label = xasprintf("%-11s", outcome_of(block));
        page_item(page, style_of(status_find(outcome_of(block))), label, "%s%s%s", names.data, reason ? ": " : "",
                  reason ? reason : "");
    }
}

void view_run(struct page *page, const json_t *report)
{
    const json_t *passes = json_object_get(report, "passes");
    bool dry_run = json_get_bool(report, "dry_run");
    if (dry_run)
        print_plan(page, passes);
    print_blocks(page, json_object_get(report, "blocks"));
    size_t count = json_array_size(passes);
    if (!dry_run)
        page_say(page, LINE_FOOTER, STYLE_FAINT, "%zu profiler run%s; the collection is in %s", count,
                 count == 1 ? "" : "s", json_get_text(report, "output"));
    page_end_section(page);
}

static void print_check(struct page *page, const json_t *check)
{
    const char *state = json_get_text(check, "state");
    enum style style = text_equal(state, "ok") ? STYLE_GOOD : text_equal(state, "note") ? STYLE_WARNING : STYLE_BAD;
    AUTO_FREE char *label = xasprintf("%-6s", state);
    page_item(page, style, label, "%s: %s", json_get_text(check, "name"), json_get_text(check, "detail"));
    if (json_get_text(check, "fix"))
        page_item(page, STYLE_PLAIN, "      ", "Fix: %s", json_get_text(check, "fix"));
}

void view_checks(struct page *page, const json_t *findings)
{
    size_t index = 0;
    json_t *section = NULL;
    json_array_foreach (json_object_get(findings, "sections"), index, section) {
        AUTO_FREE char *flag = index ? xasprintf("--backend %s", json_get_text(section, "name")) : NULL;
        page_section(page, (struct page_section){SECTION_NAMED, json_get_text(section, "title"),
                                                 .tags = CELLS(cell_words(flag))});
        size_t number = 0;
        json_t *check = NULL;
        json_array_foreach (json_object_get(section, "checks"), number, check)
            print_check(page, check);
    }
    page_end_section(page);
}
