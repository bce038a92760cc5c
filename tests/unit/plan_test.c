#include "lib/unit.h"

#include "base/clock.h"
#include "collect/plan.h"

#include <stdlib.h>
#include <string.h>

#define DETAILS BLOCK_BIT(BLOCK_DETAILS)
#define SOURCE BLOCK_BIT(BLOCK_SOURCE)

/* A canary, one counters pass and one for source. It has no roofline. */
static bool plan_simply(UNUSED const struct job *job, block_set wanted, struct plan *out, UNUSED struct error *err)
{
    plan_add_pass(out, PASS_CANARY, DISCOVERY, "canary");
    if (wanted & DETAILS)
        plan_add_pass(out, PASS_MEASURE, DETAILS, "counters")->gives_samples = true;
    if (wanted & SOURCE)
        plan_add_pass(out, PASS_MEASURE, SOURCE, "source");
    plan_refuse(out, wanted & ~(DISCOVERY | DETAILS | SOURCE), "it has none");
    return true;
}

static const struct backend simple_backend = {.name = "simple", .plan = plan_simply};

struct earlier_pass {
    enum block block;
    enum block_status status; /* STATUS_NONE ends the list */
    long repeat;
    bool settled;
    const char *lines_id;
    double age_seconds;
};

#define GAVE(which) .block = (which), .status = STATUS_OK
#define CANARY(age) GAVE(BLOCK_DISCOVERY), .age_seconds = (age)

static const struct {
    const char *what;
    const char *flags;
    struct earlier_pass earlier[4];
    const char *passes; /* that would be run */
    const char *blocks; /* in the manifest so far */
    bool provisional;
} rows[] = {
    {"a first run",
     "--feature occupancy --feature source --source-stall off",
     {{0}},
     .passes = "counters source",
     .blocks = "details:unavailable source:unavailable"},
    {"nothing changed",
     "--feature occupancy",
     {{CANARY(9999)}, {GAVE(BLOCK_DETAILS)}},
     .passes = "",
     .blocks = "discovery:reused details:reused"},
    {"one more block, after a recent canary",
     "--feature occupancy --feature source --source-stall off --preflight-mode on",
     {{CANARY(10)}, {GAVE(BLOCK_DETAILS)}},
     .passes = "source",
     .blocks = "discovery:reused details:reused source:unavailable"},
    {"the same after an old one",
     "--feature source --source-stall off --preflight-mode on",
     {{CANARY(9999)}},
     .passes = "canary source",
     .blocks = "discovery:reused source:unavailable"},
    {"no preflight",
     "--feature occupancy --preflight-mode off",
     {{0}},
     .passes = "counters",
     .blocks = "details:unavailable"},
    {"a pass that failed",
     "--feature occupancy",
     {{.block = BLOCK_DETAILS, .status = STATUS_FAILED}},
     .passes = "counters",
     .blocks = "details:unavailable"},
    {"one that would fail again",
     "--feature occupancy",
     {{.block = BLOCK_DETAILS, .status = STATUS_EMPTY, .settled = true}},
     .passes = "",
     .blocks = "details:empty"},
    {"a repeat is missing",
     "--feature occupancy --repeat 2",
     {{GAVE(BLOCK_DETAILS)}},
     .passes = "counters",
     .blocks = "details:unavailable"},
    {"all repeats are there",
     "--feature occupancy --repeat 2",
     {{GAVE(BLOCK_DETAILS)}, {GAVE(BLOCK_DETAILS), .repeat = 1}},
     .passes = "",
     .blocks = "details:reused"},
    {"a block that was not asked for stays, even with fewer repeats",
     "--feature source --source-stall off --repeat 2",
     {{GAVE(BLOCK_DETAILS)}, {GAVE(BLOCK_SOURCE)}},
     .passes = "",
     .blocks = "details:reused source:reused"},
    {"and when the rest is measured afresh",
     "--feature source --source-stall off --no-reuse-existing",
     {{GAVE(BLOCK_DETAILS)}, {GAVE(BLOCK_SOURCE)}},
     .passes = "source",
     .blocks = "details:reused source:unavailable"},
    {"the lines moved",
     "--feature occupancy --feature source --source-stall off",
     {{GAVE(BLOCK_DETAILS), .lines_id = "old"}, {GAVE(BLOCK_SOURCE), .lines_id = "old"}},
     .passes = "source",
     .blocks = "details:reused source:unavailable"},
    {"a block that cannot be had", "--feature roofline", {{0}}, .passes = "", .blocks = "roofline:unavailable"},
    {"unless the offer was read without the device",
     "--feature roofline",
     {{0}},
     .passes = "canary",
     .blocks = "roofline:unavailable",
     .provisional = true},
};

static struct pass_record *make_record(const struct earlier_pass *pass)
{
    struct pass_record *record = xcalloc(1, sizeof(*record));
    record->role = pass->block == BLOCK_DISCOVERY ? PASS_CANARY : PASS_MEASURE;
    record->metric = xstrdup("any");
    record->blocks = BLOCK_BIT(pass->block);
    record->repeat = pass->repeat;
    record->gives_samples = pass->block == BLOCK_DETAILS;
    record->verdict.blocks[pass->block] = (struct block_verdict){.status = pass->status, .settled = pass->settled};
    record->command.result.started_epoch_seconds = clock_epoch_seconds() - pass->age_seconds;
    snprintf(record->subject.lines_id.hex, sizeof(record->subject.lines_id.hex), "%s",
             pass->lines_id ? pass->lines_id : "");
    return record;
}

static void describe(struct schedule *schedule, struct strbuf *passes, struct strbuf *blocks)
{
    VECTOR_EACH (pass, &schedule->remaining.passes)
        if (schedule_settle(schedule, pass) && schedule_needs_pass(schedule, pass))
            strbuf_add_item(passes, " ", pass->metric);
    BLOCK_EACH (block, schedule->account.listed) {
        strbuf_add_item(blocks, " ", block_rows[block].id);
        strbuf_format(blocks, ":%s", status_name(account_status(&schedule->account, block)));
    }
}

TEST(the_plan_reuses_what_holds_and_runs_the_rest)
{
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        struct error err = {0};
        AUTO_REQUEST request;
        request_init(&request);
        AUTO_STRVEC words = {0};
        AUTO_CHOICE choice = {0};
        strvec_split(&words, rows[i].flags, " ");
        assert_true(request_parse(&request, &words, NULL, &err) && choice_resolve(&request.features, &choice, &err));
        request.backend = &simple_backend;
        const struct job job = {.requested = choice.blocks,
                                .offer = &(struct offer){.provisional = rows[i].provisional}};
        AUTO_SCHEDULE schedule = {.request = &request, .job = &job, .choice = &choice, .earlier.lines_id = ""};
        schedule.account.no_reuse_reason = request.run.reuse_existing ? NULL : "told so";
        for (const struct earlier_pass *pass = rows[i].earlier; pass->status; pass++)
            *VECTOR_PUSH(&schedule.earlier.holding) = make_record(pass);

        AUTO_PLAN whole = {0};
        assert_true(timeouts_init(&schedule.timeouts, &request.run, &err) && plan_whole(&request, &job, &whole, &err) &&
                    plan_remaining(&schedule, &whole, &err));
        AUTO_STRBUF passes = {0};
        AUTO_STRBUF blocks = {0};
        describe(&schedule, &passes, &blocks);
        VECTOR_EACH (record, &schedule.earlier.holding)
            record_free(*record);
        AUTO_FREE char *got = xasprintf("%s: [%s] %s", rows[i].what, strbuf_text(&passes), strbuf_text(&blocks));
        AUTO_FREE char *wanted = xasprintf("%s: [%s] %s", rows[i].what, rows[i].passes, rows[i].blocks);
        assert_string_equal(got, wanted);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_plan_reuses_what_holds_and_runs_the_rest)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
