#include "backend/ncu/read/raw.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

bool ncu_raw_open(struct ncu_raw *raw, struct ncu_report *report, enum page_kind kind, long launch_id,
                  struct error *err)
{
    if (!ncu_report_open_page(report, kind, launch_id, &raw->page, err))
        return false;
    if (!ncu_page_next_row(&raw->page))
        return ncu_page_finish(&raw->page, err);
    if (ncu_page_find(&raw->page, "ID") != 0 || ncu_page_find(&raw->page, "Kernel Name") == PAGE_NO_COLUMN)
        return fail(err, ERROR_INPUT,
                    "the raw page of %s lacks the columns ID and Kernel Name; use Nsight Compute "
                    "2023.1 or later",
                    report->location);
    for (size_t column = 0; column < raw->page.cells.count; column++) {
        const char *name = ncu_page_cell(&raw->page, column);
        strvec_push(&raw->names, name);
        if (intern_add_text(&raw->known_names, name) == raw->columns.count)
            *VECTOR_PUSH(&raw->columns) = column;
        if (!raw->first_metric && strchr(name, '_') && !strchr(name, ' '))
            raw->first_metric = column;
    }
    if (!raw->first_metric)
        raw->first_metric = raw->names.count;
    ncu_page_next_row(&raw->page);
    for (size_t column = 0; column < raw->names.count; column++)
        strvec_push(&raw->units, ncu_page_cell(&raw->page, column));
    return ncu_page_finish(&raw->page, err);
}

bool ncu_raw_next_launch(struct ncu_raw *raw)
{
    return raw->names.count && ncu_page_next_row(&raw->page);
}

const char *ncu_raw_text(const struct ncu_raw *raw, const char *name)
{
    size_t index = intern_find_text(&raw->known_names, name);
    return index == INTERN_ABSENT ? "" : ncu_page_cell(&raw->page, raw->columns.items[index]);
}

double ncu_raw_number(const struct ncu_raw *raw, const char *name)
{
    return ncu_cell_number(ncu_raw_text(raw, name));
}

double ncu_raw_number_at(const struct ncu_raw *raw, const char *name_format, ...)
{
    char name[200];
    va_list arguments;
    va_start(arguments, name_format);
    vsnprintf(name, sizeof(name), name_format, arguments);
    va_end(arguments);
    return ncu_raw_number(raw, name);
}

bool ncu_raw_is_sampled(const char *name)
{
    return text_starts_with(name, "pmsampling:") || strstr(name, "Triage");
}

void ncu_raw_release(struct ncu_raw *raw)
{
    ncu_page_release(&raw->page);
    strvec_release(&raw->names);
    strvec_release(&raw->units);
    intern_release(&raw->known_names);
    free(raw->columns.items);
}
