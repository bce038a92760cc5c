/* Prints an object with one member that is too large to be a JSON value, and is given piece by piece. */
#pragma once

#include "base/memory.h"

#include <jansson.h>
#include <stdio.h>

struct json_outline {
    FILE *stream;
    char *text;
    const char *rest; /* of `text`, from the bracket that closes the member */
    size_t piece_count;
};

/* Prints as far as the inside of the member `key`, which is an empty array or object in `document`. */
void json_outline_begin(struct json_outline *outline, FILE *stream, const json_t *document, const char *key);
/* `text` is an element, or a key with its value, in JSON. */
void json_outline_add(struct json_outline *outline, const char *text);
/* Prints the rest, and releases the outline. */
void json_outline_end(struct json_outline *outline);
