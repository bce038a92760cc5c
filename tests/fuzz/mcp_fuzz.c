#include "base/text.h"
#include "fuzz.h"
#include "mcp/protocol.h"

#include <string.h>

static const struct option_row rows[] = {
    {.name = "flag", .kind = OPTION_KIND_FLAG, .help = ""},
    {.name = "switch", .kind = OPTION_KIND_SWITCH, .help = ""},
    {.name = "text", .kind = OPTION_KIND_TEXT, .help = "", .choices = "a|b"},
    {.name = "count", .kind = OPTION_KIND_INTEGER, .help = "", .takes_all = true},
    {.name = "list", .kind = OPTION_KIND_LIST, .help = ""},
    {.kind = OPTION_KIND_LIST, .help = ""},
};

static const struct option_row *find_row(UNUSED const char *command, const char *name)
{
    const struct option_row *row = rows;
    while (!text_equal(row->name, name))
        row++;
    return row;
}

static const struct tool_parameter parameters[] = {
    {.name = "flag"},
    {.name = "switch"},
    {.name = "text"},
    {.name = "count"},
    {.name = "list"},
    {.name = "paths", .is_required = true, .operand = &rows[5]},
    {0},
};
static const struct tool tools[] = {{.name = "tool", .description = "", .command = "c", .parameters = parameters}, {0}};
static const struct toolbox toolbox = {tools, find_row, ""};

/* No value may turn into an option of its own. */
static void check_words(const struct strvec *words)
{
    static const char *const ours[] = {"--format=text", "--flag",    "--switch", "--no-switch",
                                       "--text=*",      "--count=*", "--list=*", NULL};
    for (size_t i = 1; i < words->count && !text_equal(words->items[i], "--"); i++)
        FUZZ_REQUIRE(text_matches_any(words->items[i], ours));
}

/* The input is a client's lines. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct protocol protocol = {.toolbox = &toolbox};
    for (size_t at = 0; at < size;) {
        const uint8_t *end = memchr(data + at, '\n', size - at);
        size_t length = end ? (size_t)(end - data) - at : size - at;
        AUTO_DEMAND demand = {0};
        protocol_read(&protocol, (const char *)data + at, length, &demand);
        FUZZ_REQUIRE(!!demand.answer + !!demand.cancelled_id + !!demand.tool <= 1);
        if (demand.tool)
            check_words(&demand.words);
        if (demand.answer) {
            AUTO_FREE char *text = json_dumps(demand.answer, JSON_COMPACT);
            FUZZ_REQUIRE(text && !strchr(text, '\n'));
            FUZZ_REQUIRE(!json_object_get(demand.answer, "result") != !json_object_get(demand.answer, "error"));
        }
        at += length + 1;
    }
    return 0;
}
