/* Plays back a recorded case: its tree, its log and its end. */
#include "double.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static bool record_holds(const char *folder, const char *text)
{
    char head[1024] = {0};
    FILE *file = fopen(text_of("%s/run.txt", folder), "re");
    if (!file)
        return false;
    bool found = fread(head, 1, sizeof(head) - 1, file) && strstr(head, text);
    fclose(file);
    return found;
}

enum chip recorded_chip(const char *folder)
{
    if (record_holds(folder, "soc: Ascend950"))
        return CHIP_950;
    return record_holds(folder, "soc: Ascend310P") ? CHIP_310P : CHIP_A2;
}

static bool copy_bytes(const char *from, int to)
{
    static char buffer[1 << 17];
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return false;
    for (ssize_t length = 0; (length = read(source, buffer, sizeof(buffer))) > 0;)
        if (write(to, buffer, (size_t)length) != length)
            break;
    close(source);
    return true;
}

/* Copies the entries of `from` whose names start with `prefix`, and returns how many. */
static int copy_tree(const char *from, const char *prefix, const char *to)
{
    DIR *folder = opendir(from);
    int count = 0;
    for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));) {
        if (entry->d_name[0] == '.' || strncmp(entry->d_name, prefix, strlen(prefix)) != 0)
            continue;
        char source[PATH_MAX];
        char target[PATH_MAX];
        struct stat status;
        snprintf(source, sizeof(source), "%s/%s", from, entry->d_name);
        snprintf(target, sizeof(target), "%s/%s", to, entry->d_name);
        count++;
        if (stat(source, &status) == 0 && S_ISDIR(status.st_mode)) {
            make_folders(target);
            copy_tree(source, "", target);
        } else if (!variable("DOUBLE_REPLAY_LINK", NULL) || link(source, target) != 0) {
            FILE *file = create(to, entry->d_name);
            copy_bytes(source, fileno(file));
            fclose(file);
        }
    }
    if (folder)
        closedir(folder);
    return count;
}

void replay(const char *folder)
{
    char nested[PATH_MAX];
    char made_up[PATH_MAX];
    snprintf(nested, sizeof(nested), "%s/output", folder);
    snprintf(made_up, sizeof(made_up), "%s/OPPROF_20260102030405_REPLAYEDREPLAYED", settings.output);
    if (!copy_tree(nested, "OPPROF_", settings.output) && !copy_tree(folder, "OPPROF_", settings.output)) {
        make_folders(made_up);
        if (!record_holds(folder, "command:"))
            copy_tree(folder, "", made_up);
    }
    fflush(stdout);
    if (!copy_bytes(text_of("%s/stdout.txt", folder), STDOUT_FILENO)) {
        say("INFO", "Profiling running finished. All task success.");
        say("INFO", "Profiling results saved in %s", settings.output);
        say("INFO", "Profiling data parse finished.");
        say("INFO", "Op profiling finish. Welcome to next use.");
    }
    if (record_holds(folder, "exit: -8") && !settings.front_end) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        raise(SIGFPE);
    }
    leave(0);
}
