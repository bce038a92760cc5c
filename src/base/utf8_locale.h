/* For the library calls that read the locale: wcwidth, and libarchive's handling of names. */
#pragma once

#include <locale.h>

/* Loaded on first need, and kept. It is 0 if there is none, which uselocale takes as no change. */
locale_t utf8_locale(void);
