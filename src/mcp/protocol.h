/* The Model Context Protocol's messages, one JSON-RPC object to a line. Nothing here reads, writes or starts anything.
 *
 * Revision 2026-07-28 has no handshake: each request names the revision in its `_meta`, and each result says what it
 * is. The revisions before it begin with `initialize`. A client may use either. */
#pragma once

#include "mcp/tool.h"

enum {
    PROTOCOL_REQUEST_LIMIT_BYTES = 256 << 10,
    /* Up to here, a request that is too long is still parsed, so that the refusal can carry its id. */
    PROTOCOL_LINE_LIMIT_BYTES = 4 << 20,
};

enum protocol_code {
    CODE_PARSE_ERROR = -32700,
    CODE_INVALID_REQUEST = -32600,
    CODE_NO_SUCH_METHOD = -32601,
    CODE_INVALID_PARAMS = -32602,
    CODE_INTERNAL_ERROR = -32603,
    CODE_UNSUPPORTED_VERSION = -32022,
};

struct protocol {
    const struct toolbox *toolbox;
    bool is_initialized;
};

/* Whom to answer. It owns its values. */
struct caller {
    json_t *id;
    json_t *progress_token; /* NULL if it wants no progress */
    bool is_stateless;      /* it speaks a revision that has no handshake */
};

/* What a line asks of the server: at most one of the three. */
struct demand {
    json_t *answer;          /* send this */
    json_t *cancelled_id;    /* stop that call */
    const struct tool *tool; /* run `words` for `caller` */
    struct strvec words;
    struct caller caller;
};

#define AUTO_DEMAND AUTO(demand_release) struct demand

/* `out` must be zeroed. Of a line above the limit, it is enough to give the first byte too many. */
void protocol_read(struct protocol *protocol, const char *line, size_t length, struct demand *out);
void demand_release(struct demand *demand);
void caller_release(struct caller *caller);

/* Whole messages, for the caller to own. `id` may be NULL. */
json_t *protocol_error(json_t *id, enum protocol_code code, const char *format, ...) PRINTF_LIKE(3);
json_t *protocol_tool_result(const struct caller *caller, const char *text, bool is_error);
json_t *protocol_progress(const struct caller *caller, long count, const char *text);
