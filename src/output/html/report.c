#include "output/html/report.h"

#include "base/path.h"
#include "output/html/frame.h"
#include "output/html/parts.h"

static const struct kernel *blamed_kernel(const struct comparison *comparison)
{
    if (!comparison || !comparison->failed_check)
        return NULL;
    const struct kernel_change *kernel = comparison_checked_kernel(comparison, comparison->failed_check);
    if (!kernel && comparison->failed_check->subject.scope == SCOPE_TOTAL)
        return comparison->total_mover;
    return kernel ? kernel->current : NULL;
}

bool report_write(const char *path, const struct result *result, const struct report_options *options,
                  struct error *err)
{
    AUTO_SELECTION selection = {0};
    if (!selection_make(&selection, result->profile, options->kernel_glob,
                        options->launch_chosen ? options->launch_index : -1, blamed_kernel(options->comparison), err))
        return false;
    AUTO(blob_store_release) struct blob_store blobs = {0};
    json_auto_t *catalog = catalog_make(result, &selection, &blobs);

    AUTO_PAGE page = page_open(NULL, PAGE_HTML);
    page.index_link = options->index_link;
    view_title(&page, result);
    strbuf_add(&page.body, "<main>\n");
    if (options->comparison) {
        strbuf_add(&page.body, "<section id=\"comparison\" class=\"stack\" aria-label=\"Comparison\">\n");
        view_comparison(&page, options->comparison);
        strbuf_add(&page.body, "</section>\n");
    }
    strbuf_add(&page.body, "<section id=\"overview\" class=\"stack\" aria-label=\"Overview\">\n");
    if (options->comparison)
        view_comparison_teaser(&page, options->comparison);
    view_profile(&page, result, &selection.order, false);
    strbuf_add(&page.body, "</section>\n<p id=\"no-script\" class=\"notice\">The other views need the page's script, "
                           "which is not running. Save the file and open it in a browser.</p>\n</main>\n");
    blob_store_write(&blobs, catalog, &page.body);
    return frame_write(path, arena_format(&page.arena, "%s: profile", result->label), &page, true, err);
}

bool report_write_index(const char *path, const struct ranking *ranking, struct error *err)
{
    AUTO_PAGE page = page_open(NULL, PAGE_HTML);
    strbuf_add(&page.body, "<main class=\"stack\">\n");
    view_ranking(&page, ranking);
    AUTO_FREE char *folder = path_parent(path);
    AUTO_FREE char *history = path_join(folder, REPORT_HISTORY_PAGE);
    if (path_is_file(history))
        page_line(&page, LINE_FOOTER, STYLE_PLAIN, NULL,
                  CELLS({"History: these cases from commit to commit", .path = REPORT_HISTORY_PAGE}));
    strbuf_add(&page.body, "</main>\n");
    return frame_write(path, "Profiles", &page, false, err);
}
