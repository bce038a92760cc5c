/* cmocka, and scratch files for unit tests. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
/* base/error.h has its own. */
#undef fail

#include "base/error.h"

#include <string.h>

#define TEST(name) static void name(UNUSED void **state)
#define assert_contains(text, part) unit_assert_contains((text), (part), __FILE__, __LINE__)

/* A path in a folder that is removed at exit. It stays valid until then. */
const char *unit_path(const char *name);
/* Writes the file, and the folders above it, and returns its path. */
const char *unit_file(const char *name, const void *bytes, size_t length);
const char *unit_text_file(const char *name, const char *text);
void unit_assert_contains(const char *text, const char *part, const char *file, int line);
