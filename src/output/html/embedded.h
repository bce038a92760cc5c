/* The files of templates/report, compiled in. */
#pragma once

struct embedded_file {
    const char *name; /* NULL ends the table, which is sorted by name */
    const char *text;
};

extern const struct embedded_file embedded_files[];
