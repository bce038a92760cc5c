#include "mcp/server.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "mcp/protocol.h"
#include "mcp/reply.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    CALL_LIMIT = 16,
    TICK_MS = 200,
    QUIET_SECONDS = 5, /* after which progress is repeated, for a client whose timeout it restarts */
    PROGRESS_LIMIT_BYTES = 300,
    GRACE_SECONDS = 60, /* a child must have time to stop its own profiler politely */
};

struct call {
    struct caller caller;
    const struct tool *tool;
    char *folder;
    char *output_path;
    char *log_path;
    bool is_cancelled; /* it is being stopped, and gets no answer */
    long progress_count;
    double progress_seconds;
    char *progress_text;
};

struct server {
    struct protocol protocol;
    struct strbuf line; /* as far as it has come */
    struct call calls[CALL_LIMIT];
    struct process *children[CALL_LIMIT]; /* NULL where there is no call */
    VECTOR(char *) kept_folders;          /* with files that answers name */
};

static void call_release(struct call *call)
{
    caller_release(&call->caller);
    scratch_release(&call->folder);
    free(call->output_path);
    free(call->log_path);
    free(call->progress_text);
    *call = (struct call){0};
}

static void server_release(struct server *server)
{
    for (size_t i = 0; i < CALL_LIMIT; i++) {
        process_free(server->children[i]);
        call_release(&server->calls[i]);
    }
    VECTOR_EACH (folder, &server->kept_folders)
        scratch_release(folder);
    free(server->kept_folders.items);
    strbuf_release(&server->line);
}

/* Takes ownership of `message`. A failure stays in the stream, where the loop finds it. */
static void send_message(json_t *message)
{
    json_dumpf(message, stdout, JSON_COMPACT);
    json_decref(message);
    putchar('\n');
    fflush(stdout);
}

static bool start_child(struct call *call, const struct strvec *words, struct process **out, struct error *err)
{
    call->folder = scratch_new(err);
    if (!call->folder)
        return false;
    call->output_path = path_join(call->folder, call->tool->prints_run_document ? "output.json" : "output.txt");
    call->log_path = path_join(call->folder, "log.txt");
    AUTO_STRVEC argv = {0};
    strvec_take(&argv, path_of_self());
    strvec_extend(&argv, words);
    const struct process_spec spec = {
        .argv = &argv,
        .stdout_path = call->output_path,
        .stderr_path = call->log_path,
        .grace_seconds = GRACE_SECONDS,
    };
    return process_start(&spec, out, err);
}

/* CALL_LIMIT if no call that awaits its answer has this id. */
static size_t find_call(const struct server *server, const json_t *id)
{
    size_t slot = 0;
    while (slot < CALL_LIMIT && (server->calls[slot].is_cancelled || !json_equal(server->calls[slot].caller.id, id)))
        slot++;
    return slot;
}

/* The answer, if the call could not be started; else NULL. */
static json_t *start_call(struct server *server, struct demand *demand)
{
    json_t *id = demand->caller.id;
    size_t slot = 0;
    while (slot < CALL_LIMIT && server->children[slot])
        slot++;
    if (find_call(server, id) < CALL_LIMIT)
        return protocol_error(id, CODE_INVALID_REQUEST, "a call with this id is still running");
    if (slot == CALL_LIMIT)
        return protocol_error(id, CODE_INTERNAL_ERROR, "%d calls are running; wait for one, or cancel it", CALL_LIMIT);
    struct call *call = &server->calls[slot];
    *call = (struct call){.caller = demand->caller, .tool = demand->tool};
    demand->caller = (struct caller){0};
    struct error why = {0};
    if (start_child(call, &demand->words, &server->children[slot], &why))
        return NULL;
    json_t *answer = protocol_tool_result(&call->caller, why.message, true);
    call_release(call);
    return answer;
}

static void cancel_call(struct server *server, size_t slot)
{
    if (slot == CALL_LIMIT || !server->children[slot] || server->calls[slot].is_cancelled)
        return;
    server->calls[slot].is_cancelled = true;
    process_ask_to_stop(server->children[slot]);
}

static void take_line(struct server *server)
{
    AUTO_DEMAND demand = {0};
    protocol_read(&server->protocol, strbuf_text(&server->line), server->line.length, &demand);
    strbuf_release(&server->line);
    if (demand.cancelled_id)
        cancel_call(server, find_call(server, demand.cancelled_id));
    json_t *answer = demand.tool ? start_call(server, &demand) : STEAL(&demand.answer);
    if (answer)
        send_message(answer);
}

/* False at the end of the input. */
static bool read_input(struct server *server)
{
    char block[1 << 16];
    ssize_t count = read(STDIN_FILENO, block, sizeof(block));
    if (count < 0 && (errno == EINTR || errno == EAGAIN))
        return true;
    for (ssize_t i = 0; i < count; i++) {
        if (block[i] == '\n')
            take_line(server);
        else if (server->line.length <= PROTOCOL_LINE_LIMIT_BYTES)
            strbuf_add_char(&server->line, block[i]);
    }
    if (count == 0)
        take_line(server);
    return count > 0;
}

/* What the child last said is the progress. */
static void report_progress(struct call *call)
{
    if (!call->caller.progress_token || call->is_cancelled)
        return;
    AUTO_FREE char *last = file_tail(call->log_path, 1);
    if (text_equal(last, call->progress_text) && clock_seconds() < call->progress_seconds + QUIET_SECONDS)
        return;
    AUTO_STRBUF text = {0};
    strbuf_add(&text, *last ? last : "running");
    reply_cut(&text, PROGRESS_LIMIT_BYTES);
    send_message(protocol_progress(&call->caller, ++call->progress_count, text.data));
    string_replace(&call->progress_text, last);
    call->progress_seconds = clock_seconds();
}

static bool end_call(struct server *server, struct error *err)
{
    size_t slot = 0;
    struct process_result result;
    if (!process_wait_any(server->children, CALL_LIMIT, &slot, &result, err))
        return false;
    struct call *call = &server->calls[slot];
    if (!call->is_cancelled) {
        struct reply reply = {0};
        reply_compose(
            &(struct ended_command){result, call->output_path, call->log_path, call->tool->prints_run_document},
            &reply);
        send_message(protocol_tool_result(&call->caller, strbuf_text(&reply.text), reply.is_error));
        strbuf_release(&reply.text);
        if (reply.names_files)
            *VECTOR_PUSH(&server->kept_folders) = STEAL(&call->folder);
    }
    call_release(call);
    return true;
}

bool server_run(const struct toolbox *toolbox, struct error *err)
{
    AUTO(server_release) struct server server = {.protocol.toolbox = toolbox};
    for (bool has_client = true;;) {
        struct pollfd waits[1 + CALL_LIMIT] = {{has_client ? STDIN_FILENO : -1, POLLIN, 0}};
        nfds_t count = 1;
        for (size_t i = 0; i < CALL_LIMIT; i++) {
            if (!server.children[i])
                continue;
            if (!has_client)
                cancel_call(&server, i);
            report_progress(&server.calls[i]);
            waits[count++] = (struct pollfd){process_end_descriptor(server.children[i]), POLLIN, 0};
        }
        if (!has_client && count == 1)
            return !ferror(stdout) || fail(err, ERROR_INPUT, "the client no longer reads standard output");
        /* A signal is caught only while a child lives, and so is seen by the next tick at the latest. */
        int ready_count = poll(waits, count, count > 1 ? TICK_MS : -1);
        bool has_ended = ready_count > (waits[0].revents ? 1 : 0);
        if ((has_ended || process_interrupt_signal()) && !end_call(&server, err))
            return false;
        has_client = has_client && (!waits[0].revents || read_input(&server)) && !ferror(stdout);
    }
}
