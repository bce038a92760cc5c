/* Keeps credentials out of what we write. */
#pragma once

#include "base/error.h"
#include "base/strvec.h"

#include <jansson.h>

/* Whether a variable, flag or macro is taken to hold a credential. A switch never does, and NUM_TOKENS=4096 is a count.
 * With a NULL value, the name alone decides. */
bool secret_is_credential(const char *name, const char *value);
/* Remembers the values of the secret variables in a list of NAME=VALUE, beside those of our own environment. */
void secret_learn(const struct strvec *environment);
/* Likewise of `--name=VALUE` and `--name VALUE` among a program's arguments. */
void secret_learn_arguments(const struct strvec *words);
/* Remembers another spelling of `text`, if a remembered value in it could not be found there. */
void secret_learn_spelling(const char *text, const char *spelling);
/* A copy in which "<redacted>" stands for each remembered value, for the value after a secret name in NAME=VALUE,
 * `--name VALUE` or `Name: VALUE`, and for the user and password of a URL. */
char *secret_redact(const char *text);
/* Appends a command's words, redacted; that includes the word after a secret `--name`. */
void secret_redact_list(const struct strvec *words, struct strvec *out);
/* Overwrites each remembered value in a log with as many asterisks, in constant memory. */
bool secret_scrub_log(const char *path, struct error *err);
/* Whether that would change nothing. Once anything has been redacted, another thread may ask. */
bool secret_log_is_clean(const char *path);
/* Redacts every string below `value`, in place, and returns `value`. */
json_t *secret_redact_json(json_t *value);
