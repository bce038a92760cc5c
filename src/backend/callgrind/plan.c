/* Which runs of Valgrind a request needs. */
#include "backend/callgrind/callgrind.h"

#include "base/text.h"
#include "format/elf.h"

#include <string.h>

enum {
    /* Simulation runs about four times slower than discovery, and a hundred times slower than the program alone. */
    TIMEOUT_FLOOR_SECONDS = 900,
};

bool callgrind_survey(const struct job *job, struct error *err)
{
    static const char *const sanitizers[] = {"__asan_init", "__hwasan_init", "__msan_init", "__tsan_init", NULL};
    if (elf_has_dynamic_symbol(job->program.path, sanitizers))
        return fail(err, ERROR_INPUT, "%s: " SANITIZER_CAUSE "; " SANITIZER_FIX, job->program.path);
    return true;
}

static bool is_power_of_two(long value)
{
    return (value & (value - 1)) == 0;
}

static bool check_geometry(const char *flag, const char *geometry, struct error *err)
{
    AUTO_STRVEC words = {0};
    strvec_split(&words, geometry, ",");
    long numbers[3] = {0};
    bool valid = words.count == ARRAY_SIZE(numbers) && !geometry[strspn(geometry, "0123456789,")];
    for (size_t i = 0; valid && i < ARRAY_SIZE(numbers); i++)
        valid = text_to_long(words.items[i], &numbers[i]) && numbers[i] > 0 && numbers[i] <= INT32_MAX;
    long set_bytes = valid ? numbers[1] * numbers[2] : 0;
    if (set_bytes && numbers[2] >= 32 && is_power_of_two(numbers[2]) && numbers[0] > numbers[2] &&
        numbers[0] % set_bytes == 0 && is_power_of_two(numbers[0] / set_bytes))
        return true;
    return fail(err, ERROR_INPUT,
                "%s %s is not a cache: give BYTES,WAYS,LINE such as 32768,8,64, where LINE is a power of "
                "two from 32 up, and so is the number of sets, BYTES / WAYS / LINE",
                flag, geometry);
}

static bool check_request(const struct job *job, struct error *err)
{
    const struct capture *capture = job->capture;
    const struct callgrind_options *options = job->options;
    if (capture->replay_mode)
        return fail(err, ERROR_INPUT, "callgrind replays nothing; leave --replay-mode out");
    if (job->requested && !capture->kernel_name &&
        ((capture->launch_count > 1 && capture->launch_count != LAUNCH_COUNT_ALL) || capture->launch_skip > 0 ||
         capture->warm_up > 0))
        return fail(err, ERROR_INPUT,
                    "with no --kernel-name the whole program is one launch, so there are none to count, "
                    "skip or warm up with; name a function");
    return check_geometry("--callgrind-i1", options->instruction_cache, err) &&
           check_geometry("--callgrind-d1", options->data_cache, err) &&
           check_geometry("--callgrind-ll", options->last_cache, err);
}

static void add_measuring_pass(const struct job *job, block_set blocks, bool gives_samples, struct plan *out)
{
    if (!blocks)
        return;
    struct pass *pass =
        plan_add_pass(out, PASS_MEASURE, blocks, job->timing_only ? "instructions" : "instructions,caches,branches");
    pass->gives_samples = gives_samples;
    pass->timeout_floor_seconds = TIMEOUT_FLOOR_SECONDS;
    if (job->capture->kernel_name)
        pass->condition = xstrdup("discovery gives the exact function names for --toggle-collect and --dump-after");
}

bool callgrind_plan(const struct job *job, block_set wanted, struct plan *out, struct error *err)
{
    if (!check_request(job, err))
        return false;
    block_set counters = wanted & COUNTER_BLOCKS;
    block_set source = wanted & BLOCK_BIT(BLOCK_SOURCE);
    plan_refuse(out, wanted & ~(counters | source | BLOCK_BIT(BLOCK_DISCOVERY)), GAP_NO_DEVICE);
    if (source && job->lines == LINES_ABSENT) {
        plan_refuse(out, source, "the program has no line tables; build it with -g");
        source = 0;
    }
    bool only_lists = !job->requested;
    if (only_lists || (job->capture->kernel_name && (counters | source | (wanted & BLOCK_BIT(BLOCK_DISCOVERY)))))
        plan_add_pass(out, PASS_DISCOVERY, BLOCK_BIT(BLOCK_DISCOVERY), "instructions")->timeout_floor_seconds =
            TIMEOUT_FLOOR_SECONDS;
    /* One run counts everything, so --separate-passes would only repeat it. */
    if (job->lines_apart) {
        add_measuring_pass(job, counters, true, out);
        add_measuring_pass(job, source, false, out);
    } else {
        add_measuring_pass(job, counters | source, true, out);
    }
    return true;
}
