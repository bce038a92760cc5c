#include "mcp/protocol.h"

#include "base/json.h"
#include "base/text.h"

#define STATELESS_VERSION "2026-07-28"
#define META "io.modelcontextprotocol/"

/* The newest first. They differ in nothing that this server uses. */
static const char *const handshake_versions[] = {"2025-11-25", "2025-06-18"};

json_t *protocol_error(json_t *id, enum protocol_code code, const char *format, ...)
{
    AUTO_STRBUF text = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_vformat(&text, format, arguments);
    va_end(arguments);
    /* An unknown id is left out. Plain JSON-RPC would have null, which this protocol's schema refuses. */
    return json_pack("{ss sO* s{si so}}", "jsonrpc", "2.0", "id", id, "error", "code", (int)code, "message",
                     json_text(text.data));
}

static json_t *server_info(void)
{
    return json_pack("{ss ss}", "name", "msopprof-collect", "version", MSOPPROF_VERSION);
}

/* Takes ownership of `result`. */
static json_t *answer_with(const struct caller *caller, json_t *result)
{
    if (caller->is_stateless) {
        json_put_text(result, "resultType", "complete");
        json_put(result, "_meta", json_pack("{so}", META "serverInfo", server_info()));
    }
    return json_pack("{ss sO so}", "jsonrpc", "2.0", "id", caller->id, "result", result);
}

/* For the results that a client may keep. */
static json_t *answer_with_listing(const struct caller *caller, json_t *result)
{
    if (caller->is_stateless) {
        json_put(result, "ttlMs", json_integer(0));
        json_put_text(result, "cacheScope", "private");
    }
    return answer_with(caller, result);
}

json_t *protocol_tool_result(const struct caller *caller, const char *text, bool is_error)
{
    return answer_with(
        caller, json_pack("{s[{ss so}] sb}", "content", "type", "text", "text", json_text(text), "isError", is_error));
}

json_t *protocol_progress(const struct caller *caller, long count, const char *text)
{
    return json_pack("{ss ss s{sO sI so}}", "jsonrpc", "2.0", "method", "notifications/progress", "params",
                     "progressToken", caller->progress_token, "progress", (json_int_t)count, "message",
                     json_text(text));
}

static json_t *describe_server(const struct protocol *protocol)
{
    return json_pack("{s{s{}} ss}", "capabilities", "tools", "instructions", protocol->toolbox->instructions);
}

static json_t *initialize(struct protocol *protocol, const struct caller *caller, const json_t *params)
{
    const char *wanted = json_get_text(params, "protocolVersion");
    if (!wanted)
        return protocol_error(caller->id, CODE_INVALID_PARAMS, "initialize needs a protocolVersion");
    json_t *result = describe_server(protocol);
    json_put_text(result, "protocolVersion", handshake_versions[0]);
    for (size_t i = 0; i < ARRAY_SIZE(handshake_versions); i++)
        if (text_equal(wanted, handshake_versions[i]))
            json_put_text(result, "protocolVersion", wanted);
    json_put(result, "serverInfo", server_info());
    protocol->is_initialized = true;
    return answer_with(caller, result);
}

static json_t *discover(const struct protocol *protocol, const struct caller *caller)
{
    json_t *result = describe_server(protocol);
    json_put(result, "supportedVersions", json_pack("[s]", STATELESS_VERSION));
    return answer_with_listing(caller, result);
}

/* NULL if the tool is to be run. Wrong arguments are the tool's error, so that the model sees them. */
static json_t *call_tool(const struct protocol *protocol, const json_t *params, struct demand *out)
{
    const char *name = json_get_text(params, "name");
    json_t *arguments = json_object_get(params, "arguments");
    const struct tool *tool = toolbox_find(protocol->toolbox, name);
    if (!tool)
        return protocol_error(out->caller.id, CODE_INVALID_PARAMS, "no tool is called \"%.100s\"; tools/list has them",
                              name ? name : "");
    if (arguments && !json_is_object(arguments))
        return protocol_error(out->caller.id, CODE_INVALID_PARAMS, "the arguments must be an object");
    struct error why = {0};
    if (!tool_make_words(protocol->toolbox, tool, arguments, &out->words, &why))
        return protocol_tool_result(&out->caller, why.message, true);
    out->tool = tool;
    return NULL;
}

/* NULL if a request that names its revision may be served. */
static json_t *check_envelope(json_t *id, const json_t *meta)
{
    const char *version = json_get_text(meta, META "protocolVersion");
    if (version && !text_equal(version, STATELESS_VERSION)) {
        json_t *error = protocol_error(id, CODE_UNSUPPORTED_VERSION, "unsupported protocol version %.100s", version);
        json_put(json_object_get(error, "error"), "data",
                 json_pack("{s[s] ss}", "supported", STATELESS_VERSION, "requested", version));
        return error;
    }
    if (!version || !json_is_object(json_object_get(meta, META "clientCapabilities")))
        return protocol_error(id, CODE_INVALID_PARAMS,
                              "_meta needs " META "protocolVersion and " META "clientCapabilities; or, for revision "
                              "%s, send initialize first",
                              handshake_versions[0]);
    return NULL;
}

static bool is_id(const json_t *value)
{
    return json_is_string(value) || json_is_integer(value);
}

static json_t *serve(struct protocol *protocol, const char *method, const json_t *params, struct demand *out)
{
    struct caller *caller = &out->caller;
    const json_t *meta = json_object_get(params, "_meta");
    json_t *token = json_object_get(meta, "progressToken");
    caller->progress_token = is_id(token) ? json_incref(token) : NULL;
    if (text_equal(method, "initialize"))
        return initialize(protocol, caller, params);
    caller->is_stateless = json_object_get(meta, META "protocolVersion") != NULL;
    if (text_equal(method, "ping"))
        return answer_with(caller, json_object());
    json_t *refusal = caller->is_stateless || !protocol->is_initialized ? check_envelope(caller->id, meta) : NULL;
    if (refusal)
        return refusal;
    if (text_equal(method, "server/discover") && caller->is_stateless)
        return discover(protocol, caller);
    if (text_equal(method, "tools/list"))
        return answer_with_listing(caller, json_pack("{so}", "tools", toolbox_describe(protocol->toolbox)));
    if (text_equal(method, "tools/call"))
        return call_tool(protocol, params, out);
    return protocol_error(caller->id, CODE_NO_SUCH_METHOD, "no method is called \"%.100s\"", method);
}

static json_t *refuse_length(json_t *id)
{
    return protocol_error(id, CODE_INVALID_REQUEST, "the request is longer than %d KiB; name files by their paths",
                          PROTOCOL_REQUEST_LIMIT_BYTES >> 10);
}

static json_t *read_message(struct protocol *protocol, const json_t *message, size_t length, struct demand *out)
{
    const char *method = json_get_text(message, "method");
    const json_t *params = json_object_get(message, "params");
    json_t *id = json_object_get(message, "id");
    out->caller.id = is_id(id) ? json_incref(id) : NULL;
    /* We ask nothing, so no answer is for us; and to answer an error with an error could go on for ever. */
    if (!method && (json_object_get(message, "result") || json_object_get(message, "error")))
        return NULL;
    if (length > PROTOCOL_REQUEST_LIMIT_BYTES)
        return refuse_length(out->caller.id);
    if (!text_equal(json_get_text(message, "jsonrpc"), "2.0") || !method || (id && !is_id(id)) ||
        (params && !json_is_object(params)))
        return protocol_error(out->caller.id, CODE_INVALID_REQUEST,
                              "a request is one object, with \"jsonrpc\": \"2.0\", a method, a string or a whole "
                              "number as its id, and an object as its params");
    if (id)
        return serve(protocol, method, params, out);
    if (text_equal(method, "notifications/cancelled"))
        out->cancelled_id = json_incref(json_object_get(params, "requestId"));
    return NULL;
}

void protocol_read(struct protocol *protocol, const char *line, size_t length, struct demand *out)
{
    if (length > PROTOCOL_LINE_LIMIT_BYTES) {
        out->answer = refuse_length(NULL);
        return;
    }
    if (length == 0 || (length == 1 && *line == '\r'))
        return;
    json_error_t why;
    json_auto_t *message = json_loadb(line, length, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &why);
    out->answer = message ? read_message(protocol, message, length, out)
                          : protocol_error(NULL, CODE_PARSE_ERROR, "the line is not JSON: %s, at byte %d", why.text,
                                           why.position);
}

void caller_release(struct caller *caller)
{
    json_decref(caller->id);
    json_decref(caller->progress_token);
    *caller = (struct caller){0};
}

void demand_release(struct demand *demand)
{
    json_decref(demand->answer);
    json_decref(demand->cancelled_id);
    strvec_release(&demand->words);
    caller_release(&demand->caller);
}
