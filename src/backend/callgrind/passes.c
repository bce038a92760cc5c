#include "backend/callgrind/passes.h"

#include "backend/callgrind/read.h"
#include "backend/callgrind/selection.h"
#include "backend/callgrind/snapshot.h"
#include "base/environment.h"
#include "base/json.h"
#include "base/text.h"
#include "format/elf.h"

#include <string.h>

enum {
    COUNTER_BLOCKS = BLOCK_BIT(BLOCK_DETAILS) | BLOCK_BIT(BLOCK_MEMORY_DETAIL) | BLOCK_BIT(BLOCK_RAW_DATA),
    /* Simulation runs about four times slower than discovery, and a hundred times slower than the program alone. */
    TIMEOUT_FLOOR_SECONDS = 900,
    START_STACK_BYTES = 16384,
};

#define PADDING_VARIABLE "MSOPPROF_STACK_PADDING"
#define CACHE_OPTION(name, field, which, geometry)                                                                     \
    OPTION_TEXT(name, struct callgrind_options, field, "BYTES,WAYS,LINE", "the simulated " which,                      \
                .fallback = (geometry), .yields = true)

const struct option_row callgrind_option_rows[] = {
    OPTION_CHOICE("callgrind-children", struct callgrind_options, children, "auto|yes|no",
                  "follow the programs that the program starts; auto does for scripts and the system's own programs",
                  .fallback = "auto", .yields = true),
    CACHE_OPTION("callgrind-i1", instruction_cache, "first-level instruction cache", "32768,8,64"),
    CACHE_OPTION("callgrind-d1", data_cache, "first-level data cache", "32768,8,64"),
    CACHE_OPTION("callgrind-ll", last_cache, "last-level cache", "8388608,16,64"),
    {0},
};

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
        (capture->launch_count > 1 || capture->launch_skip > 0 || capture->warm_up > 0))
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
    struct pass *pass = plan_add_pass(out, PASS_MEASURE, blocks, "instructions,caches,branches");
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

/* A compiled program's own helpers, such as a script that makes its input, are better left at full speed. */
static bool follows_children(const struct job *job)
{
    const struct callgrind_options *options = job->options;
    if (!text_equal(options->children, "auto"))
        return text_equal(options->children, "yes");
    struct error ignored;
    AUTO_ELF_FACTS facts = {0};
    return !object_is_own(job->program.path) || !elf_inspect(job->program.path, NULL, false, &facts, &ignored) ||
           !facts.is_elf;
}

static void add_file_option(struct strvec *argv, const char *option, const char *folder, const char *prefix)
{
    AUTO_STRBUF escaped = {0};
    for (const char *at = folder; *at; at++)
        strbuf_add_bytes(&escaped, *at == '%' ? "%%" : at, *at == '%' ? 2 : 1);
    strvec_format(argv, "%s=%s/%s%%p", option, strbuf_text(&escaped), prefix);
}

static void add_patterns(struct strvec *argv, const char *option, const json_t *selection, const char *key)
{
    AUTO_STRVEC patterns = {0};
    json_get_texts(selection, key, &patterns);
    for (size_t i = 0; i < patterns.count; i++)
        strvec_format(argv, "%s=%s", option, patterns.items[i]);
}

static bool add_measuring_options(const struct job *job, struct strvec *argv, struct error *err)
{
    const struct callgrind_options *options = job->options;
    strvec_push_all(argv, "--cache-sim=yes", "--branch-sim=yes", NULL);
    strvec_format(argv, "--I1=%s", options->instruction_cache);
    strvec_format(argv, "--D1=%s", options->data_cache);
    strvec_format(argv, "--LL=%s", options->last_cache);
    const char *filter = job->capture->kernel_name;
    if (!filter)
        return true;
    const json_t *selection = json_object_get(job->findings, SELECTION_KEY);
    if (!selection) {
        strvec_format(argv, "--toggle-collect=%s", filter);
        strvec_format(argv, "--dump-after=%s", filter);
        return job->dry_run || fail(err, ERROR_ABORTED, "the discovery pass found no function for '%s'", filter);
    }
    add_patterns(argv, "--toggle-collect", selection, "toggles");
    if (json_get_bool(selection, "averaged"))
        return true;
    add_patterns(argv, "--dump-after", selection, "dumps");
    /* Else one thread's dump takes half of another's launch with it. */
    if (json_get_bool(selection, "threaded"))
        strvec_push(argv, "--separate-threads=yes");
    return true;
}

static size_t stack_bytes(const struct strvec *strings)
{
    size_t bytes = 0;
    for (size_t i = 0; strings && i < strings->count; i++)
        bytes += strlen(strings->items[i]) + 1 + sizeof(char *);
    return bytes;
}

/* The arguments and the environment lie at the top of the stack, so their size sets the address of every local
 * variable, and with it cache misses and the paths that alignment checks take. Padding makes it the same everywhere. */
static void pin_stack_address(const struct program *program, struct strvec *environment)
{
    /* Where Valgrind starts through a shell script, that would rewrite these. */
    environment_set(environment, "_", NULL);
    environment_set(environment, "OLDPWD", NULL);
    if (program->working_folder)
        environment_set(environment, "PWD", program->working_folder);
    environment_set(environment, PADDING_VARIABLE, "");
    /* The program's path is there twice: as argv[0] and as AT_EXECFN. */
    size_t used = stack_bytes(environment) + stack_bytes(program->arguments) + 2 * strlen(program->path);
    size_t length = START_STACK_BYTES - used % START_STACK_BYTES;
    AUTO_FREE char *padding = memset(xcalloc(length + 1, 1), '.', length);
    environment_set(environment, PADDING_VARIABLE, padding);
}

bool callgrind_invoke(const struct job *job, const struct pass *pass, const char *run_folder,
                      UNUSED const char *aside_folder, struct invocation *out, struct error *err)
{
    struct strvec *argv = &out->argv;
    strvec_push_all(argv, job->profiler, "--tool=callgrind", "--command-line-only=yes", "--vgdb=no", NULL);
    add_file_option(argv, "--log-file", run_folder, LOG_PREFIX);
    add_file_option(argv, "--callgrind-out-file", run_folder, "callgrind.out.");
    if (follows_children(job))
        strvec_push(argv, "--trace-children=yes");
    if (pass->role == PASS_DISCOVERY && job->capture->kernel_name)
        strvec_push(argv, "--separate-threads=yes");
    if (pass->role != PASS_DISCOVERY && !add_measuring_options(job, argv, err))
        return false;
    strvec_push(argv, job->program.path);
    if (job->program.arguments)
        strvec_extend(argv, job->program.arguments);
    /* Lazy binding would charge the first launch for looking symbols up. */
    environment_set(&out->environment, "LD_BIND_NOW", "1");
    pin_stack_address(&job->program, &out->environment);
    return true;
}

bool callgrind_finish(const struct job *job, const struct pass *pass, const char *run_folder, struct error *err)
{
    if (pass->role == PASS_DISCOVERY)
        return true;
    const json_t *selection = json_object_get(job->findings, SELECTION_KEY);
    if (selection && !selection_discard_others(selection, run_folder, err))
        return false;
    return !(pass->blocks & BLOCK_BIT(BLOCK_SOURCE)) || callgrind_keep_sources(job, run_folder, err);
}
