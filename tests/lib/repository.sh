# shellcheck shell=bash
# Git repositories of a project with one kernel. Source it after project.sh.

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_{AUTHOR,COMMITTER}_NAME=Test
export GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.invalid
# Equal dates leave only git's own order to go by.
export GIT_{AUTHOR,COMMITTER}_DATE='2024-01-01T00:00:00Z'

new_repository() {
    git init -q project
    git -C project symbolic-ref HEAD refs/heads/main
}

# commit MESSAGE [TAG]
commit() {
    git -C project add -A
    git -C project commit -q --allow-empty -m "$1"
    [[ -z ${2:-} ]] || git -C project tag "$2"
}

hash_of() {
    git -C project rev-parse "$1^{commit}"
}

# write_loops PATH FIRST SECOND [NOTE]: a program whose `kern` has two loops of so many rounds. The second is on line 5.
write_loops() {
    write "$1" <<SOURCE
volatile long sink;
__attribute__((noipa)) void kern(long scale)
{
    for (long i = 0; i < $2 * scale; i++) sink += i;
    for (long i = 0; i < $3 * scale; i++) sink ^= i * 3;
}
int atoi(const char *);
int main(int count, char **words) { kern(count > 1 ? atoi(words[1]) : 1); return !"${4:-}"; }
SOURCE
}

# timed_project KEYWORD...: the case `k`, whose kernel takes what set_time said under the double.
timed_project() {
    new_repository
    new_project NONE <<<"msopprof_collect(k COMMAND kernel.sh BACKEND msprof PRESET timing ARCHIVE none $*)"
    use_double
}

# set_time MICROSECONDS: a shell word, in which $call counts this test's runs of the program. They are listed in
# ./runs, which the script does not spell out, since a file that it names would be an input.
set_time() {
    write kernel.sh <<SCRIPT
#!/bin/bash
log=\$(printf %s%s $PWD/ru ns)
echo "\$0" >>"\$log"
call=\$(wc -l <"\$log")
echo "kernel $1 vector" >>"\${DOUBLE_LAUNCH_FILE:-/dev/null}"
SCRIPT
}

# Every byte and time of the checkout and its repository.
describe_checkout() {
    find "${1:-project}" -type f -printf '%p %m %T@\n' | sort
    find "${1:-project}" -type f -exec cksum {} + | sort
}
