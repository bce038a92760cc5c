#include "base/process.h"
#include "base/secret.h"
#include "base/text.h"
#include "cli/command.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>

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
    bool done =
        command_dispatch(&(struct strvec){.items = arguments + 1, .count = count ? (size_t)count - 1 : 0}, &err);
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
