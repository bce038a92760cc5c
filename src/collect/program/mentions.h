/* The variables and paths that a program's strings, or a script's words, mention. Too many cost a measurement and too
 * few give a stale result, so a doubtful one counts. */
#pragma once

#include "base/intern.h"
#include "base/strvec.h"

/* Names that most bytes can be told from without hashing. */
struct name_set {
    struct intern names;
    uint64_t lengths[256]; /* by first byte: a bit for each length, modulo 64 */
};

struct mentions {
    struct intern variables; /* those of the environment that were mentioned */
    struct intern paths;     /* absolute; they exist */

    struct name_set known_variables;
    struct name_set first_names; /* what a path may start with */
    struct strvec folders;
};

#define AUTO_MENTIONS AUTO(mentions_release) struct mentions

/* Takes a zeroed one. Relative paths are looked for in each of `folders`. */
void mentions_init(struct mentions *mentions, const struct strvec *environment, const struct strvec *folders);
/* Finds both kinds in an ELF file. Any other file mentions nothing. */
void mentions_add_binary(struct mentions *mentions, const char *path);
/* These find only variables. A file that is no script mentions nothing. */
void mentions_add_script(struct mentions *mentions, const char *path);
void mentions_add_text(struct mentions *mentions, const char *text);
void mentions_release(struct mentions *mentions);
