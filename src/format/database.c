#include "format/database.h"

#include "base/file.h"
#include "base/path.h"
#include "base/shared_library.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A view is a program, and may never end. A join of a dozen tables takes a few of SQLite's steps for each byte. */
enum { STEPS_A_CALL = 10000, STEPS_A_BYTE = 100, FEWEST_CALLS = 1000, CELL_LIMIT_BYTES = 1 << 24 };

// clang-format off
#define SQLITE_FUNCTIONS(ROW) \
    ROW(close) \
    ROW(column_count) \
    ROW(column_name) \
    ROW(column_text) \
    ROW(errmsg) \
    ROW(finalize) \
    ROW(limit) \
    ROW(open_v2) \
    ROW(prepare_v2) \
    ROW(progress_handler) \
    ROW(step) \
    ROW(stricmp)
// clang-format on
#define FIELD(name) LIBRARY_FIELD(sqlite3_##name, name)
#define FUNCTION(name) LIBRARY_FUNCTION(sqlite3_##name, sqlite.name)

static struct {
    SQLITE_FUNCTIONS(FIELD)
} sqlite;

bool database_load(struct error *err)
{
    static const struct library_function functions[] = {SQLITE_FUNCTIONS(FUNCTION){0}};
    return shared_library_load("libsqlite3.so.0", functions, "3.22", err);
}

struct database_query {
    char *path;
    sqlite3 *connection;
    sqlite3_stmt *statement;
    int status;
    int64_t calls_left;
};

bool database_recognise(const char *path)
{
    static const char mark[] = "SQLite format 3";
    char start[sizeof(mark)];
    struct error ignored;
    AUTO_CLOSE int descriptor = file_open(path, &ignored);
    return descriptor >= 0 && read(descriptor, start, sizeof(start)) == sizeof(start) &&
           memcmp(start, mark, sizeof(mark)) == 0;
}

static int is_out_of_steps(void *query)
{
    return ((struct database_query *)query)->calls_left-- <= 0;
}

/* Only an immutable file is read with no lock and no files beside it, and only a URI can say so. */
static char *immutable_uri(const char *path)
{
    AUTO_FREE char *absolute = path_resolve(NULL, path);
    AUTO_STRBUF uri = {0};
    strbuf_format(&uri, "file://");
    for (const char *byte = absolute; *byte; byte++)
        strbuf_format(&uri, *byte == '/' ? "%c" : "%%%02x", (unsigned char)*byte);
    strbuf_format(&uri, "?immutable=1");
    return strbuf_detach(&uri);
}

static bool check_closed(const char *path, struct error *err)
{
    static const char *const endings[] = {"-wal", "-journal"};
    for (size_t i = 0; i < ARRAY_SIZE(endings); i++) {
        AUTO_FREE char *log = xasprintf("%s%s", path, endings[i]);
        struct stat status;
        if (stat(log, &status) == 0 && status.st_size)
            return fail(err, ERROR_INPUT,
                        "%s is still being written, or its writer was killed, since %s lies beside it; record it again",
                        path, path_name(log));
    }
    return true;
}

bool database_query_open(const char *path, const char *sql, struct database_query **out, struct error *err)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_errno(err, "cannot open %s", path);
    if (!check_closed(path, err) || !database_load(err))
        return false;
    AUTO_QUERY query = xcalloc(1, sizeof(*query));
    query->path = xstrdup(path);
    query->calls_left = FEWEST_CALLS + status.st_size / (STEPS_A_CALL / STEPS_A_BYTE);
    AUTO_FREE char *uri = immutable_uri(path);
    query->status = sqlite.open_v2(uri, &query->connection, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL);
    if (query->status == SQLITE_OK) {
        sqlite.limit(query->connection, SQLITE_LIMIT_LENGTH, CELL_LIMIT_BYTES);
        sqlite.progress_handler(query->connection, STEPS_A_CALL, is_out_of_steps, query);
        query->status = sqlite.prepare_v2(query->connection, sql, -1, &query->statement, NULL);
    }
    if (!database_finish(query, err))
        return false;
    *out = STEAL(&query);
    return true;
}

void database_query_close(struct database_query **query)
{
    if (!*query)
        return;
    sqlite.finalize((*query)->statement);
    sqlite.close((*query)->connection);
    free((*query)->path);
    free(STEAL(query));
}

size_t database_find_column(const struct database_query *query, const char *name)
{
    for (int column = 0; column < sqlite.column_count(query->statement); column++)
        if (sqlite.stricmp(sqlite.column_name(query->statement, column), name) == 0)
            return (size_t)column;
    return DATABASE_NO_COLUMN;
}

bool database_next_row(struct database_query *query)
{
    if (query->status == SQLITE_OK || query->status == SQLITE_ROW)
        query->status = sqlite.step(query->statement);
    return query->status == SQLITE_ROW;
}

const char *database_cell(const struct database_query *query, size_t column)
{
    const unsigned char *text = column == DATABASE_NO_COLUMN ? NULL : sqlite.column_text(query->statement, (int)column);
    return text ? (const char *)text : "";
}

bool database_finish(const struct database_query *query, struct error *err)
{
    if (query->status == SQLITE_OK || query->status == SQLITE_ROW || query->status == SQLITE_DONE)
        return true;
    return fail(err, ERROR_INPUT, "cannot read %s: %s", query->path,
                query->status == SQLITE_INTERRUPT ? "a view takes too long for a file of this size"
                                                  : sqlite.errmsg(query->connection));
}
