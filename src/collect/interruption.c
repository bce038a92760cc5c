#include "collect/interruption.h"

void interruption_describe(const struct backend *backend, const struct account *account, const struct journal *journal,
                           struct error *err)
{
    AUTO_STRBUF saved = {0};
    block_set finished = 0;
    VECTOR_EACH (record, &account->new_records)
        finished |= (*record)->finished ? record_usable_blocks(*record) & ~BLOCK_BIT(BLOCK_DISCOVERY) : 0;
    AUTO_FREE char *names = block_set_names(finished);
    if (finished)
        strbuf_format(&saved, "; the finished passes (%s) are saved for the next run", names);

    const struct pass_record *last = journal->owned.count ? journal->owned.items[journal->owned.count - 1] : NULL;
    AUTO_FREE char *run_folder = last && !last->finished ? journal_path(journal, last, "run") : NULL;
    AUTO_STRVEC results = {0};
    if (run_folder)
        backend->recognise(run_folder, &results);
    if (results.count) {
        AUTO_FREE char *words = strvec_shell_line(&results);
        strbuf_format(
            &saved, "; the stopped pass left partial data, which stays until the next run: `msopprof-collect show %s`",
            words);
    }
    error_set(err, err->kind, "%s%s", err->message, saved.length ? saved.data : "; nothing was saved");
}
