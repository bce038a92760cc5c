/* The JSON that `collect` and `doctor` print, for people. */
#pragma once

#include <jansson.h>
#include <stdio.h>

void run_report_print(FILE *stream, const json_t *report);
void run_report_print_checks(FILE *stream, const json_t *findings);
