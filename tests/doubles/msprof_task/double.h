/* A stand-in for Huawei's whole-application msprof on a 910B, written from its documented behaviour.
 *
 * The program announces its launches by appending lines to $DOUBLE_LAUNCH_FILE:
 *
 *     NAME DURATION_US [vector|cube|mix|hccl [BLOCKS [SHAPES [OPERATOR_TYPE]]]]
 *     process         the launches after it are another process's, on the next device
 *     bulk ROWS       so many launches of 60 operators, in three shapes each
 *
 * DOUBLE_CALLS    a file that gets a line for each capture's command
 * DOUBLE_FAULT    exporter (it crashes), no-exporter, cut (the table ends in a row), counters (they are corrupt)
 * DOUBLE_LACKS    a group of counters that the chip does not have */
#pragma once

#include <stdbool.h>
#include <stdio.h>

bool has_fault(const char *name);
bool group_is_known(const char *group);
/* Writes the launches up to the next `process` into a new PROF_ folder, and returns whether more follow. `group` is
 * NULL for no counters. */
bool export_process(FILE *launches, const char *folder, int device, const char *group);
