#include "backend/kit/launcher.h"
#include "base/text.h"
#include "cli/command.h"

#include <signal.h>
#include <unistd.h>

static bool run(const struct arguments *arguments, struct error *err)
{
    AUTO_STRVEC argv = {0};
    VECTOR_EACH (word, &arguments->operands) {
        if (!text_equal(*word, LAUNCHER_DIVERT))
            strvec_take(&argv, launcher_decode(*word));
        else if (dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
            return fail_errno(err, "cannot divert the program's output");
    }
    if (!argv.count)
        return fail(err, ERROR_USAGE, "launch needs a program");
    /* `main` ignores it, and an ignored signal would outlive the exec. */
    signal(SIGXFSZ, SIG_DFL);
    execv(argv.items[0], argv.items);
    return fail_errno(err, "cannot run %s", argv.items[0]);
}

const struct command launch_command = {
    .name = "launch",
    .usage = "PROGRAM [WORD...]",
    .words = WORDS_VERBATIM,
    .run = run,
};
