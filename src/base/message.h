/* Progress and warnings: whole lines on stderr, safe for a terminal, with secrets removed. */
#pragma once

#include "base/memory.h"

void message_note(const char *format, ...) PRINTF_LIKE(1);
void message_warning(const char *format, ...) PRINTF_LIKE(1);
/* Puts "[label] " before later lines, to tell cases apart. NULL stops that. */
void message_set_label(const char *label);
