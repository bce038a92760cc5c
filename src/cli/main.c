#include "base/process.h"
#include "base/secret.h"
#include "base/text.h"
#include "cli/command.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>

static const struct command *find_command(const char *name)
{
    for (const struct command *const *command = commands; *command; command++)
        if (text_equal((*command)->name, name))
            return *command;
    return NULL;
}

static void print_commands(FILE *stream)
{
    fputs("msopprof-collect builds, profiles, checks and compares accelerator kernels.\n\n"
          "Commands (each takes --help; with flags alone, the command is collect):\n",
          stream);
    for (const struct command *const *command = commands; *command; command++)
        if ((*command)->summary)
            fprintf(stream, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fputc('\n', stream);
}

static bool dispatch(int count, char **arguments, struct error *err)
{
    if (count < 2) {
        print_commands(stderr);
        return fail(err, ERROR_USAGE, "no command given");
    }
    if (text_equal(arguments[1], "--version")) {
        puts("msopprof-collect " MSOPPROF_VERSION);
        return true;
    }
    if (text_equal(arguments[1], "--help") || text_equal(arguments[1], "-h"))
        print_commands(stdout);

    bool named = arguments[1][0] != '-';
    const struct command *command = find_command(named ? arguments[1] : "collect");
    if (!command) {
        print_commands(stderr);
        return fail(err, ERROR_USAGE, "unknown command \"%s\"", arguments[1]);
    }
    AUTO_STRVEC words = {0};
    for (int i = named ? 2 : 1; i < count; i++)
        strvec_push(&words, arguments[i]);
    return command->run(command, &words, err);
}

static void print_error(const struct error *err)
{
    AUTO_FREE char *redacted = secret_redact(err->message);
    AUTO_STRBUF text = {0};
    text_add_printable(&text, redacted, true);
    if (text.length)
        fprintf(stderr, "ERROR: %s\n", text.data);
}

int main(int count, char **arguments)
{
    /* With a standard stream closed, the next file opened would take its place and receive our messages. */
    for (int stream = 0; stream < 3; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDWR); /* NOLINT(android-cloexec-open) */
    /* A write past the file size limit should fail as any other, not kill us. */
    signal(SIGXFSZ, SIG_IGN);

    struct error err = {0};
    bool done = dispatch(count, arguments, &err);
    if ((fflush(stdout) != 0 || ferror(stdout)) && done)
        done = fail_errno(&err, "cannot write to standard output");
    if (done)
        return EXIT_SUCCESS;

    print_error(&err);
    int number = process_interrupt_signal();
    if (number) {
        signal(number, SIG_DFL);
        raise(number);
    }
    return err.kind == ERROR_NONE || err.kind == ERROR_INTERRUPTED ? EXIT_FAILURE : (int)err.kind;
}
