#include "output/html/report.h"

#include "output/html/catalog.h"
#include "output/html/changes.h"
#include "output/html/frame.h"
#include "output/html/overview.h"

bool report_write(const char *path, const struct result *result, const struct report_options *options,
                  struct error *err)
{
    AUTO_SELECTION selection = {0};
    if (!selection_make(&selection, result->profile, options, err))
        return false;
    AUTO(blob_store_release) struct blob_store blobs = {0};
    json_auto_t *catalog = catalog_make(result, &selection, &blobs);

    AUTO_STRBUF body = {0};
    overview_write_masthead(&body, result);
    strbuf_add(&body, "<main>\n");
    overview_write(&body, result, &selection, options->comparison);
    if (options->comparison)
        changes_write(&body, options->comparison);
    strbuf_add(&body, "<p id=\"no-script\" class=\"notice\">The other views need the page's script, which is not "
                      "running. Save the file and open it in a browser.</p>\n</main>\n");
    blob_store_write(&blobs, catalog, &body);

    AUTO_FREE char *title = xasprintf("%s: profile", result->label);
    return frame_write(path, title, body.data, true, err);
}
