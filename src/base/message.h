/* Progress and warnings: whole lines on stderr, safe for a terminal, with secrets removed. */
#pragma once

#include "base/strbuf.h"

void message_note(const char *format, ...) PRINTF_LIKE(1);
void message_warning(const char *format, ...) PRINTF_LIKE(1);
/* Puts "[label] " before later lines, to tell cases apart. NULL stops that. */
void message_set_label(const char *label);
/* Until it is called with NULL, drops notes and appends warnings to `warnings`, a line each. */
void message_hold(struct strbuf *warnings);
/* A note that says why nothing seems to happen, and so is never dropped. */
void message_waiting(const char *format, ...) PRINTF_LIKE(1);
