/* Strings as bytes. The program never calls setlocale, so nothing here depends on the user's locale. */
#pragma once

#include "base/strbuf.h"

#include <stdint.h>

/* A list of strings that ends with NULL. */
#define TEXT_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* NULL equals only NULL. */
bool text_equal(const char *left, const char *right);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);
/* Shell wildcards over the whole text; `*` crosses `/`. */
bool text_matches(const char *text, const char *glob);
/* `globs` ends with NULL, and may itself be NULL. */
bool text_matches_any(const char *text, const char *const *globs);
/* Cuts white space from both ends, in place. */
char *text_trim(char *text);
/* A trimmed, lower-cased copy in which `_` and `-` are both written as `joiner`. */
char *text_fold_name(const char *text, char joiner);
/* The whole text must be the number; white space around it is allowed. NaN and infinities are refused. */
bool text_to_long(const char *text, long *out);
bool text_to_double(const char *text, double *out);

/* The length of the valid UTF-8 sequence at `bytes`, with its code point; 0 if it is invalid. `length` is above 0. */
size_t utf8_decode(const char *bytes, size_t length, uint32_t *code_point);
/* The code point of a surrogate pair; 0 if the two are no pair. */
uint32_t utf16_join(uint32_t high, uint32_t low);
/* Appends it as UTF-8. */
void text_add_code_point(struct strbuf *out, uint32_t code_point);
/* Appends `text` as it is safe for a terminal: controls and invalid bytes are spelled out as \xNN or \uNNNN. */
void text_add_printable(struct strbuf *out, const char *text, bool keep_newlines);
