/* Finding Valgrind, and the commands that it is given. */
#include "backend/callgrind/callgrind.h"

#include "backend/kit/tool.h"
#include "base/environment.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "format/elf.h"

#include <elf.h>
#include <string.h>
#include <sys/utsname.h>

#define PADDING_VARIABLE "MSOPPROF_STACK_PADDING"

enum { START_STACK_BYTES = 16384 };

bool callgrind_locate(const struct job *job, const char *requested, char **path, struct strvec *companions,
                      struct error *err)
{
    if (!tool_locate(job->environment, requested, "valgrind", CALLGRIND_INSTALL_FIX, path, err))
        return false;
    /* Debian's valgrind is a script that starts this. */
    AUTO_FREE char *launcher = xasprintf("%s.bin", *path);
    if (path_is_file(launcher))
        strvec_push(companions, launcher);
    return true;
}

static void start_command(const struct job *job, struct strvec *argv)
{
    strvec_push_all(argv, job->profiler, "--tool=callgrind", "--command-line-only=yes", "--vgdb=no", NULL);
}

char *callgrind_ask(const struct job *job, const char *const *words, struct error *err)
{
    AUTO_STRVEC argv = {0};
    start_command(job, &argv);
    AUTO_TOOL_ANSWER answer = {0};
    if (!tool_ask((struct process_spec){.argv = &argv, .environment = job->environment}, words, &answer, err))
        return NULL;
    if (answer.succeeded)
        return STEAL(&answer.output);
    error_set(err, ERROR_INPUT, "%s --tool=callgrind %s (%.*s); " CALLGRIND_INSTALL_FIX, job->profiler, answer.ending,
              (int)strcspn(answer.errors, "\n"), answer.errors);
    return NULL;
}

/* Counts in a shared folder must not be reused on another processor, so that is part of the profiler's identity. */
bool callgrind_probe(const struct job *job, struct offer *out, struct error *err)
{
    AUTO_FREE char *said = callgrind_ask(job, TEXT_LIST("--version"), err);
    if (!said)
        return false;
    if (!text_starts_with(said, "valgrind-"))
        return fail(err, ERROR_INPUT, "%s is not Valgrind; name the valgrind program with --profiler", job->profiler);
    json_auto_t *conditions = host_conditions();
    AUTO_FREE char *machine = json_to_text(conditions);
    out->help_text = xasprintf("%.*s\n%s", (int)strcspn(said, "\n"), said, machine);
    strvec_push_all(&out->metrics, "instructions", "caches", "branches", NULL);
    return true;
}

/* A compiled program's own helpers, such as a script that makes its input, are better left at full speed. */
bool callgrind_follows_children(const struct job *job)
{
    const struct callgrind_options *options = job->options;
    if (!text_equal(options->children, "auto"))
        return text_equal(options->children, "yes");
    struct error ignored;
    AUTO_ELF_FACTS facts = {0};
    return !object_is_own(job->program.path) || !elf_inspect(job->program.path, NULL, false, &facts, &ignored) ||
           !facts.is_elf;
}

bool callgrind_needs_addresses(const struct job *job)
{
    struct error ignored;
    AUTO_ELF_FACTS facts = {0};
    if (elf_inspect(job->program.path, NULL, false, &facts, &ignored) && facts.is_elf)
        return facts.machine == EM_AARCH64;
    struct utsname system;
    return uname(&system) == 0 && text_equal(system.machine, "aarch64");
}

static bool add_measuring_options(const struct job *job, struct strvec *argv, struct error *err)
{
    const struct callgrind_options *options = job->options;
    if (!job->timing_only) {
        strvec_push_all(argv, "--cache-sim=yes", "--branch-sim=yes", NULL);
        strvec_format(argv, "--I1=%s", options->instruction_cache);
        strvec_format(argv, "--D1=%s", options->data_cache);
        strvec_format(argv, "--LL=%s", options->last_cache);
    }
    const char *filter = job->capture->kernel_name;
    if (!filter)
        return true;
    const struct callgrind_findings *findings = job->findings;
    const struct callgrind_selection *selection = &findings->selection;
    if (!selection->kernels.count) {
        strvec_format(argv, "--toggle-collect=%s", filter);
        strvec_format(argv, "--dump-after=%s", filter);
        return job->dry_run || fail(err, ERROR_ABORTED, "the discovery pass found no function for '%s'", filter);
    }
    VECTOR_EACH (pattern, &selection->toggles)
        strvec_format(argv, "--toggle-collect=%s", *pattern);
    if (selection->averaged)
        return true;
    VECTOR_EACH (pattern, &selection->dumps)
        strvec_format(argv, "--dump-after=%s", *pattern);
    /* Else one thread's dump takes half of another's launch with it. */
    if (selection->threaded)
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
    AUTO_FREE char *folder = tool_escape_percent(run_folder);
    start_command(job, argv);
    strvec_format(argv, "--log-file=%s/" CALLGRIND_LOG_PREFIX "%%p", folder);
    strvec_format(argv, "--callgrind-out-file=%s/callgrind.out.%%p", folder);
    if (job->symbols_root) {
        strvec_push(argv, "--allow-mismatched-debuginfo=yes");
        strvec_format(argv, "--extra-debuginfo-path=%s", job->symbols_root);
    }
    if (callgrind_follows_children(job))
        strvec_push(argv, "--trace-children=yes");
    /* On aarch64 a skipped stub's frame is never left, which would lose the return of every function that uses one. */
    if (callgrind_needs_addresses(job))
        strvec_push_all(argv, "--dump-instr=yes", "--skip-plt=no", NULL);
    else if (pass->blocks & BLOCK_BIT(BLOCK_SOURCE))
        strvec_push(argv, "--dump-instr=yes");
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
