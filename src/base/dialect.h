/* Messages name options as flags. Where the user set them in other words, such as CMake's keywords, the flags are
 * replaced here. Errors, progress lines, blocks' reasons and a profile's remarks all pass through it. */
#pragma once

/* From now on, in this process, `--FLAG` is spelled `word`. The first spelling of a flag stands. Both are copied. */
void dialect_add(const char *flag, const char *word);
/* Only the first line is ours, less what it quotes: the rest is left as it is. Applying it twice changes nothing more.
 * NULL gives NULL. The caller frees it. */
char *dialect_apply(const char *text);
