#include "backend/msprof/read/folders.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "format/csv.h"

#include <ctype.h>
#include <string.h>

enum {
    STAMP_DIGITS = 17,
    LAUNCH_DEPTH = 4, /* OPPROF_*, device, kernel, number */
};

const char *const csv_kind_names[] = {"PipeUtilization", "ArithmeticUtilization", "L2Cache",    "Memory", "MemoryL0",
                                      "MemoryUB",        "ResourceConflictRatio", "OpBasicInfo"};

static bool is_digits(const char *text, size_t length)
{
    return length && strspn(text, "0123456789") >= length;
}

size_t csv_stem_length(const char *name)
{
    size_t length = strlen(name);
    if (length <= 4 || name[0] == '.' || strcasecmp(name + length - 4, ".csv") != 0)
        return 0;
    length -= 4;
    bool stamped = length > STAMP_DIGITS + 1 && name[length - STAMP_DIGITS - 1] == '_' &&
                   is_digits(name + length - STAMP_DIGITS, STAMP_DIGITS);
    return stamped ? length - STAMP_DIGITS - 1 : length;
}

enum csv_kind csv_kind_of(const char *name)
{
    size_t length = csv_stem_length(name);
    for (enum csv_kind kind = 0; kind <= CSV_BASIC_INFO; kind++)
        if (strlen(csv_kind_names[kind]) == length && strncasecmp(name, csv_kind_names[kind], length) == 0)
            return kind;
    if (length && strstr(name, "_instr_exe"))
        return CSV_SIMULATED_INSTRUCTIONS;
    return length && strstr(name, "_code_exe") ? CSV_SIMULATED_LINES : CSV_OTHER;
}

/* Each is a column that only this kind of table has. */
static const struct {
    const char *column;
    enum csv_kind kind;
} header_rows[] = {
    {"aic_icache_miss_rate", CSV_PIPE_UTILIZATION},
    {"aiv_icache_miss_rate", CSV_PIPE_UTILIZATION},
    {"aic_cube_total_instr_number", CSV_ARITHMETIC},
    {"aic_read_hit_rate(%)", CSV_L2_CACHE},
    {"aic_l2_cache_hit_rate(%)", CSV_L2_CACHE},
    {"aic_main_mem_read_bw(GB/s)", CSV_MEMORY},
    {"aic_l0a_read_bw(GB/s)", CSV_MEMORY_L0},
    {"aiv_ub_read_bw_vector(GB/s)", CSV_MEMORY_UB},
    {"aic_ub_read_bw_vector(GB/s)", CSV_MEMORY_UB},
    {"aic_cube_wait_ratio", CSV_CONFLICTS},
    {"Current Freq", CSV_BASIC_INFO},
    {"instr", CSV_SIMULATED_INSTRUCTIONS},
    {"code", CSV_SIMULATED_LINES},
};

enum csv_kind csv_kind_by_header(const char *path)
{
    static const char *const known[] = {"block_id",     "aic_time(us)", "aic_l2_cache_hit_rate(%)",
                                        "Current Freq", "call_count",   NULL};
    AUTO_CSV csv = NULL;
    struct error ignored;
    /* The whole-application profiler has the same counters, with a row for each task. */
    if (!csv_open(path, known, &csv, &ignored) || csv_find_column(csv, "Task Type") != CSV_NO_COLUMN ||
        csv_find_column(csv, "Duration(us)") != CSV_NO_COLUMN || csv_find_column(csv, "Task ID") != CSV_NO_COLUMN)
        return CSV_OTHER;
    for (size_t i = 0; i < ARRAY_SIZE(header_rows); i++)
        if (csv_find_column(csv, header_rows[i].column) != CSV_NO_COLUMN)
            return header_rows[i].kind;
    return CSV_OTHER;
}

/* Two tables of one kind are of two launches, so a renamed one joins the others only if it is alone of its kind. */
static void adopt_renamed(struct launch_files *files)
{
    size_t counts[CSV_OTHER + 1] = {0};
    AUTO_FREE enum csv_kind *kinds = xcalloc(files->csvs.count, sizeof(*kinds));
    for (size_t i = 0; i < files->csvs.count; i++) {
        const struct csv_file *file = &files->csvs.items[i];
        kinds[i] = file->kind == CSV_OTHER ? csv_kind_by_header(file->path) : file->kind;
        counts[kinds[i]]++;
    }
    for (enum csv_kind kind = 0; kind < CSV_OTHER; kind++)
        if (counts[kind] > 1)
            return;
    for (size_t i = 0; i < files->csvs.count; i++) {
        struct csv_file *file = &files->csvs.items[i];
        if (file->kind == CSV_OTHER && kinds[i] <= CSV_BASIC_INFO)
            file->plain_name = arena_format(&files->arena, "%s.csv", csv_kind_names[kinds[i]]);
        file->kind = kinds[i];
    }
}

static void add_csv(struct launch_files *files, const char *path)
{
    const char *name = path_name(path);
    enum csv_kind kind = csv_kind_of(name);
    const char *stem = kind <= CSV_BASIC_INFO ? csv_kind_names[kind] : name;
    *ARENA_PUSH(&files->arena, &files->csvs) =
        (struct csv_file){kind, arena_copy(&files->arena, path),
                          arena_format(&files->arena, "%.*s.csv", (int)csv_stem_length(name), stem)};
}

static bool is_core_name(const char *name)
{
    return text_matches(name, "core[0-9]") || text_matches(name, "core[0-9]*.*core[0-9]");
}

static enum tree_step add_entry(const struct tree_entry *entry, void *context)
{
    struct launch_files *files = context;
    struct arena *arena = &files->arena;
    if (text_equal(entry->name, "simulator") && entry->kind == TREE_FOLDER)
        files->simulator = arena_copy(arena, entry->path);
    else if (text_equal(entry->name, "dump"))
        files->facts = arena_format(arena, "%s/op_basic_info.txt", entry->path);
    else if (entry->kind == TREE_FOLDER && is_core_name(entry->name))
        *ARENA_PUSH(arena, &files->cores) = arena_copy(arena, entry->path);
    else if (text_equal(entry->name, "visualize_data.bin"))
        files->bin = arena_copy(arena, entry->path);
    else if (text_equal(entry->name, SOURCELESS_BIN))
        files->sourceless_bin = arena_copy(arena, entry->path);
    else if (text_equal(entry->name, "trace.json"))
        files->trace = arena_copy(arena, entry->path);
    else if (entry->kind != TREE_FOLDER && csv_stem_length(entry->name))
        add_csv(files, entry->path);
    return TREE_SKIP;
}

static int compare_paths(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

static int compare_csv_files(const void *left, const void *right)
{
    const struct csv_file *a = left;
    const struct csv_file *b = right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->path, b->path);
}

void launch_files_find(const char *path, struct launch_files *out)
{
    struct error ignored = {0};
    bool is_folder = tree_walk(path, add_entry, out, &ignored) || path_is_folder(path);
    if (!is_folder && csv_stem_length(path_name(path)))
        add_csv(out, path);
    else if (!is_folder)
        out->bin = arena_copy(&out->arena, path);
    out->bin = out->bin ? out->bin : out->sourceless_bin;
    AUTO_FREE char *folder = out->trace ? path_resolve(NULL, path) : NULL;
    out->trace_is_simulated = folder && text_equal(path_name(folder), "simulator");
    adopt_renamed(out);
    VECTOR_SORT(&out->csvs, compare_csv_files);
    VECTOR_SORT(&out->cores, compare_paths);
}

void launch_files_release(struct launch_files *files)
{
    arena_release(&files->arena);
    *files = (struct launch_files){0};
}

bool folder_is_launch(const char *folder)
{
    /* Nearly every launch has it, which spares a listing. */
    AUTO_FREE char *bin = path_join(folder, "visualize_data.bin");
    if (path_exists(bin))
        return true;
    AUTO_LAUNCH_FILES files = {0};
    AUTO_LAUNCH_FILES simulated = {0};
    launch_files_find(folder, &files);
    if (files.simulator)
        launch_files_find(files.simulator, &simulated);
    return files.bin || files.cores.count || files.trace_is_simulated || simulated.bin || simulated.cores.count ||
           simulated.trace || (files.csvs.count && files.csvs.items[0].kind != CSV_OTHER);
}

static enum tree_step add_launch(const struct tree_entry *entry, void *launches)
{
    if (entry->kind != TREE_FOLDER || text_equal(entry->name, "dump") || text_equal(entry->name, "tmp_dump"))
        return TREE_SKIP;
    bool may_be_one = is_digits(entry->name, strlen(entry->name)) || text_starts_with(entry->name, "OPPROF_");
    if (!may_be_one || !folder_is_launch(entry->path))
        return entry->depth < LAUNCH_DEPTH ? TREE_CONTINUE : TREE_SKIP;
    strvec_push(launches, entry->path);
    return TREE_SKIP;
}

void folder_list_launches(const char *root, struct strvec *out)
{
    struct error ignored = {0};
    if (path_is_file(root) || folder_is_launch(root))
        strvec_push(out, root);
    else
        tree_walk(root, add_launch, out, &ignored);
    VECTOR_SORT(out, compare_paths);
}

struct launch_place launch_place_of(const char *root, const char *launch_path)
{
    struct launch_place place = {.device = -1};
    AUTO_STRVEC parts = {0};
    if (text_starts_with(launch_path, root))
        strvec_split(&parts, launch_path + strlen(root), "/");
    if (parts.count < 2 || !text_to_long(parts.items[parts.count - 1], &place.index))
        return place;
    snprintf(place.symbol, sizeof(place.symbol), "%s", parts.items[parts.count - 2]);
    if (parts.count > 2 && text_starts_with(parts.items[parts.count - 3], "device"))
        text_to_long(parts.items[parts.count - 3] + strlen("device"), &place.device);
    return place;
}
