#include "mcp/reply.h"

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "format/lines.h"
#include "mcp/digest.h"

#include <string.h>

enum { ERROR_LIMIT_BYTES = 3500, CAUTIONS_LIMIT_BYTES = 1200, ENDING_LIMIT_BYTES = 500, ENDING_LINES = 2 };

bool reply_cut(struct strbuf *text, size_t limit_bytes)
{
    if (text->length <= limit_bytes)
        return false;
    const char *line_end = memrchr(text->data, '\n', limit_bytes);
    size_t length = line_end ? (size_t)(line_end - text->data) + 1 : limit_bytes;
    while (length && ((unsigned char)text->data[length] & 0xc0) == 0x80)
        length--;
    strbuf_truncate(text, length);
    return true;
}

/* The pieces of a reply, in their order. Each stops growing once it is too long, so a stream may be of any size. */
struct pieces {
    bool has_failed; /* so its log ends with an error */
    struct strbuf error;
    struct strbuf cautions;
    struct strbuf body;
    struct strbuf page_note; /* where the command drew its charts */
};

static void pieces_release(struct pieces *pieces)
{
    strbuf_release(&pieces->error);
    strbuf_release(&pieces->cautions);
    strbuf_release(&pieces->body);
    strbuf_release(&pieces->page_note);
}

static void add_line(struct strbuf *piece, const char *line)
{
    if (piece->length <= REPLY_LIMIT_BYTES)
        strbuf_format(piece, "%s\n", line);
}

static void read_log_line(struct pieces *pieces, const char *line)
{
    if (pieces->error.length || (pieces->has_failed && text_starts_with(line, "ERROR: "))) {
        add_line(&pieces->error, line);
    } else if (text_starts_with(line, "warning: ") || (*line == '[' && strstr(line, "] warning: "))) {
        add_line(&pieces->cautions, line);
    } else if (text_starts_with(line, "Charts")) {
        add_line(&pieces->page_note, line);
    }
}

/* A view tells of its doubts last, where a cut would lose them. */
static void read_output_line(struct pieces *pieces, const char *line)
{
    add_line(strstr(line, "In doubt: ") ? &pieces->cautions : &pieces->body, line);
}

static void read_stream(const char *path, void (*read_line)(struct pieces *, const char *), struct pieces *pieces)
{
    AUTO_LINES lines = NULL;
    struct error why = {0};
    bool opened = lines_open(path, &lines, &why);
    for (struct line line; opened && lines_next(lines, &line);)
        read_line(pieces, line.text);
    if (!opened || !lines_finish(lines, &why))
        add_line(&pieces->cautions, why.message);
}

/* False if it has nothing to add to the log. */
static bool read_run_document(const char *path, struct pieces *pieces)
{
    json_auto_t *document = NULL;
    struct error told_by_log;
    if (!json_read_file(path, &document, &told_by_log) || !digest_run(document, &pieces->body))
        return false;
    /* The cases tell their own errors in full. */
    const char *error = json_get_text(document, "error");
    strbuf_truncate(&pieces->error, 0);
    if (error)
        strbuf_format(&pieces->error, "ERROR: %.*s\n", (int)strcspn(error, "\n"), error);
    return true;
}

static void add_outcome(const struct process_result *result, struct reply *out)
{
    AUTO_FREE char *end = process_describe_end(result);
    if (result->return_code == ERROR_LIMIT) {
        strbuf_add(&out->text, "The gate failed: a limit was exceeded (exit status 4).\n");
    } else if (result->return_code == ERROR_UNJUDGED) {
        strbuf_add(&out->text, "The gate did not pass: it could not judge (exit status 5).\n");
    } else if (result->return_code == ERROR_ABORTED) {
        strbuf_add(&out->text, "A build, a check of the output or a measurement failed (exit status 3).\n");
        out->is_error = true;
    } else if (result->return_code) {
        strbuf_format(&out->text, "The tool could not do this: it %s.\n", end);
        out->is_error = true;
    }
}

static bool add_piece(struct strbuf *text, struct strbuf *piece, size_t limit_bytes)
{
    bool is_cut = reply_cut(piece, limit_bytes);
    strbuf_add(text, strbuf_text(piece));
    if (is_cut)
        strbuf_add(text, "[...]\n");
    return is_cut;
}

/* A view ends with its total and its verdict, so those outlast a cut. */
static bool add_view(struct strbuf *text, struct strbuf *view, const char *path)
{
    if (!add_piece(text, view, REPLY_LIMIT_BYTES - ENDING_LIMIT_BYTES - text->length))
        return false;
    AUTO_FREE char *tail = file_tail(path, ENDING_LINES);
    AUTO_STRBUF ending = {0};
    add_line(&ending, tail);
    add_piece(text, &ending, ENDING_LIMIT_BYTES);
    return true;
}

void reply_compose(const struct ended_command *command, struct reply *out)
{
    AUTO(pieces_release) struct pieces pieces = {.has_failed = command->result.return_code != 0};
    if (!command->printed_run_document)
        read_stream(command->output_path, read_output_line, &pieces);
    read_stream(command->log_path, read_log_line, &pieces);
    bool is_digest = command->printed_run_document && read_run_document(command->output_path, &pieces);

    add_outcome(&command->result, out);
    bool is_cut = add_piece(&out->text, &pieces.error, ERROR_LIMIT_BYTES);
    is_cut |= add_piece(&out->text, &pieces.cautions, CAUTIONS_LIMIT_BYTES);
    is_cut |= is_digest ? add_piece(&out->text, &pieces.body, REPLY_LIMIT_BYTES - out->text.length)
                        : add_view(&out->text, &pieces.body, command->output_path);
    strbuf_add(&out->text, strbuf_text(&pieces.page_note));
    out->names_files = is_cut || is_digest || (out->is_error && !pieces.error.length);
    if (out->names_files)
        strbuf_format(&out->text, "\n%sThe whole output: %s\nIts log: %s\n", is_cut ? "This answer is cut. " : "",
                      command->output_path, command->log_path);
}
