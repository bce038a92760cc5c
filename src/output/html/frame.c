#include "output/html/frame.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "output/html/embedded.h"
#include "output/page/markup.h"

#include <assert.h>
#include <openssl/evp.h>
#include <string.h>

struct frame_slot {
    const char *marker;
    const char *text;
};

static void add_templates(struct strbuf *out, const char *suffix)
{
    for (const struct embedded_file *file = embedded_files; file->name; file++)
        if (text_ends_with(file->name, suffix))
            strbuf_add(out, file->text);
}

/* The files are ES modules, so that the linters check each one's dependencies. A page cannot import without a request,
 * so they are joined into one scope here: imports are dropped, and so is the word `export`. */
static void add_script(struct strbuf *out)
{
    AUTO_STRBUF modules = {0};
    add_templates(&modules, ".js");
    for (const char *line = strbuf_text(&modules), *next; *line; line = next) {
        bool is_import = text_starts_with(line, "import ");
        next = strchrnul(is_import ? strchrnul(line, ';') : line, '\n');
        next += *next != '\0';
        if (text_starts_with(line, "export "))
            line += strlen("export ");
        if (!is_import)
            strbuf_add_bytes(out, line, (size_t)(next - line));
    }
    strbuf_add(out, "start();\n");
}

/* How a Content-Security-Policy names one script. */
static void add_script_hash(struct strbuf *out, const struct strbuf *code)
{
    struct digest digest = hash_bytes(code->data, code->length);
    struct packed_digest packed = digest_pack(&digest);
    unsigned char base64[sizeof(digest.hex)];
    EVP_EncodeBlock(base64, packed.bytes, (int)sizeof(packed.bytes));
    strbuf_format(out, "'sha256-%s'", base64);
}

static void write_filled(FILE *stream, const char *frame, const struct frame_slot *slots, size_t slot_count)
{
    for (size_t i = 0; i < slot_count; i++) {
        const char *marker = strstr(frame, slots[i].marker);
        assert(marker);
        fwrite(frame, 1, (size_t)(marker - frame), stream);
        fputs(slots[i].text, stream);
        frame = marker + strlen(slots[i].marker);
    }
    fputs(frame, stream);
}

bool frame_write(const char *path, const char *title, const struct page *page, bool with_script, struct error *err)
{
    AUTO_STRBUF script_source = {0};
    AUTO_STRBUF script = {0};
    if (with_script) {
        AUTO_STRBUF code = {0};
        add_script(&code);
        add_script_hash(&script_source, &code);
        strbuf_format(&script, "<script type=\"module\">%s</script>", code.data);
    }
    AUTO_STRBUF title_html = {0};
    AUTO_STRBUF style = {0};
    AUTO_STRBUF frame = {0};
    html_text(&title_html, title);
    add_templates(&style, ".css");
    add_templates(&frame, "page.html");
    const struct frame_slot slots[] = {
        {"{{script-source}}", with_script ? script_source.data : "'none'"},
        {"{{title}}", strbuf_text(&title_html)},
        {"{{style}}", strbuf_text(&style)},
        {"{{masthead}}", strbuf_text(&page->masthead)},
        {"{{body}}", strbuf_text(&page->body)},
        {"{{script}}", strbuf_text(&script)},
    };

    AUTO_WRITER writer = {0};
    if (!file_writer_open(&writer, path, 0666, err))
        return false;
    write_filled(writer.stream, strbuf_text(&frame), slots, ARRAY_SIZE(slots));
    return file_writer_commit(&writer, err);
}
