/* A report, as the pages that `ncu --import` prints. We never decode the file itself.
 *
 * A collection keeps the pages beside the report, so it can be read where there is no ncu. Any other report is
 * imported into a scratch folder, a page at a time as they are needed. Each import takes about a second, so only the
 * first three pages cover every launch. */
#pragma once

#include "backend/ncu/read/page.h"
#include "base/strvec.h"

#define REPORT_STEM "report"
#define REPORT_LOG "ncu.log"
#define REPORT_PAGES_FOLDER "extract"

enum page_kind {
    PAGE_RAW,     /* every metric */
    PAGE_RULES,   /* each section's main metrics and rule results */
    PAGE_SESSION, /* the command line and versions */
    /* Of one launch: */
    PAGE_SOURCE,       /* lines, each with its instructions */
    PAGE_INSTRUCTIONS, /* for code with no line table */
    PAGE_TEXT,         /* the source files */
    PAGE_TABLES,       /* the sections with their charts and tables */
    PAGE_SAMPLES,      /* sampled metrics and the instruction mix */
};

struct ncu_report {
    const char *location;             /* a report, or a pass's folder */
    const char *profiler;             /* --profiler, or NULL */
    const struct strvec *environment; /* NULL: ours */
    bool keeps_pages;                 /* store what is imported in the pass's folder */

    char *scratch;
    bool cannot_rename;
};

#define AUTO_NCU_REPORT AUTO(ncu_report_release) struct ncu_report

bool ncu_report_has_suffix(const char *path);
/* Appends the reports at a location or, if there is none, the CSV exports. */
void ncu_report_list_files(const char *location, struct strvec *out);
/* The first of them, or NULL. The caller frees it. */
char *ncu_report_find_file(const char *location);
/* Where a pass's folder keeps a page. The caller frees it. */
char *ncu_report_stored_page(const char *location, enum page_kind kind, long launch_id);
/* `launch_id` counts the report's launches from 0; the first three kinds ignore it. */
bool ncu_report_open_page(struct ncu_report *report, enum page_kind kind, long launch_id, struct ncu_page *out,
                          struct error *err);
void ncu_report_release(struct ncu_report *report);
